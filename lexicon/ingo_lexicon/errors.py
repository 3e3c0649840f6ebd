"""Errors that a user can act on."""

from ingo_lexicon.catalogue import Catalogue

say = Catalogue("ingo_lexicon")


class IngoError(Exception):
    """A problem with the input or the set-up. Its message is one line that names the cause.

    Raise it with a `Phrase` where the bot may show it to a moderator.
    """
