"""The Platform protocol on Discord's REST API. This file has the part that deals with messages and channels."""

import hashlib
import re
from collections.abc import Collection
from datetime import datetime, timedelta
from typing import cast

import discord

from ingo_bot.cards import Card
from ingo_bot.events import Language, Post
from ingo_bot.platform import Ability, Problem
from ingo_plugins.common.errors import at_most_once
from ingo_plugins.discord import diagnostics
from ingo_plugins.discord.access import Access
from ingo_plugins.discord.automod import AutoMod
from ingo_plugins.discord.conversion import NAME, TITLE_PREFIX, is_written, post_of, server_of
from ingo_plugins.discord.errors import UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, api_errors, require, unless_refused
from ingo_plugins.discord.lookup import AUDIT_REASON, fetch_channel, permissions_in
from ingo_plugins.discord.members import Members
from ingo_plugins.discord.rendering import render, render_pings

_INVITE_CODE = re.compile(r"[A-Za-z0-9-]+")
_SEARCHED = 2000  # messages in which to look for a card whose post was cut off; set by hand
# Discord's limits.
_DELETIONS_A_REQUEST = 100
_OLDEST_IN_BULK = timedelta(days=14, hours=-1)  # an hour short, since one older message fails the whole request
_LONGEST_SLOW_MODE = 21_600  # seconds


class DiscordPlatform(Access, Members, AutoMod):
    """Subclasses add `run`, for their own client or a host's."""

    name = NAME

    def is_connected(self) -> bool:
        client = self.client
        if client.is_closed() or not client.is_ready():
            return False
        if isinstance(client, discord.AutoShardedClient):
            return not any(shard.is_closed() for shard in client.shards.values())
        return client.ws.open

    def abilities(self, community: str) -> frozenset[Ability]:
        guild = self.client.get_guild(server_of(community))
        if guild is None or guild.unavailable:  # an action left from the last run must not fail for want of a gateway
            return frozenset(Ability) - {Ability.JOIN}
        held = guild.me.guild_permissions
        able = {
            Ability.WARN: True,
            Ability.AUTOMOD: True,  # without Manage Server, the refusal names it
            Ability.DELETE: held.manage_messages or any(permissions_in(c).manage_messages for c in guild.channels),
            Ability.TIMEOUT: held.moderate_members,
            Ability.KICK: held.kick_members,
            Ability.BAN: held.ban_members,
            Ability.SLOW_MODE: held.manage_channels,
            Ability.CONTEXT: held.read_message_history,
        }
        return frozenset(ability for ability, works in able.items() if works)

    async def diagnose(self, community: str | None, alerts: str | None, language: Language) -> list[Problem]:
        problems = (
            [] if self.client.intents.message_content else [diagnostics.blocker("intent_not_requested", language)]
        )
        if community is not None:
            problems += diagnostics.check_server(guild := await self._guild(community), alerts, language)
            problems += await diagnostics.check_alerts(guild, alerts, self._is_public, language) if alerts else []
        return problems

    async def post(self, community: str, channel: str, card: Card, key: str) -> str:
        target = await self._channel(community, channel)
        require(permissions_in(target), *diagnostics.needed_to_post(target))
        nonce = hashlib.sha256(key.encode()).hexdigest()[:25]  # for a few minutes, a repeat gets the first post
        with at_most_once(), api_errors():
            return str((await target.send(**render(card) | render_pings(card, target.guild.id), nonce=nonce)).id)

    async def find(
        self, community: str, channel: str, card: Card, key: str, after: datetime, before: datetime
    ) -> str | None:
        """Match the card by its title and footer, since the history has no nonces."""
        target, wanted = await self._channel(community, channel), _headings(render(card)["embed"])
        require(permissions_in(target), "view_channel", "read_message_history")
        with api_errors():
            async for message in target.history(limit=_SEARCHED, after=after, before=before):
                if message.author == self.client.user and wanted in map(_headings, message.embeds):
                    return str(message.id)
        return None

    async def update(self, community: str, channel: str, message: str, card: Card) -> None:
        target = await self._channel(community, channel)
        require(permissions_in(target), "view_channel")
        with api_errors():
            await target.get_partial_message(int(message)).edit(**render(card))

    async def warn(self, community: str, channel: str, user: str, card: Card) -> None:
        guild = await self._guild(community)
        message = render(card, guild.id, sender=guild.name)
        with api_errors():
            direct = await self.client.create_dm(discord.Object(int(user)))
        with at_most_once(), api_errors():
            await direct.send(**message)

    async def delete(self, community: str, channel: str, message: str) -> None:
        with api_errors(UNKNOWN_MESSAGE, UNKNOWN_CHANNEL):
            target = await fetch_channel(await self._guild(community), channel)
            if isinstance(target, discord.Thread) and message.startswith(TITLE_PREFIX):
                # Deleting the thread would take everyone else's replies with it.
                require(permissions_in(target), "manage_threads")
                await target.edit(name="—", archived=False, reason=AUDIT_REASON)
            else:
                require(permissions_in(target), "view_channel", "manage_messages")
                await target.get_partial_message(int(message)).delete()

    async def delete_many(self, community: str, channel: str, messages: Collection[str]) -> None:
        oldest = discord.utils.time_snowflake(discord.utils.utcnow() - _OLDEST_IN_BULK)
        recent = {id for id in messages if id.isdecimal() and int(id) > oldest}
        for batch in discord.utils.as_chunks(map(discord.Object, sorted(recent)), _DELETIONS_A_REQUEST):
            with api_errors(UNKNOWN_MESSAGE, UNKNOWN_CHANNEL):
                target = await fetch_channel(await self._guild(community), channel)
                require(permissions_in(target), "view_channel", "manage_messages")
                await target.delete_messages(batch, reason=AUDIT_REASON)
        for message in set(messages) - recent:
            await self.delete(community, channel, message)

    async def slow_mode(self, community: str, channel: str) -> int:
        return cast(int, (await self._channel(community, channel)).slowmode_delay)  # untyped on voice channels

    async def set_slow_mode(self, community: str, channel: str, seconds: int) -> None:
        target = await self._channel(community, channel)
        manages = "manage_threads" if isinstance(target, discord.Thread) else "manage_channels"
        require(permissions_in(target), "view_channel", manages)
        with api_errors():
            await target.edit(slowmode_delay=min(seconds, _LONGEST_SLOW_MODE), reason=AUDIT_REASON)

    async def messages_before(self, community: str, channel: str, message: str, link: str, limit: int) -> list[Post]:
        if message.startswith(TITLE_PREFIX):
            return []
        target = await self._channel(community, channel)
        is_voice = isinstance(target, discord.VoiceChannel | discord.StageChannel)
        require(permissions_in(target), "view_channel", "read_message_history", *["connect"] * is_voice)
        with api_errors():
            found = [earlier async for earlier in target.history(limit=limit, before=discord.Object(message))]
        return [post_of(m, target.guild.id, target) for m in reversed(found) if is_written(m, self.client)]

    async def is_own_invite(self, community: str, link: str) -> bool:
        guild, code = await self._guild(community), link.rpartition("/")[2]
        if code == guild.vanity_url_code:
            return True
        if link.lower().startswith("discord") and _INVITE_CODE.fullmatch(code):
            with unless_refused():
                invite = await self.client.fetch_invite(code, with_counts=False)
                return invite.guild is not None and invite.guild.id == guild.id
        return False


def _headings(embed: discord.Embed) -> tuple[str | None, str | None]:
    """The title and the footer's first line, trimmed as Discord does. They identify a card, and survive its edits."""
    rest = embed.footer.text or embed.description
    return embed.title and embed.title.strip(), rest and rest.partition("\n")[0].strip()
