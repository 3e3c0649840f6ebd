"""What is known about words: text, languages, terms and categories, matching, file formats and the packs."""
