"""Run ingo as its own Discord bot."""

from typing import TYPE_CHECKING, Any

import discord
from discord import app_commands

from ingo_bot.events import Language
from ingo_bot.platform import Problem
from ingo_lexicon.errors import IngoError
from ingo_plugins.common.errors import startup_error
from ingo_plugins.discord import diagnostics
from ingo_plugins.discord.errors import api_errors
from ingo_plugins.discord.listener import Listener
from ingo_plugins.discord.platform import DiscordPlatform

if TYPE_CHECKING:
    from ingo_bot.bot import Bot

_AUTHENTICATION_FAILED = 4004


class StandaloneDiscord(DiscordPlatform):
    def __init__(self, token: str, shards: int | None = None, **client_options: Any) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # ingo has no use for voice
        super().__init__(
            discord.AutoShardedClient(
                intents=discord.Intents(guilds=True, guild_messages=True, message_content=True),
                shard_count=shards,
                max_messages=None,  # no text stays in discord.py's cache
                max_ratelimit_timeout=30,  # a longer wait is the outbox's to schedule
                allowed_mentions=discord.AllowedMentions.none(),
                **client_options,
            )
        )
        self._token = token.strip().removeprefix("Bot ")

    async def run(self, bot: "Bot") -> None:
        tree = app_commands.CommandTree(self.client)
        listener = Listener(tree, bot, self.started)
        for command in listener.commands:
            tree.add_command(command)
        for handler in listener.events().values():
            self.client.event(handler)
        async with self.client:
            if not await self._log_in():
                raise startup_error(diagnostics.blocker("token"))
            # Checked before the gateway: a thousand refused connections in a day reset the token.
            if self.client.application and not diagnostics.may_read_content(self.client.application):
                raise startup_error(diagnostics.blocker("intent_off"))
            try:
                with api_errors():
                    await self.client.connect()
            except discord.PrivilegedIntentsRequired:
                raise startup_error(diagnostics.blocker("intent_off")) from None
            except discord.ConnectionClosed as error:
                if error.code == _AUTHENTICATION_FAILED:
                    raise startup_error(diagnostics.blocker("token")) from None
                raise IngoError(f"Discord closed the gateway with code {error.code}. Check discord_shards.") from None

    async def diagnose(self, community: str | None, alerts: str | None, language: Language) -> list[Problem]:
        if community is not None:
            return await super().diagnose(community, alerts, language)
        async with self.client:
            if not await self._log_in():
                return [diagnostics.blocker("token", language)]
            with api_errors():
                return await diagnostics.check_application(self.client, language)

    async def _log_in(self) -> bool:
        if not (self._token.isascii() and self._token.isprintable()):
            return False
        try:
            with api_errors():
                await self.client.login(self._token)
        except discord.LoginFailure:
            return False
        return True
