"""Turn discord.py's errors into PlatformError."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import aiohttp
import discord

from ingo_bot.platform import PlatformError
from ingo_plugins import common
from ingo_plugins.common.errors import outage
from ingo_plugins.discord.permissions import missing
from ingo_plugins.discord.wording import say

# Discord's JSON error codes.
UNKNOWN_CHANNEL, UNKNOWN_GUILD, UNKNOWN_MEMBER, UNKNOWN_MESSAGE = 10003, 10004, 10007, 10008
UNKNOWN_USER, UNKNOWN_BAN, NO_ACCESS = 10013, 10026, 50001
_OPENING_DMS_TOO_FAST = 40003
unreachable = partial(outage, "Discord")


def require(held: discord.Permissions, *names: str) -> None:
    """Raise PlatformError for a missing permission, since Discord bans an address that collects too many 403s."""
    if lacking := missing(held, names):
        raise PlatformError(say("error.needs", permissions=lacking))


@contextmanager
def api_errors(*ignored: int) -> Iterator[None]:
    """Raise PlatformError for a failed request, unless its error code is among the `ignored`."""
    try:
        yield
    except discord.RateLimited as error:
        raise unreachable("429", error.retry_after) from error
    except discord.HTTPException as error:
        if error.status == 429 or error.status >= 500 or error.code == _OPENING_DMS_TOO_FAST:
            raise unreachable(str(error.status), error.response.headers.get("Retry-After")) from error
        if error.code in ignored:
            return
        if (key := f"code.{error.code}") in say.sentences("en"):
            raise PlatformError(say(key)) from error
        detail = f"{error.status}, {error.text.partition(chr(10))[0]}"
        raise PlatformError(common.say("refused", service="Discord", detail=detail)) from error
    except (aiohttp.ClientError, OSError, discord.GatewayNotFound) as error:
        raise unreachable(type(error).__name__) from error


@contextmanager
def unless_refused() -> Iterator[None]:
    """Skip the rest of the block if Discord refuses a request for good. An outage still raises PlatformError."""
    try:
        with api_errors():
            yield
    except PlatformError as error:
        if error.temporary:
            raise
