"""What the Discord, Slack and terminal platforms share."""

from ingo_lexicon.catalogue import Catalogue

say = Catalogue(__name__)
