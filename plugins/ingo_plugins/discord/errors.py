"""Discord's refusals, in words that a moderator can act on."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import aiohttp
import discord

from ingo_bot.platform import PlatformError
from ingo_plugins.answering import outage
from ingo_plugins.discord.invite import PERMISSIONS

UNKNOWN_CHANNEL, UNKNOWN_GUILD, UNKNOWN_MESSAGE, NO_ACCESS = 10003, 10004, 10008, 50001
unreachable = partial(outage, "Discord")
_REASONS = {
    UNKNOWN_CHANNEL: ("That channel no longer exists.", "そのチャンネルはもうありません。"),
    UNKNOWN_GUILD: ("ingo is not in that server.", "ingo はそのサーバーに参加していません。"),
    10007: ("That member has left the server.", "そのメンバーはサーバーを退出しています。"),
    UNKNOWN_MESSAGE: ("That message no longer exists.", "そのメッセージはもうありません。"),
    NO_ACCESS: ("ingo cannot see that channel.", "ingo はそのチャンネルを見られません。"),
    50007: ("That member accepts no direct messages.", "そのメンバーは DM を受け付けていません。"),
    50013: ("ingo lacks the permission for that.", "ingo に必要な権限がありません。"),
    60003: (
        "This server requires the bot's owner to turn on two-factor authentication.",
        "このサーバーでは、ボットの所有者が二要素認証を有効にする必要があります。",
    ),
}


def refusal(code: int) -> PlatformError:
    english, japanese = _REASONS[code]
    return PlatformError(english, japanese=japanese)


def require(held: discord.Permissions, *names: str) -> None:
    """Refuse before Discord does: it bans an address that collects too many 403s."""
    if missing := [PERMISSIONS[name] for name in names if not getattr(held, name)]:
        raise PlatformError(
            f"ingo needs the permission {', '.join(p.english for p in missing)}.",
            japanese=f"ingo に権限「{'」「'.join(p.japanese for p in missing)}」が必要です。",
        )


@contextmanager
def translated(*harmless: int) -> Iterator[None]:
    """Turn discord.py's errors into PlatformError, and pass over the `harmless` codes."""
    try:
        yield
    except discord.RateLimited as error:
        raise unreachable("429", error.retry_after) from error
    except discord.HTTPException as error:
        if error.status == 429 or error.status >= 500:
            raise unreachable(str(error.status), error.response.headers.get("Retry-After")) from error
        if error.code in harmless:
            return
        if error.code in _REASONS:
            raise refusal(error.code) from error
        detail = f"{error.status}, {error.text.partition(chr(10))[0]}"
        raise PlatformError(
            f"Discord refused ({detail}).", japanese=f"Discord に拒否されました（{detail}）。"
        ) from error
    except (aiohttp.ClientError, OSError, discord.GatewayNotFound) as error:
        raise unreachable(type(error).__name__) from error
