"""What is known about words: folding, tokens, terms, matching, the built-in packs and learning."""
