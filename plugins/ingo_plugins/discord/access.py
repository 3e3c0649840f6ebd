"""Who can read a channel, and who stands above whom: the ChannelAccess, AdminList and Hierarchy protocols.

Without the privileged members intent there is no member list, so a channel's readers are known only as the roles and
members that its permissions name.
"""

from collections.abc import Collection
from time import monotonic

import discord

from ingo_bot.cards import Ref
from ingo_bot.platform import PlatformError
from ingo_plugins.discord.errors import NO_ACCESS, unless_refused
from ingo_plugins.discord.lookup import Channel, Lookup, fetch_channel, fetch_member, permissions_in
from ingo_plugins.discord.wording import say

# Many servers hide every channel from @everyone, and give a role to whoever accepts the rules. A role that more than
# this share of the members hold, and at least this many, is treated like @everyone. All three are set by hand.
_COMMON_SHARE, _COMMON_MEMBERS = 0.5, 20
_COUNTS_TTL = 600  # seconds


class Access(Lookup):
    def __init__(self, client: discord.Client) -> None:
        super().__init__(client)
        self._counts: dict[int, tuple[float, dict[int, int]]] = {}  # by server: the expiry, and each role's members

    async def readable(self, community: str, channels: Collection[str], reader: Ref) -> set[str]:
        guild = await self._guild(community)
        found = [channel for id in channels if (channel := await _visible_channel(guild, id))]
        if reader.kind == "user":
            member = await fetch_member(guild, reader.id)
            return {str(channel.id) for channel in found if member and await _member_reads(member, channel)}
        place = await _visible_channel(guild, reader.id)
        return {str(channel.id) for channel in found if place and await self._audience_reads(place, channel)}

    async def is_public(self, community: str, channel: str) -> bool:
        found = await self._channel(community, channel)
        if not permissions_in(found).view_channel:
            raise PlatformError(say(f"code.{NO_ACCESS}"))
        return await self._is_public(found)

    async def admins(self, community: str) -> set[str]:
        """The owner, and in place of the other admins, whom Discord does not list, the ids of their roles."""
        guild = await self._guild(community)
        counts, owner = await self._role_counts(guild), await fetch_member(guild, guild.owner_id or 0)
        roles = [
            role for role in _human_roles(guild) if role.permissions.administrator or role.permissions.manage_guild
        ]
        held = [role for role in roles if counts.get(role.id, 0) > bool(owner and role in owner.roles)]
        return {str(guild.owner_id), *(str(role.id) for role in held)}

    async def outranks(self, community: str, moderator: str, user: str) -> bool:
        guild = await self._guild(community)
        upper, lower = await fetch_member(guild, moderator), await fetch_member(guild, user)
        return upper is not None and (lower is None or is_above(upper, lower))

    async def is_below_bot(self, community: str, user: str) -> bool:
        guild = await self._guild(community)
        member = await fetch_member(guild, user)
        return member is None or is_above(guild.me, member)

    async def _is_public(self, channel: Channel) -> bool:
        guild = channel.guild
        if _reads(guild.default_role, channel):
            return True
        least = max(_COMMON_MEMBERS, _COMMON_SHARE * (guild.member_count or 0))
        counts = await self._role_counts(guild) if (guild.member_count or 0) > least else {}
        return any(counts.get(role.id, 0) > least and _reads(role, channel) for role in guild.roles)

    async def _audience_reads(self, place: Channel, channel: Channel) -> bool:
        """Whether every person who can read `place` can read `channel`."""
        if place == channel:
            return True
        public = await self._is_public(channel)
        for role in _human_roles(place.guild):
            let_in = _reads(role, channel) or (public and role.id not in _overwritten(channel, allowed=False))
            no_history = _reads(role, channel) and not channel.permissions_for(role).read_message_history
            if (no_history or not let_in) and place.permissions_for(role).view_channel:
                return False
        named = _overwritten(channel, allowed=False) | (set() if public else _overwritten(place, allowed=True))
        for id in named - {role.id for role in place.guild.roles} - {place.guild.me.id}:
            member = await fetch_member(place.guild, id)
            in_audience = member and not member.bot and place.permissions_for(member).view_channel
            if member and in_audience and not await _member_reads(member, channel):
                return False
        return True

    async def _role_counts(self, guild: discord.Guild) -> dict[int, int]:
        expiry, counts = self._counts.get(guild.id, (0, {}))
        if monotonic() >= expiry:
            with unless_refused():
                counts = {role.id: count for role, count in (await guild.role_member_counts()).items()}
            self._counts[guild.id] = monotonic() + _COUNTS_TTL, counts
        return counts


def is_above(upper: discord.Member, lower: discord.Member) -> bool:
    """Discord's hierarchy: the owner stands above everyone, and the others rank by their highest roles."""
    owner = upper.guild.owner_id
    return lower.id != owner and (upper.id == owner or upper.top_role > lower.top_role)


async def _visible_channel(guild: discord.Guild, id: str) -> Channel | None:
    with unless_refused():
        if permissions_in(channel := await fetch_channel(guild, id)).view_channel:
            return channel
    return None


def _human_roles(guild: discord.Guild) -> list[discord.Role]:
    return [role for role in guild.roles if not role.is_bot_managed()]


def _reads(reader: discord.Role | discord.Member, channel: Channel) -> bool:
    """Whether permissions alone let a role or a member read a channel."""
    held = channel.permissions_for(reader)
    is_private_thread = channel.type is discord.ChannelType.private_thread
    return held.view_channel and (held.manage_threads or not is_private_thread)


async def _member_reads(member: discord.Member, channel: Channel) -> bool:
    if not channel.permissions_for(member).read_message_history:  # what the bot would show them is the past
        return False
    if _reads(member, channel):
        return True
    if isinstance(channel, discord.Thread) and channel.permissions_for(member).view_channel:
        with unless_refused():
            await channel.fetch_member(member.id)
            return True
    return False


def _overwritten(channel: Channel, *, allowed: bool) -> set[int]:
    """The ids of the roles and members whom a channel, or a thread's parent, allows or denies View Channel."""
    source = channel.parent if isinstance(channel, discord.Thread) else channel
    overwrites = source.overwrites if source else {}
    return {who.id for who, overwrite in overwrites.items() if overwrite.view_channel is allowed}
