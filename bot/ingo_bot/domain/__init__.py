"""The types that the bot stores and passes around, and the rules that need nothing but them. No I/O."""
