"""The commands and buttons, by subject. A new module here needs no registration."""
