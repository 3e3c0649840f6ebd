"""The Platform protocol on Discord's REST API."""

import asyncio
import hashlib
from collections.abc import Sequence
from datetime import datetime, timedelta

import discord

from ingo_bot.cards import Card
from ingo_bot.events import Language
from ingo_bot.platform import Ability, AutoModRule, PlatformError, Problem
from ingo_plugins.common.errors import at_most_once
from ingo_plugins.discord import diagnostics, say
from ingo_plugins.discord.conversion import NAME, TITLE_PREFIX, server_of
from ingo_plugins.discord.errors import UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, api_errors, require, unreachable
from ingo_plugins.discord.rendering import render

_REASON = "ingo"  # for the server's audit log
_LONGEST_TIMEOUT = timedelta(days=28, minutes=-1)  # a minute short, in case our clock runs ahead
_SEARCHED = 2000  # messages
_Channel = discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.Thread


class DiscordPlatform:
    """Subclasses add `run`, for their own client or a host's."""

    name = NAME

    def __init__(self, client: discord.Client) -> None:
        self.client = client
        self.started = asyncio.Event()

    def abilities(self, community: str) -> frozenset[Ability]:
        guild = self.client.get_guild(server_of(community))
        if guild is None or guild.unavailable:
            return frozenset({Ability.DELETE, Ability.WARN, Ability.TIMEOUT})  # what the invite asks for
        held = guild.me.guild_permissions
        deletes = held.manage_messages or any(c.permissions_for(guild.me).manage_messages for c in guild.channels)
        able = {
            Ability.WARN: True,
            Ability.DELETE: deletes,
            Ability.TIMEOUT: held.moderate_members,
            Ability.AUTOMOD: True,  # without Manage Server, the refusal names it
        }
        return frozenset(ability for ability, works in able.items() if works)

    async def diagnose(self, community: str | None, alerts: str | None, language: Language) -> list[Problem]:
        problems = (
            [] if self.client.intents.message_content else [diagnostics.blocker("intent_not_requested", language)]
        )
        if community is not None:
            problems += diagnostics.check_server(await self._guild(community), alerts, language)
        return problems

    async def post(self, community: str, channel: str, card: Card, key: str) -> str:
        target = await self._channel(community, channel)
        require(diagnostics.permissions_in(target), *diagnostics.needed_to_post(target))
        nonce = hashlib.sha256(key.encode()).hexdigest()[:25]  # for a few minutes, a repeat gets the first post
        with at_most_once(), api_errors():
            return str((await target.send(**render(card), nonce=nonce)).id)

    async def find(
        self, community: str, channel: str, card: Card, key: str, after: datetime, before: datetime
    ) -> str | None:
        """Match the card by its title and footer, since the history has no nonces."""
        target, wanted = await self._channel(community, channel), _headings(render(card)["embed"])
        require(diagnostics.permissions_in(target), "view_channel", "read_message_history")
        with api_errors():
            async for message in target.history(limit=_SEARCHED, after=after, before=before):
                if message.author == self.client.user and wanted in map(_headings, message.embeds):
                    return str(message.id)
        return None

    async def update(self, community: str, channel: str, message: str, card: Card) -> None:
        target = await self._channel(community, channel)
        with api_errors():
            await target.get_partial_message(int(message)).edit(**render(card))

    async def delete(self, community: str, channel: str, message: str) -> None:
        with api_errors(UNKNOWN_MESSAGE, UNKNOWN_CHANNEL):
            target = await self._fetch_channel(await self._guild(community), channel)
            if isinstance(target, discord.Thread) and message.startswith(TITLE_PREFIX):
                # Deleting the thread would take everyone else's replies with it.
                require(diagnostics.permissions_in(target), "manage_threads")
                await target.edit(name="—", archived=False, reason=_REASON)
            else:
                require(diagnostics.permissions_in(target), "view_channel", "manage_messages")
                await target.get_partial_message(int(message)).delete()

    async def warn(self, community: str, channel: str, user: str, card: Card) -> None:
        guild = await self._guild(community)
        message = render(card, guild.id, sender=guild.name)
        with api_errors():
            direct = await self.client.create_dm(discord.Object(int(user)))
        with at_most_once(), api_errors():
            await direct.send(**message)

    async def timeout(self, community: str, user: str, duration: timedelta | None) -> None:
        guild = await self._guild(community)
        require(guild.me.guild_permissions, "moderate_members")
        with api_errors():
            member = await guild.fetch_member(int(user))
            if member.guild_permissions.administrator or member.top_role >= guild.me.top_role:
                raise PlatformError(say("error.outranked"))
            await member.timeout(min(duration, _LONGEST_TIMEOUT) if duration else None, reason=_REASON)

    async def automod_rules(self, community: str) -> list[AutoModRule]:
        return [
            AutoModRule(rule.name, tuple(rule.trigger.keyword_filter), tuple(rule.trigger.allow_list), self._owns(rule))
            for rule in await self._keyword_rules(await self._guild(community))
        ]

    async def set_automod_rules(self, community: str, rules: Sequence[AutoModRule]) -> None:
        guild = await self._guild(community)
        wanted = {rule.name: rule for rule in rules}
        with api_errors():
            for old in filter(self._owns, await self._keyword_rules(guild)):
                if rule := wanted.pop(old.name, None):  # edited in place, so that its exemptions stay
                    await old.edit(trigger=_trigger(rule), reason=_REASON)
                else:
                    await old.delete(reason=_REASON)
            for rule in wanted.values():
                await guild.create_automod_rule(
                    name=rule.name,
                    event_type=discord.AutoModRuleEventType.message_send,
                    trigger=_trigger(rule),
                    actions=[discord.AutoModRuleAction(type=discord.AutoModRuleActionType.block_message)],
                    enabled=True,
                    reason=_REASON,
                )

    def _owns(self, rule: discord.AutoModRule) -> bool:
        # By name too: a host bot may have rules of its own.
        return rule.creator_id == rule.guild.me.id and rule.name.startswith("ingo")

    async def _keyword_rules(self, guild: discord.Guild) -> list[discord.AutoModRule]:
        require(guild.me.guild_permissions, "manage_guild")
        with api_errors():
            rules = await guild.fetch_automod_rules()
        return [rule for rule in rules if rule.trigger.type is discord.AutoModRuleTriggerType.keyword]

    async def _guild(self, community: str) -> discord.Guild:
        server = server_of(community)
        if (guild := self.client.get_guild(server)) is None or guild.unavailable:
            with api_errors():
                await asyncio.wait_for(self.started.wait(), 10)  # alerts left from the last run come before the gateway
            guild = self.client.get_guild(server)
        if guild is None and self.client.is_ready():
            with api_errors():
                await self.client.fetch_guild(server, with_counts=False)  # refuses for good if ingo has left
        if guild is None or guild.unavailable:
            raise unreachable("outage")
        return guild

    async def _channel(self, community: str, channel: str) -> _Channel:
        with api_errors():
            return await self._fetch_channel(await self._guild(community), channel)

    async def _fetch_channel(self, guild: discord.Guild, channel: str) -> _Channel:
        """Look a channel up through its server, so that no community can reach another's channel."""
        try:
            found = guild.get_channel_or_thread(int(channel)) or await guild.fetch_channel(int(channel))
        except discord.InvalidData:
            raise PlatformError(say(f"code.{UNKNOWN_CHANNEL}")) from None
        if not isinstance(found, _Channel):
            raise PlatformError(say("error.not_text"))
        return found


def _headings(embed: discord.Embed) -> tuple[str | None, str | None]:
    """The title and the footer's first line, trimmed as Discord does. They identify a card, and survive its edits."""
    rest = embed.footer.text or embed.description
    return embed.title and embed.title.strip(), rest and rest.partition("\n")[0].strip()


def _trigger(rule: AutoModRule) -> discord.AutoModTrigger:
    return discord.AutoModTrigger(keyword_filter=list(rule.keywords), allow_list=list(rule.allowed))
