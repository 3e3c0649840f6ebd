"""Slack's refusals, in words that a moderator can act on."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import aiohttp
from slack_sdk.errors import SlackApiError, SlackRequestError
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from ingo_bot.platform import PlatformError
from ingo_plugins.answering import outage

_TEMPORARY = {"ratelimited", "rate_limited", "internal_error", "fatal_error", "service_unavailable", "request_timeout"}
_NOT_INVITED = ("ingo is not in that channel: /invite @ingo", "ingo がそのチャンネルにいません: /invite @ingo")
unreachable = partial(outage, "Slack")
_REASONS = {
    "channel_not_found": _NOT_INVITED,
    "not_in_channel": _NOT_INVITED,
    "is_archived": ("That channel is archived.", "そのチャンネルはアーカイブされています。"),
    "message_not_found": ("That message no longer exists.", "そのメッセージはもうありません。"),
    "missing_scope": ("The Slack app lacks a scope: see /ingo status.", "スコープが足りません: /ingo status"),
    "cant_delete_message": (
        "The admin whose token ingo holds may not delete that message.",
        "ingo に設定されたトークンの管理者は、そのメッセージを削除できません。",
    ),
}


class Refused(PlatformError):
    """Slack answered, and said no."""

    def __init__(self, code: str) -> None:
        english, japanese = _REASONS.get(code, (f"Slack refused ({code}).", f"Slack に拒否されました（{code}）。"))
        super().__init__(english, japanese=japanese)
        self.code = code


@contextmanager
def translated(*harmless: str) -> Iterator[None]:
    """Turn the SDK's errors into PlatformError, and pass over the `harmless` codes.

    The originals are dropped, since they quote Slack's whole answer, and that can hold a member's text.
    """
    try:
        yield
    except SlackApiError as error:
        response = error.response
        if not isinstance(response, AsyncSlackResponse):
            raise unreachable("not JSON") from None
        code = str(response.data.get("error", "")) if isinstance(response.data, dict) else ""
        if not code or code in _TEMPORARY or response.status_code == 429 or response.status_code >= 500:
            raise unreachable(code or str(response.status_code), response.headers.get("Retry-After")) from None
        if code not in harmless:
            raise Refused(code) from None
    except (aiohttp.ClientError, OSError, SlackRequestError) as error:
        raise unreachable(type(error).__name__) from None
