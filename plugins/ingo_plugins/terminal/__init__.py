"""A chat in the terminal, for trying the real bot with no account anywhere."""
