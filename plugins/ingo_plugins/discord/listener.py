"""Pass gateway events on to the bot."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Iterable
from contextlib import suppress
from datetime import timedelta
from typing import TYPE_CHECKING, Any

import discord
from discord import app_commands

from ingo_bot.events import Member
from ingo_bot.platform import PlatformError
from ingo_plugins.discord.commands import Menu, Root, build_commands
from ingo_plugins.discord.conversion import community_of, is_written, member_of, post_of, server_of, title_of
from ingo_plugins.discord.errors import NO_ACCESS, UNKNOWN_GUILD, api_errors
from ingo_plugins.discord.interactions import click

if TYPE_CHECKING:
    from ingo_bot.bot import Bot

log = logging.getLogger(__name__)
# All set by hand.
_FRESH = timedelta(minutes=15)  # how long after its text was written a message's update may be a link preview
FIRST_RETRY, _LONGEST_RETRY = 5, 3600  # seconds between tries at registering a command; the wait doubles


class Listener:
    """Each `on_` method listens to the discord.py event of its name. The raw events fire for old messages too."""

    def __init__(self, tree: app_commands.CommandTree[Any], bot: "Bot", started: asyncio.Event) -> None:
        self._client: discord.Client = tree.client
        self._tree, self._bot, self._started = tree, bot, started
        self.commands = build_commands(bot)

    def events(self) -> dict[str, Callable[..., Coroutine[Any, Any, None]]]:
        return {name: getattr(self, name) for name in dir(self) if name.startswith("on_")}

    async def register_commands(self) -> None:
        """Register each command, trying until it works. A bulk sync would replace a host bot's own commands."""
        await self._started.wait()
        await asyncio.gather(*map(self._register, self.commands))

    async def _register(self, command: Root | Menu) -> None:
        payload: Any = await command.localise(self._tree)
        wait: float = FIRST_RETRY
        while True:
            try:
                with api_errors():
                    await self._client.http.upsert_global_command(self._client.application_id or 0, payload)
                return
            except PlatformError as error:
                wait = max(wait, error.retry_after or 0)
                log.warning("Discord did not register %s: %s Trying again in %d s.", command.name, error, wait)
            await asyncio.sleep(wait)
            wait = min(2 * wait, _LONGEST_RETRY)

    async def on_message(self, message: discord.Message, edited: bool = False) -> None:
        if message.guild is None or not is_written(message, self._client):
            return
        channel: object = message.channel
        if isinstance(channel, discord.PartialMessageable):  # an archived thread, whose parent has the settings
            with suppress(PlatformError), api_errors():
                channel = await message.guild.fetch_channel(message.channel.id)
        await self._bot.receive(post_of(message, message.guild.id, channel, edited=edited))

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        # A pin is reported as an edit. So is a link preview, but that comes soon after the text was written.
        if discord.utils.utcnow() - (event.message.edited_at or event.message.created_at) < _FRESH:
            await self.on_message(event.message, edited=True)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self._deleted(event.guild_id, event.channel_id, [event.message_id])

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await self._deleted(event.guild_id, event.channel_id, event.message_ids)

    async def on_thread_create(self, thread: discord.Thread) -> None:
        if self._client.user and thread.owner_id == self._client.user.id:
            return
        author = Member(str(thread.owner_id))
        with suppress(PlatformError), api_errors():  # the event has no roles, and exemptions need them
            author = member_of(thread.owner or await thread.guild.fetch_member(thread.owner_id))
        await self._bot.receive(title_of(thread, author))

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._bot.deleted(community_of(event.guild_id), str(event.thread_id), None)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        for gone in [channel.id, *(thread.id for thread in channel.guild.threads if thread.parent_id == channel.id)]:
            await self._bot.deleted(community_of(channel.guild.id), str(gone), None)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        await click(self._bot, interaction)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self._bot.joined(community_of(guild.id), self._account)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._bot.removed(community_of(guild.id))  # an outage is another event, guild_unavailable

    async def on_ready(self) -> None:
        """Runs again after each new session, in which events may have been missed."""
        self._started.set()
        for guild in self._client.guilds:
            await self.on_guild_join(guild)
        for community in await self._bot.known(self._account):
            if self._client.get_guild(server_of(community)) is None and await self._has_left(server_of(community)):
                await self._bot.removed(community)
        log.info("Discord: connected as %s, in %d servers", self._client.user, len(self._client.guilds))

    @property
    def _account(self) -> str:
        return f"discord:{self._client.application_id}"

    async def _deleted(self, server: int | None, channel: int, messages: Iterable[int]) -> None:
        if server:
            await self._bot.deleted(community_of(server), str(channel), [str(id) for id in messages])

    async def _has_left(self, server: int) -> bool:
        """Ask Discord whether the bot was removed. A server that is not cached may be down, or on another shard."""
        with suppress(PlatformError):
            with api_errors(UNKNOWN_GUILD, NO_ACCESS):
                await self._client.fetch_guild(server, with_counts=False)
                return False
            return True
        return False
