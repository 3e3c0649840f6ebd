"""The sentences of the Slack platform, from the catalogues beside this file."""

from ingo_lexicon.catalogue import Catalogue

say = Catalogue("ingo_plugins.slack")
