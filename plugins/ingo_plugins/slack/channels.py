"""The workspace's channels: who can read them, joining them, and clearing their topics."""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from time import monotonic
from typing import Any

from ingo_bot.cards import Ref
from ingo_bot.platform import PlatformError
from ingo_plugins.extraction import Json
from ingo_plugins.slack.errors import SlackError, api_errors, pages
from ingo_plugins.slack.wording import say
from ingo_plugins.slack.workspace import Workspace

# Every card asks who can read its channel, and Slack allows about 50 of these requests a minute. Joins, leaves and
# changes of privacy clear the cache sooner. Set by hand.
_CACHE_TTL = 60  # seconds
_PAGE = 999  # Slack's maximum
# Why one channel may be beyond joining while the others are not.
_UNJOINABLE = ("is_archived", "channel_not_found", "too_many_members", "method_not_supported_for_channel_type")


class Channels:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._client = workspace, workspace.client
        self._cache: dict[str, list[Any]] = {}  # a channel's members, or a user's channels, by its id
        self._expiry = 0.0

    def forget(self, *ids: str) -> None:
        """Drop what is cached about these channels and users."""
        for id in ids:
            self._cache.pop(id, None)

    async def of_user(self, user: str, *, fresh: bool = False) -> dict[str, Json]:
        """A user's channels by their ids. Of the private ones, Slack names only those that the bot is in too."""
        if fresh:
            self.forget(user)
        kinds = "public_channel,private_channel"
        found = await self._cached(user, "channels", self._client.users_conversations, user=user, types=kinds)
        return {channel["id"]: channel for channel in found}

    async def info(self, channel: str) -> Json:
        with api_errors():
            return dict((await self._client.conversations_info(channel=channel))["channel"])

    async def readable(self, channels: Collection[str], reader: Ref) -> set[str]:
        """Full members can read every public channel. Guests and outsiders can read only those that they are in."""
        by_user = reader.kind == "user"
        found = await self._describe(channels if by_user else {*channels, reader.id}, fresh=by_user)
        public = {id for id, channel in found.items() if not channel.get("is_private")}
        readable = found.keys() & channels
        if by_user:
            users = [reader.id]
        elif reader.id not in found or found[reader.id].get("is_ext_shared"):
            return readable & {reader.id}
        elif reader.id in public:
            return readable & public
        else:
            users = await self._cached(reader.id, "members", self._client.conversations_members, channel=reader.id)
        for user in users:
            if user != self._workspace.user and not (await self._workspace.author(user)).automated:
                open_to_them = public if self._workspace.is_full_member(user) else set()
                if readable - open_to_them:
                    readable &= open_to_them.union(await self.of_user(user, fresh=by_user))
        return readable

    async def join(self, channel: str | None) -> int:
        """Join a public channel or, given None, all of them, waiting out rate limits. Returns how many were new."""
        wanted = [channel] if channel else []
        if channel is None:
            listing = pages("channels", self._client.conversations_list, exclude_archived=True, limit=_PAGE)
            wanted = [found["id"] async for found in listing if not found.get("is_member")]
        joined = 0
        while wanted:
            try:
                with api_errors(*_UNJOINABLE):
                    response = await self._client.conversations_join(channel=wanted[-1])
                    joined += response.get("warning") != "already_in_channel"
            except PlatformError as error:
                if error.retry_after is None:
                    raise
                await asyncio.sleep(error.retry_after)
            else:
                wanted.pop()
        self.forget(self._workspace.user)
        return joined

    async def clear(self, channel: str, setting: str, set_at: float) -> None:
        """Empty a channel's topic or purpose, unless it has been set again since that time."""
        if setting == "name":
            raise PlatformError(say("error.channel_name"))
        if (await self.info(channel))[setting]["last_set"] <= set_at + 1:  # Slack keeps it in whole seconds
            with api_errors():
                await self._client.api_call(
                    f"conversations.set{setting.title()}", data={"channel": channel, setting: ""}
                )

    async def _describe(self, channels: Collection[str], *, fresh: bool) -> dict[str, Json]:
        """Slack's record of each channel that the bot can see."""
        joined = await self.of_user(self._workspace.user, fresh=fresh)
        found = {}
        for id in channels:
            try:
                found[id] = joined.get(id) or await self.info(id)
            except SlackError:
                continue
        return found

    async def _cached(self, id: str, key: str, method: Callable[..., Awaitable[Any]], **arguments: str) -> list[Any]:
        if monotonic() >= self._expiry:
            self._cache, self._expiry = {}, monotonic() + _CACHE_TTL
        if id not in self._cache:
            self._cache[id] = [item async for item in pages(key, method, limit=_PAGE, **arguments)]
        return self._cache[id]


def is_public(channel: Json) -> bool:
    """Whether every full member, or another organisation, can read a channel."""
    return not channel.get("is_private") or bool(channel.get("is_ext_shared") or channel.get("is_pending_ext_shared"))
