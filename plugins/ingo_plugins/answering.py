"""How every platform tells people what went wrong."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from aiohttp import ClientConnectorError

from ingo_bot.cards import Card, Reply
from ingo_bot.errors import log_failure
from ingo_bot.events import Caller, Language
from ingo_bot.platform import PlatformError, Problem, Unanswered
from ingo_bot.wording import Wording
from ingo_lexicon.errors import IngoError


def problem(language: Language, english: tuple[str, str], japanese: tuple[str, str], *, blind: bool = False) -> Problem:
    """A problem and its fix, in one of the languages."""
    return Problem(*(japanese if language == "ja" else english), blind)


def fatal(found: Problem) -> IngoError:
    return IngoError(f"{found.what} {found.fix}")


def outage(service: str, detail: str, retry_after: float | str | None = None) -> PlatformError:
    return PlatformError(
        f"{service} is busy or cannot be reached ({detail}).",
        japanese=f"{service} が混み合っているか、接続できません（{detail}）。",
        temporary=True,
        retry_after=float(retry_after) if retry_after else None,
    )


@contextmanager
def sending() -> Iterator[None]:
    """Around a request that shows a message. Unless it was told to wait or never left, a failed one may have worked."""
    try:
        yield
    except PlatformError as error:
        if error.temporary and error.retry_after is None and not isinstance(error.__context__, ClientConnectorError):
            raise Unanswered(str(error), japanese=error.japanese, temporary=True) from None
        raise


def own_message() -> PlatformError:
    return PlatformError("That is ingo's own message.", japanese="それは ingo 自身のメッセージです。")


def explained(error: PlatformError, language: Language | None) -> Reply:
    return Reply((Card(text=error.reasons[language or "en"], tone="danger"),))


async def answer(caller: Caller, work: Callable[[Caller], Awaitable[Reply]]) -> Reply:
    """The work's reply, or why there is none: a caller is never left waiting."""
    try:
        return await work(caller)
    except PlatformError as error:
        return explained(error, caller.language)
    except Exception as error:
        log_failure("A command", error)
        return Reply((Card(text=Wording(caller.language or "en")("error.bug"), tone="danger"),))
