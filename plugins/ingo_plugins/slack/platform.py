"""The Platform protocol on Slack's Web API."""

import asyncio
import hashlib
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from slack_sdk.web.async_client import AsyncWebClient

from ingo_bot.cards import Card
from ingo_bot.events import Language
from ingo_bot.platform import Ability, AutoModRule, PlatformError, Problem
from ingo_plugins.common.errors import at_most_once, startup_error
from ingo_plugins.payloads import strings_under
from ingo_plugins.slack import diagnostics, say
from ingo_plugins.slack.errors import SlackError, api_errors
from ingo_plugins.slack.rendering import render
from ingo_plugins.slack.workspace import NAME, Workspace

if TYPE_CHECKING:
    from ingo_bot.bot import Bot


class SlackPlatform:
    """Subclasses add `run`, for their own app or a host's."""

    name = NAME

    def __init__(self, client: AsyncWebClient, user_token: str | None) -> None:
        self.workspace = Workspace(client)
        self._client, self._user_token = client, user_token
        self._deletes = user_token is not None
        self._started = asyncio.Event()

    async def start(self, bot: "Bot") -> None:
        """Check the tokens, which Bolt does not."""
        try:
            await self.workspace.identify()
        except SlackError as error:
            if error.code == "account_inactive":  # uninstalled while ingo was not running
                for community in await bot.known(self.workspace.account):
                    await bot.removed(community)
            raise startup_error(diagnostics.wrong_token("BOT", error.code, "en")) from None
        if problems := await self.check_user_token("en"):
            raise startup_error(problems[0])
        await bot.joined(self.workspace.community, self.workspace.account)
        self._started.set()

    async def check_user_token(self, language: Language) -> list[Problem]:
        if self._user_token is None:
            return []
        problems = await diagnostics.check_user_token(self.workspace, self._user_token, language)
        self._deletes = not problems
        return problems

    def abilities(self, community: str) -> frozenset[Ability]:
        return frozenset({Ability.WARN, Ability.DELETE} if self._deletes else {Ability.WARN})

    async def diagnose(self, community: str | None, alerts: str | None, language: Language) -> list[Problem]:
        try:
            await self.workspace.identify()
        except SlackError as error:
            return [diagnostics.wrong_token("BOT", error.code, language)]
        return [
            *diagnostics.check_scopes(self.workspace, language),
            *await self.check_user_token(language),
            *await diagnostics.check_channels(self.workspace, alerts, language),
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
        with api_errors():
            pages = await self._client.conversations_history(channel=channel, oldest=oldest, latest=latest, limit=200)
            async for page in pages:
                for message in page["messages"]:
                    ours = message.get("bot_id") == self.workspace.bot
                    if ours and _block_id(key) in strings_under(message, {"block_id"}):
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
        try:
            with api_errors("message_not_found"):
                await self._client.chat_delete(channel=channel, ts=message, token=self._user_token)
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

    async def timeout(self, community: str, user: str, duration: timedelta | None) -> None:
        raise PlatformError(say("error.no_timeout"))

    async def automod_rules(self, community: str) -> list[AutoModRule]:
        raise PlatformError(say("error.no_automod"))

    async def set_automod_rules(self, community: str, rules: Sequence[AutoModRule]) -> None:
        await self.automod_rules(community)

    async def _require_workspace(self, community: str) -> None:
        with api_errors():
            await asyncio.wait_for(self._started.wait(), 10)  # alerts left from the last run come before the start
        if community != self.workspace.community:
            raise PlatformError(say("error.other_workspace"))


def _block_id(key: str) -> str:
    """The id that marks a post with its key, since Slack has no idempotency key."""
    return f"ingo-{hashlib.sha256(key.encode()).hexdigest()[:24]}"
