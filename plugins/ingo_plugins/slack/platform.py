"""What the bot does on Slack."""

import asyncio
import hashlib
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from slack_sdk.web.async_client import AsyncWebClient

from ingo_bot.cards import Card
from ingo_bot.events import Language
from ingo_bot.platform import Ability, AutoModRule, PlatformError, Problem
from ingo_plugins.answering import fatal, sending
from ingo_plugins.payloads import strings_under
from ingo_plugins.slack import checks
from ingo_plugins.slack.errors import Refused, translated
from ingo_plugins.slack.rendering import render
from ingo_plugins.slack.workspace import NAME, Workspace

if TYPE_CHECKING:
    from ingo_bot.bot import Bot


class SlackPlatform:
    """Everything but `run`, which depends on whose app it is."""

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
        except Refused as error:
            if error.code == "account_inactive":  # uninstalled while ingo was not running
                for community in await bot.known(self.workspace.account):
                    await bot.removed(community)
            raise fatal(checks.wrong_token("BOT", error.code, "en")) from None
        if problems := await self.check_user_token("en"):
            raise fatal(problems[0])
        await bot.joined(self.workspace.community, self.workspace.account)
        self._started.set()

    async def check_user_token(self, language: Language) -> list[Problem]:
        if self._user_token is None:
            return []
        problems = await checks.of_user_token(self.workspace, self._user_token, language)
        self._deletes = not problems
        return problems

    def abilities(self, community: str) -> frozenset[Ability]:
        return frozenset({Ability.WARN, Ability.DELETE} if self._deletes else {Ability.WARN})

    async def diagnose(self, community: str | None, alerts: str | None, language: Language) -> list[Problem]:
        try:
            await self.workspace.identify()
        except Refused as error:
            return [checks.wrong_token("BOT", error.code, language)]
        return [
            *checks.of_scopes(self.workspace, language),
            *await self.check_user_token(language),
            *await checks.of_channels(self.workspace, alerts, language),
        ]

    async def post(self, community: str, channel: str, card: Card, key: str) -> str:
        await self._own(community)
        with sending(), translated():
            posted = await self._client.chat_postMessage(
                channel=channel, unfurl_links=False, unfurl_media=False, **render(card, self.workspace, _stamp(key))
            )
        return str(posted["ts"])

    async def find(
        self, community: str, channel: str, card: Card, key: str, after: datetime, before: datetime
    ) -> str | None:
        await self._own(community)
        oldest, latest = f"{after.timestamp():.6f}", f"{before.timestamp():.6f}"
        with translated():
            pages = await self._client.conversations_history(channel=channel, oldest=oldest, latest=latest, limit=200)
            async for page in pages:
                for message in page["messages"]:
                    ours = message.get("bot_id") == self.workspace.bot
                    if ours and _stamp(key) in strings_under(message, {"block_id"}):
                        return str(message["ts"])
        return None

    async def update(self, community: str, channel: str, message: str, card: Card) -> None:
        await self._own(community)
        with translated():
            await self._client.chat_update(channel=channel, ts=message, parse="none", **render(card, self.workspace))

    async def delete(self, community: str, channel: str, message: str) -> None:
        await self._own(community)
        if not self._deletes:
            raise PlatformError(
                "Deleting on Slack needs an admin's token in INGO_SLACK_USER_TOKEN.",
                japanese="Slack での削除には、管理者のトークン（INGO_SLACK_USER_TOKEN）が必要です。",
            )
        try:
            with translated("message_not_found"):
                await self._client.chat_delete(channel=channel, ts=message, token=self._user_token)
        except Refused as error:
            # It is the admin, not ingo, who is missing from a private channel.
            raise (Refused("cant_delete_message") if error.code == "channel_not_found" else error) from None

    async def warn(self, community: str, channel: str, user: str, card: Card) -> None:
        await self._own(community)
        message = render(card, self.workspace)
        try:
            with sending(), translated():
                await self._client.chat_postMessage(channel=user, unfurl_links=False, unfurl_media=False, **message)
        except Refused:  # someone from another organisation can only be reached in the channel
            with sending(), translated():
                await self._client.chat_postEphemeral(channel=channel, user=user, **message)

    async def timeout(self, community: str, user: str, duration: timedelta | None) -> None:
        raise PlatformError("Slack has no timeout.", japanese="Slack にタイムアウトはありません。")

    async def automod_rules(self, community: str) -> list[AutoModRule]:
        raise PlatformError("Slack has no AutoMod.", japanese="Slack に AutoMod はありません。")

    async def set_automod_rules(self, community: str, rules: Sequence[AutoModRule]) -> None:
        await self.automod_rules(community)

    async def _own(self, community: str) -> None:
        with translated():
            await asyncio.wait_for(self._started.wait(), 10)  # alerts left from the last run come before the start
        if community != self.workspace.community:
            raise PlatformError(
                "The tokens are for another workspace.", japanese="トークンが別のワークスペースのものです。"
            )


def _stamp(key: str) -> str:
    """Slack has no idempotency key, so a card carries its own as a block's id."""
    return f"ingo-{hashlib.sha256(key.encode()).hexdigest()[:24]}"
