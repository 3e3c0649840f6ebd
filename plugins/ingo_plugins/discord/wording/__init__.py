"""The sentences of the Discord platform, from the catalogues beside this file."""

from ingo_lexicon.catalogue import Catalogue

say = Catalogue("ingo_plugins.discord")
