"""Read and write AutoMod's keyword rules."""

from collections.abc import Sequence
from itertools import zip_longest

import discord

from ingo_bot.platform import AutoModRule
from ingo_plugins.discord.errors import api_errors, require
from ingo_plugins.discord.lookup import AUDIT_REASON, Lookup

_BLOCK = discord.AutoModRuleActionType.block_message


class AutoMod(Lookup):
    async def automod_rules(self, community: str) -> list[AutoModRule]:
        return [
            AutoModRule(
                name=rule.name,
                keywords=tuple(rule.trigger.keyword_filter),
                allowed=tuple(rule.trigger.allow_list),
                ours=_is_ours(rule),
                patterns=tuple(rule.trigger.regex_patterns),
                enabled=rule.enabled,
            )
            for rule in await _keyword_rules(await self._guild(community))
        ]

    async def set_automod_rules(self, community: str, rules: Sequence[AutoModRule]) -> None:
        guild = await self._guild(community)
        existing = sorted(filter(_is_ours, await _keyword_rules(guild)), key=lambda rule: rule.id)
        with api_errors():
            for old, new in zip_longest(existing, rules):
                keywords = list(new.keywords) if new else []
                if old and (new or _is_customised(old)):
                    old.trigger.keyword_filter = keywords  # Discord replaces the whole trigger, so the rest goes too
                    await old.edit(trigger=old.trigger, reason=AUDIT_REASON)
                elif old:
                    await old.delete(reason=AUDIT_REASON)
                else:
                    await guild.create_automod_rule(
                        name=new.name,
                        event_type=discord.AutoModRuleEventType.message_send,
                        trigger=discord.AutoModTrigger(keyword_filter=keywords),
                        actions=[discord.AutoModRuleAction(type=_BLOCK)],
                        enabled=True,
                        reason=AUDIT_REASON,
                    )


async def _keyword_rules(guild: discord.Guild) -> list[discord.AutoModRule]:
    require(guild.me.guild_permissions, "manage_guild")
    with api_errors():
        rules = await guild.fetch_automod_rules()
    return [rule for rule in rules if rule.trigger.type is discord.AutoModRuleTriggerType.keyword]


def _is_ours(rule: discord.AutoModRule) -> bool:
    # By name too: a host bot may have rules of its own.
    return rule.creator_id == rule.guild.me.id and rule.name.startswith("ingo")


def _is_customised(rule: discord.AutoModRule) -> bool:
    """Whether a moderator has added exceptions, regular expressions, exemptions or actions to a rule."""
    actions = [action for action in rule.actions if action.type is not _BLOCK or action.custom_message]
    lists = rule.trigger.allow_list, rule.trigger.regex_patterns, rule.exempt_role_ids, rule.exempt_channel_ids
    return any([*lists, actions])
