"""Run ingo as its own Discord bot."""

import asyncio
import logging
from typing import TYPE_CHECKING, Any

import discord
from discord import app_commands

from ingo_bot.events import Language
from ingo_bot.platform import Problem
from ingo_lexicon.errors import IngoError
from ingo_plugins.common.errors import startup_error
from ingo_plugins.discord import diagnostics
from ingo_plugins.discord.errors import api_errors, unreachable
from ingo_plugins.discord.listener import Listener
from ingo_plugins.discord.platform import DiscordPlatform

if TYPE_CHECKING:
    from ingo_bot.bot import Bot

log = logging.getLogger(__name__)
_AUTHENTICATION_FAILED = 4004  # a close code of the gateway
_FEW_LOGINS = 200  # of the 1,000 that Discord allows in a day; set by hand


class StandaloneDiscord(DiscordPlatform):
    def __init__(self, token: str, shards: int | None = None, **client_options: Any) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # ingo has no use for voice
        self._token, self._shards, self._options = token.strip().removeprefix("Bot "), shards, client_options
        super().__init__(self.new_client())

    def new_client(self) -> discord.Client:
        return discord.AutoShardedClient(
            intents=discord.Intents(guilds=True, guild_messages=True, message_content=True),
            shard_count=self._shards,
            max_messages=None,  # no text stays in discord.py's cache
            max_ratelimit_timeout=30,  # a longer wait is the outbox's to schedule
            allowed_mentions=discord.AllowedMentions.none(),
            **self._options,
        )

    async def run(self, bot: "Bot") -> None:
        if self.client.is_closed():  # by an earlier run, and it cannot be opened again
            self.client = self.new_client()
        tree = app_commands.CommandTree(self.client)
        listener = Listener(tree, bot, self.started)
        for command in listener.commands:
            tree.add_command(command)
        for handler in listener.events().values():
            self.client.event(handler)
        registering = asyncio.create_task(listener.register_commands())
        try:
            async with self.client:
                await self._connect()
        finally:
            registering.cancel()
            self.started.clear()
        raise unreachable("gateway closed")

    async def diagnose(self, community: str | None, alerts: str | None, language: Language) -> list[Problem]:
        if community is not None:
            return await super().diagnose(community, alerts, language)
        async with self.client:
            if not await self._log_in():
                return [diagnostics.blocker("token", language)]
            with api_errors():
                return await diagnostics.check_application(self.client, language)

    async def _connect(self) -> None:
        if not await self._log_in():
            raise startup_error(diagnostics.blocker("token"))
        # Checked before the gateway, where a refused connection would count as a login.
        if self.client.application and not diagnostics.may_read_content(self.client.application):
            raise startup_error(diagnostics.blocker("intent_off"))
        try:
            with api_errors():
                await self._pace_logins()
                await self.client.connect()
        except discord.PrivilegedIntentsRequired:
            raise startup_error(diagnostics.blocker("intent_off")) from None
        except discord.ConnectionClosed as error:
            if error.code == _AUTHENTICATION_FAILED:
                raise startup_error(diagnostics.blocker("token")) from None
            raise IngoError(f"Discord closed the gateway with code {error.code}. Check discord_shards.") from None

    async def _pace_logins(self) -> None:
        """Wait if few of the day's logins are left, as in a restart loop. Running out would reset the token."""
        shards, _, limit = await self.client.http.get_bot_gateway()
        if (left := limit.get("remaining", _FEW_LOGINS)) < _FEW_LOGINS:
            starts = left // (2 * (self._shards or shards))  # half of them are kept for reconnecting
            wait = limit["reset_after"] / 1000 / max(starts, 1)
            log.warning("Discord allows %d more logins today. Connecting in %d s.", left, wait)
            await asyncio.sleep(wait)

    async def _log_in(self) -> bool:
        if not (self._token.isascii() and self._token.isprintable()):
            return False
        try:
            with api_errors():
                await self.client.login(self._token)
        except discord.LoginFailure:
            return False
        return True
