"""The bot's errors, and how they are logged without members' text."""

import logging
import traceback

from ingo_bot.wording import phrase
from ingo_lexicon.errors import IngoError

log = logging.getLogger("ingo_bot")


class Refusal(IngoError):
    """A request that the bot will not carry out. `key` names the reason, under `error` in the wording."""

    def __init__(self, key: str, /, **values: object) -> None:
        super().__init__(phrase(f"error.{key}", **values))


class StoreError(IngoError):
    """The database is locked, full or damaged. Nothing of the failed write was kept."""


def log_failure(doing: str, error: BaseException) -> None:
    """Log an error's type and traceback, but not its message, which may quote what was being processed."""
    if isinstance(error, StoreError):
        log.error("%s failed: %s", doing, error)
    else:
        log.error("%s failed: %s\n%s", doing, type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
