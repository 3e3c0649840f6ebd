"""Find servers, channels and members, in discord.py's cache or by request."""

import asyncio

import discord

from ingo_bot.platform import PlatformError
from ingo_plugins.discord.conversion import server_of
from ingo_plugins.discord.errors import UNKNOWN_CHANNEL, UNKNOWN_MEMBER, UNKNOWN_USER, api_errors, unreachable
from ingo_plugins.discord.wording import say

Channel = discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.Thread
AUDIT_REASON = "ingo"  # shown in the server's audit log
_START_TIMEOUT = 10  # seconds; alerts left from the last run come before the gateway is ready


class Lookup:
    """The base of each part of DiscordPlatform."""

    def __init__(self, client: discord.Client) -> None:
        self.client = client
        self.started = asyncio.Event()

    async def _guild(self, community: str) -> discord.Guild:
        server = server_of(community)
        with api_errors():
            if not self.started.is_set():
                await asyncio.wait_for(self.started.wait(), _START_TIMEOUT)
            if (guild := self.client.get_guild(server)) is None:
                await self.client.fetch_guild(server, with_counts=False)  # refuses for good if ingo has left
        if guild is None or guild.unavailable:
            raise unreachable("outage")
        return guild

    async def _channel(self, community: str, channel: str) -> Channel:
        with api_errors():
            return await fetch_channel(await self._guild(community), channel)


async def fetch_channel(guild: discord.Guild, channel: str) -> Channel:
    """Look a channel up through its server, so that no community can reach another's."""
    try:
        found = guild.get_channel_or_thread(int(channel)) or await guild.fetch_channel(int(channel))
    except discord.InvalidData:
        raise PlatformError(say(f"code.{UNKNOWN_CHANNEL}")) from None
    if not isinstance(found, Channel):
        raise PlatformError(say("error.not_text"))
    return found


async def fetch_member(guild: discord.Guild, user: str | int) -> discord.Member | None:
    """A member with their present roles, or None if the user is not in the server."""
    with api_errors(UNKNOWN_MEMBER, UNKNOWN_USER):
        return await guild.fetch_member(int(user))
    return None


def permissions_in(channel: discord.abc.GuildChannel | discord.Thread) -> discord.Permissions:
    """The bot's own permissions in a channel.

    Without View Channel, the channel is obfuscated: its name and overwrites are placeholders, and tell nothing.
    """
    if isinstance(channel, discord.Thread) and channel.parent is None:
        return discord.Permissions.none()
    return channel.permissions_for(channel.guild.me)
