"""Copying terms to and from Discord's AutoMod."""

import asyncio
from dataclasses import replace

from ingo_bot.automod import arrange, keywords
from ingo_bot.cards import Card, Reply
from ingo_bot.commands.command import Call, Parameter, command
from ingo_bot.commands.transfer import adopt
from ingo_bot.config import ALL
from ingo_bot.errors import Refusal
from ingo_bot.platform import Ability, AutoModRule
from ingo_bot.views.parts import shorten
from ingo_lexicon.errors import IngoError
from ingo_lexicon.matching import check_term
from ingo_lexicon.terms import Mode, Term


@command("automod sync", Parameter("terms", choices=("all", "own", "none")), access="admin")
async def sync(call: Call, terms: str = "all") -> Reply:
    community, config = call.community, call.community.config
    others = sum(not rule.ours for rule in await _rules(call))
    # AutoMod blocks in every channel, so a category that is off in any stays out of it.
    places = [(rule.channel,) for rule in config.rules] or [(ALL,)]

    def choose() -> tuple[int, list[str]]:
        in_force = community.filter.terms
        own = list(community.own.values())
        wanted = {"all": [*own, *sorted(in_force, key=lambda term: -term.severity)], "own": own, "none": []}
        always = [term for term in dict.fromkeys(wanted[terms]) if term.mode is Mode.ALWAYS]
        off = {
            c for c in {term.category for term in always} if any(config.action(c, place) == "off" for place in places)
        }
        return len(always), keywords([term for term in always if term.category not in off], in_force)

    candidates, patterns = await asyncio.to_thread(choose)
    rules = arrange(patterns, others)
    if patterns and not rules:
        raise Refusal("automod_full")
    await community.platform.set_automod_rules(community.id, rules)
    copied = sum(len(rule.keywords) for rule in rules)
    await call.write(lambda records: records.audit.add(call.user, "automod_sync", f"×{copied}"))
    if terms == "none":
        return call.done("automod.cleared")
    return call.done("automod.synced", count=copied, unsafe=candidates - len(patterns), no_room=len(patterns) - copied)


@command("automod import")
async def import_rules(call: Call) -> Reply:
    theirs = [rule for rule in await _rules(call) if not rule.ours]
    found = [Term(word, mode=Mode.ALLOW) for rule in theirs for word in rule.allowed]
    found += [Term(word) for rule in theirs for word in rule.keywords]

    def sort_out() -> tuple[list[Term], list[Term]]:
        usable = set(filter(_is_usable, found))
        # What ingo already lists keeps its category and mode.
        news = [term for term in found if term in usable and not call.community.entry(term.text)]
        return news, [term for term in found if term not in usable]

    news, unusable = await asyncio.to_thread(sort_out)
    reply = await adopt(call, news, "automod_import")
    if not unusable:
        return reply
    skipped = call.say(
        "automod.skipped", count=len(unusable), terms=call.say.join(shorten(t.text, 20) for t in unusable[:20])
    )
    return replace(reply, cards=(*reply.cards, Card(text=skipped, tone="warning")))


async def _rules(call: Call) -> list[AutoModRule]:
    if Ability.AUTOMOD not in call.community.abilities:
        raise Refusal("no_automod")
    return await call.community.platform.automod_rules(call.community.id)


def _is_usable(term: Term) -> bool:
    try:
        check_term(term)
    except IngoError:
        return False
    return True
