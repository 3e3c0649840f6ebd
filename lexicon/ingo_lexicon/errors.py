"""Errors that a user can act on."""


class IngoError(Exception):
    """A problem with the input or the set-up. Its message is one line that names the cause."""
