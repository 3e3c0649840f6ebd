"""Errors and problems, as every platform reports them."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from aiohttp import ClientConnectorError

from ingo_bot.cards import Card, Reply
from ingo_bot.errors import log_failure
from ingo_bot.events import Caller, Language
from ingo_bot.platform import PlatformError, Problem, Unanswered
from ingo_lexicon.catalogue import Phrase, translate
from ingo_lexicon.errors import IngoError
from ingo_plugins.common import say


def problem(phrase: Phrase, language: Language, *, blind: bool = False, optional: bool = False) -> Problem:
    """Build a Problem from the sentences `what` and `fix` under the phrase's key."""
    what, fix = (replace(phrase, key=f"{phrase.key}.{part}").translate(language) for part in ("what", "fix"))
    return Problem(what, fix, blind, optional)


def startup_error(found: Problem) -> IngoError:
    return IngoError(f"{found.what} {found.fix}")


def outage(service: str, detail: str, retry_after: float | str | None = None) -> PlatformError:
    delay = float(retry_after) if retry_after else None
    return PlatformError(say("outage", service=service, detail=detail), temporary=True, retry_after=delay)


@contextmanager
def at_most_once() -> Iterator[None]:
    """Raise Unanswered for a failed request that may have worked: one that connected and was not rate limited."""
    try:
        yield
    except PlatformError as error:
        if error.temporary and error.retry_after is None and not isinstance(error.__context__, ClientConnectorError):
            raise Unanswered(error.args[0], temporary=True) from None
        raise


def error_reply(error: PlatformError | Phrase, language: Language | None) -> Reply:
    return Reply((Card(text=translate(error, language or "en"), tone="danger"),))


async def reply_or_error(caller: Caller, work: Callable[[Caller], Awaitable[Reply]]) -> Reply:
    """Run a command or a click, and turn any exception into a reply."""
    try:
        return await work(caller)
    except PlatformError as error:
        return error_reply(error, caller.language)
    except Exception as error:
        log_failure("A command", error)
        return error_reply(say("bug"), caller.language)
