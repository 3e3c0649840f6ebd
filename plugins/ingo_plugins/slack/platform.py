"""The Platform protocol on Slack's Web API."""

import asyncio
import hashlib
import logging
from collections import deque
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import TYPE_CHECKING
from urllib.parse import parse_qs, urlsplit

from slack_sdk.web.async_client import AsyncWebClient

from ingo_bot.cards import Card, Ref
from ingo_bot.events import Language, Post
from ingo_bot.platform import Ability, AutoModRule, PlatformError, Problem
from ingo_plugins.common.errors import at_most_once, problem, startup_error
from ingo_plugins.extraction import Json, strings_under
from ingo_plugins.extraction.slack import WRITTEN_SUBTYPES
from ingo_plugins.slack import diagnostics
from ingo_plugins.slack.channels import Channels, is_public
from ingo_plugins.slack.conversion import is_direct, post_of, split_id
from ingo_plugins.slack.errors import SlackError, api_errors, pages
from ingo_plugins.slack.rendering import render
from ingo_plugins.slack.wording import say
from ingo_plugins.slack.workspace import NAME, Workspace

if TYPE_CHECKING:
    from ingo_bot.bot import Bot

log = logging.getLogger(__name__)
_START_TIMEOUT = 10  # seconds; alerts left from the last run come before the start
_PAGE = 200  # messages, as Slack advises


class SlackPlatform:
    """Subclasses add `run`, for their own app or a host's."""

    name = NAME

    def __init__(self, client: AsyncWebClient, user_token: str | None) -> None:
        self.workspace = Workspace(client)
        self.channels = Channels(self.workspace)
        self.installed = False  # the bot token is known to work
        self._client, self._user_token = client, user_token
        self._deletes = bool(user_token)
        self._started = asyncio.Event()

    async def start(self, bot: "Bot") -> None:
        """Check the tokens, which Bolt does not, and tell the bot of the workspace."""
        try:
            problems = await self._identify("en")
        except SlackError as error:
            if error.code == "account_inactive":  # uninstalled while ingo was not running
                for community in await bot.known(self.workspace.account):
                    await bot.removed(community)
            problems = [diagnostics.wrong_token("BOT", error.code, "en")]
        if problems:
            raise startup_error(problems[0])
        for found in await self.check_user_token("en"):
            log.warning("%s Going on without Delete. %s", found.what, found.fix)
        await bot.joined(self.workspace.community, self.workspace.account)
        self.installed = True
        self._started.set()

    async def check_user_token(self, language: Language) -> list[Problem]:
        if not self._user_token:
            return []
        problems = await diagnostics.check_user_token(self.workspace, self._user_token, language)
        self._deletes = not problems
        return problems

    def is_connected(self) -> bool:
        return self.installed

    def abilities(self, community: str) -> frozenset[Ability]:
        able = {Ability.DELETE: self._deletes, Ability.JOIN: "channels:join" in self.workspace.scopes}
        return frozenset({Ability.WARN, Ability.CONTEXT, *(ability for ability, works in able.items() if works)})

    async def diagnose(self, community: str | None, alerts: str | None, language: Language) -> list[Problem]:
        try:
            if problems := await self._identify(language):
                return problems
        except SlackError as error:
            return [diagnostics.wrong_token("BOT", error.code, language)]
        return [
            *diagnostics.check_scopes(self.workspace, language),
            *await self.check_user_token(language),
            *await diagnostics.check_channels(self.workspace, self.channels, alerts, language),
        ]

    async def post(self, community: str, channel: str, card: Card, key: str) -> str:
        await self._require_workspace(community)
        with at_most_once(), api_errors():
            posted = await self._client.chat_postMessage(
                channel=channel, unfurl_links=False, unfurl_media=False, **render(card, self.workspace, _block_id(key))
            )
        return str(posted["ts"])

    async def find(
        self, community: str, channel: str, card: Card, key: str, after: datetime, before: datetime
    ) -> str | None:
        await self._require_workspace(community)
        oldest, latest = f"{after.timestamp():.6f}", f"{before.timestamp():.6f}"
        method = self._client.conversations_history
        async for message in pages("messages", method, channel=channel, oldest=oldest, latest=latest, limit=_PAGE):
            if self.workspace.is_own(message) and _block_id(key) in strings_under(message, {"block_id"}):
                return str(message["ts"])
        return None

    async def update(self, community: str, channel: str, message: str, card: Card) -> None:
        await self._require_workspace(community)
        with api_errors():
            await self._client.chat_update(channel=channel, ts=message, parse="none", **render(card, self.workspace))

    async def delete(self, community: str, channel: str, message: str) -> None:
        await self._require_workspace(community)
        if not self._deletes:
            raise PlatformError(say("error.no_user_token"))
        setting, ts = split_id(message)
        if setting:
            await self.channels.clear(channel, setting, float(ts))
        try:
            with api_errors("message_not_found"):
                await self._client.chat_delete(channel=channel, ts=ts, token=self._user_token)
        except SlackError as error:
            # It is the admin, not ingo, who is missing from a private channel.
            raise (SlackError("cant_delete_message") if error.code == "channel_not_found" else error) from None

    async def warn(self, community: str, channel: str, user: str, card: Card) -> None:
        await self._require_workspace(community)
        message = render(card, self.workspace)
        try:
            with at_most_once(), api_errors():
                await self._client.chat_postMessage(channel=user, unfurl_links=False, unfurl_media=False, **message)
        except SlackError:  # someone from another organisation can only be reached in the channel
            with at_most_once(), api_errors():
                await self._client.chat_postEphemeral(channel=channel, user=user, **message)

    async def messages_before(self, community: str, channel: str, message: str, link: str, limit: int) -> list[Post]:
        await self._require_workspace(community)
        _, ts = split_id(message)
        [thread] = parse_qs(urlsplit(link).query).get("thread_ts", [ts])
        found: deque[Json] = deque(maxlen=limit)
        if thread != ts:  # replies come oldest first
            method = self._client.conversations_replies
            async for reply in pages("messages", method, channel=channel, ts=thread, latest=ts, limit=_PAGE):
                if (found[-1]["ts"] if found else "") < reply["ts"] < ts:  # each page may repeat the parent
                    found.append(reply)
        else:
            history = self._client.conversations_history
            async for earlier in pages("messages", history, channel=channel, latest=ts, limit=limit):
                found.appendleft(earlier)
                if len(found) == limit:
                    break
        written = [m for m in found if m.get("subtype") in WRITTEN_SUBTYPES and not self.workspace.is_own(m)]
        return [await post_of(m, channel, self.workspace) for m in written]

    async def readable(self, community: str, channels: Collection[str], reader: Ref) -> set[str]:
        await self._require_workspace(community)
        return await self.channels.readable(channels, reader)

    async def is_public(self, community: str, channel: str) -> bool:
        await self._require_workspace(community)
        if is_direct({"id": channel}):
            raise PlatformError(say("error.direct"))
        return is_public(await self.channels.info(channel))

    async def admins(self, community: str) -> set[str]:
        await self._require_workspace(community)
        return await self.workspace.admins()

    async def join(self, community: str, channel: str | None) -> int:
        await self._require_workspace(community)
        return await self.channels.join(channel)

    async def is_own_invite(self, community: str, link: str) -> bool:
        subdomain = urlsplit(self.workspace.url).netloc.partition(".")[0]
        return link.lower().startswith((f"join.slack.com/t/{subdomain}/", f"{subdomain}.slack.com/"))

    async def timeout(self, community: str, user: str, duration: timedelta | None) -> None:
        raise PlatformError(say("error.no_timeout"))

    async def automod_rules(self, community: str) -> list[AutoModRule]:
        raise PlatformError(say("error.no_automod"))

    async def set_automod_rules(self, community: str, rules: Sequence[AutoModRule]) -> None:
        await self.automod_rules(community)

    async def _identify(self, language: Language) -> list[Problem]:
        """Ask Slack whose the bot token is. Raises SlackError if Slack refuses it."""
        if problems := diagnostics.check_form("BOT", self._client.token or "", language):
            return problems
        await self.workspace.identify()
        return [problem(say("problem.org_wide"), language, blind=True)] if self.workspace.org_wide else []

    async def _require_workspace(self, community: str) -> None:
        with api_errors():
            await asyncio.wait_for(self._started.wait(), _START_TIMEOUT)
        if community != self.workspace.community:
            raise PlatformError(say("error.other_workspace"))


def _block_id(key: str) -> str:
    """The id that marks a post with its key, since Slack has no idempotency key."""
    return f"ingo-{hashlib.sha256(key.encode()).hexdigest()[:24]}"
