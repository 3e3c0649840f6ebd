"""Errors that a user can act on."""


class IngoError(Exception):
    """A problem with the input or the set-up. Its message is one line that names the cause."""

    def __init__(self, *args: object, japanese: str = "") -> None:
        """`japanese` says the same, where the bot may show it to a moderator."""
        super().__init__(*args)
        self.japanese = japanese
