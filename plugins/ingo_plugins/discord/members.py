"""Time out, kick and ban members."""

from datetime import datetime, timedelta

import discord

from ingo_bot.platform import PlatformError
from ingo_plugins.discord.access import is_above
from ingo_plugins.discord.errors import UNKNOWN_BAN, UNKNOWN_MEMBER, api_errors, require
from ingo_plugins.discord.lookup import AUDIT_REASON, Lookup, fetch_member
from ingo_plugins.discord.wording import say

# Discord's limits.
_LONGEST_TIMEOUT = timedelta(days=28, minutes=-1)  # a minute short, in case our clock runs ahead
_LONGEST_PURGE = timedelta(days=7)


class Members(Lookup):
    async def timeout(self, community: str, user: str, duration: timedelta | None) -> None:
        if not (member := await _target(await self._guild(community), user, "moderate_members")):
            raise PlatformError(say(f"code.{UNKNOWN_MEMBER}"))
        if member.guild_permissions.administrator:
            raise PlatformError(say("error.administrator"))
        with api_errors():
            await member.timeout(min(duration, _LONGEST_TIMEOUT) if duration else None, reason=AUDIT_REASON)

    async def timed_out_until(self, community: str, user: str) -> datetime | None:
        member = await fetch_member(await self._guild(community), user)
        return member.timed_out_until if member else None

    async def is_banned(self, community: str, user: str) -> bool:
        guild = await self._guild(community)
        require(guild.me.guild_permissions, "ban_members")
        with api_errors(UNKNOWN_BAN):
            await guild.fetch_ban(discord.Object(user))
            return True
        return False

    async def kick(self, community: str, user: str) -> None:
        if not (member := await _target(await self._guild(community), user, "kick_members")):
            raise PlatformError(say(f"code.{UNKNOWN_MEMBER}"))
        with api_errors():
            await member.kick(reason=AUDIT_REASON)

    async def ban(self, community: str, user: str, purge: timedelta) -> None:
        guild = await self._guild(community)
        await _target(guild, user, "ban_members")
        seconds = int(min(purge, _LONGEST_PURGE).total_seconds())
        with api_errors():
            await guild.ban(discord.Object(user), delete_message_seconds=seconds, reason=AUDIT_REASON)

    async def unban(self, community: str, user: str) -> None:
        guild = await self._guild(community)
        require(guild.me.guild_permissions, "ban_members")
        with api_errors(UNKNOWN_BAN):
            await guild.unban(discord.Object(user), reason=AUDIT_REASON)


async def _target(guild: discord.Guild, user: str, permission: str) -> discord.Member | None:
    """Check that the bot may act on a user, and return them if they are a member."""
    require(guild.me.guild_permissions, permission)
    member = await fetch_member(guild, user)
    if member and not is_above(guild.me, member):
        raise PlatformError(say("error.outranked"))
    return member
