"""Run ingo as a cog of an existing discord.py bot."""

import asyncio
from contextlib import ExitStack
from typing import TYPE_CHECKING

import discord
from discord.ext import commands

from ingo_bot.settings import load_settings
from ingo_plugins.common.background import BackgroundBot
from ingo_plugins.discord.listener import Listener
from ingo_plugins.discord.platform import DiscordPlatform

if TYPE_CHECKING:
    from ingo_bot.bot import Bot


class _Hosted(DiscordPlatform):
    def __init__(self, host: commands.Bot) -> None:
        super().__init__(host)
        self._host = host
        self.attached = asyncio.Event()

    async def run(self, bot: "Bot") -> None:
        tree = self._host.tree
        listener = Listener(tree, bot, self.started)
        with ExitStack() as undo:
            for command in listener.commands:
                await command.localise(tree)  # for the host's own sync
                tree.add_command(command)
                kind = getattr(command, "type", discord.AppCommandType.chat_input)
                undo.callback(tree.remove_command, command.name, type=kind)
            for name, handler in listener.events().items():
                self._host.add_listener(handler, name)
                undo.callback(self._host.remove_listener, handler, name)
            self.attached.set()
            if self._host.is_ready():
                await listener.on_ready()
            await listener.register_commands()
            await asyncio.Future()


class Ingo(commands.Cog):
    """Moderation by ingo. Its commands are under /ingo."""

    def __init__(self, host: commands.Bot) -> None:
        self._platform = _Hosted(host)

    async def cog_load(self) -> None:
        self.background = BackgroundBot(load_settings(), self._platform, self._platform.attached)
        await self.background.started()

    async def cog_unload(self) -> None:
        await self.background.stop()
