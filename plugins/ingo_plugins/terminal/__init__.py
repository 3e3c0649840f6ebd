"""A chat in the terminal, for trying the real bot with no account anywhere."""

from ingo_lexicon.catalogue import Catalogue

say = Catalogue(__name__)
