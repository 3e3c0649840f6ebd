"""Call Slack's Web API, with its errors turned into PlatformError."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError, SlackRequestError
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from ingo_bot.platform import PlatformError
from ingo_plugins import common
from ingo_plugins.common.errors import outage
from ingo_plugins.slack.wording import say

_TEMPORARY = {"ratelimited", "rate_limited", "internal_error", "fatal_error", "service_unavailable", "request_timeout"}
unreachable = partial(outage, "Slack")


class SlackError(PlatformError):
    """Slack refused a request for good. `code` is the `error` of its response."""

    def __init__(self, code: str) -> None:
        known = f"code.{code}" in say.sentences("en")
        super().__init__(say(f"code.{code}") if known else common.say("refused", service="Slack", detail=code))
        self.code = code


@contextmanager
def api_errors(*ignored: str) -> Iterator[None]:
    """Raise PlatformError for a failed request, unless its error code is among the `ignored`.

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
        if code not in ignored:
            raise SlackError(code) from None
    except (aiohttp.ClientError, OSError, SlackRequestError) as error:
        raise unreachable(type(error).__name__) from None


async def pages(key: str, method: Callable[..., Awaitable[Any]], **arguments: object) -> AsyncIterator[Any]:
    """Call a paginated method, and yield the items under `key` in each page. A short page is not the last."""
    with api_errors():
        async for page in await method(**arguments):
            for item in page[key]:
                yield item
