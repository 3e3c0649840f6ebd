"""What goes wrong, told without any member's text."""

import logging
import traceback

from ingo_lexicon.errors import IngoError

log = logging.getLogger("ingo_bot")


class Refusal(IngoError):
    """A caller's mistake, as a key under `error` in the wording catalogue."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(key)
        self.key, self.values = key, values


class StoreError(IngoError):
    """The database is locked, full or damaged. Nothing of the failed write was kept."""


def log_failure(doing: str, error: BaseException) -> None:
    """Log where an error came from, but not its message, which may quote what was being processed."""
    if isinstance(error, StoreError):
        log.error("%s failed: %s", doing, error)
    else:
        log.error("%s failed: %s\n%s", doing, type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
