"""Copying terms to and from Discord's AutoMod, which matches text and cannot read context."""

import asyncio
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ingo_bot.domain.config import ALL
from ingo_bot.errors import Refusal
from ingo_bot.platform import Ability, AutoModRule
from ingo_bot.services.community import Community
from ingo_bot.services.overlay import built_in
from ingo_bot.store.records import Records
from ingo_lexicon.categories import category_named
from ingo_lexicon.errors import IngoError
from ingo_lexicon.matching import check_term
from ingo_lexicon.terms import Mode, Term

RULES, KEYWORDS, KEYWORD_CHARACTERS = 6, 1000, 60  # Discord's limits: for a server, a rule and a keyword

_SPACED = re.compile(r"\*?[a-z0-9][a-z0-9 '.-]{2,}[a-z0-9]\*?")
_KANJI = re.compile("[㐀-鿿]")
# Japanese has no spaces, so its keywords match anywhere, and short ones turn up inside and across other words.
_SHORTEST_KANJI, _SHORTEST_MIXED, _SHORTEST_KANA = 3, 4, 6


class Synced(NamedTuple):
    copied: int
    unsafe: int  # switched off, or not safe as a plain pattern
    no_room: int


class Imported(NamedTuple):
    terms: list[Term]  # those that ingo does not list yet
    unusable: list[str]  # entries that it cannot match
    disabled: list[str]  # the names of rules that are switched off, and were left out


@dataclass
class AutoModService:
    community: Community
    user: str

    async def sync(self, which: str) -> Synced:
        """Make ingo's rules hold `all` of the terms that are safe to block, the community's `own`, or `none`."""
        community = self.community
        existing = await self._rules()
        others, typed = sum(not rule.ours for rule in existing), await self._typed_in(existing)
        candidates, chosen = await asyncio.to_thread(self._choose, which)
        patterns = [*typed, *chosen]
        starts = range(0, len(patterns), KEYWORDS)[: max(0, RULES - others)]
        rules = [AutoModRule(f"ingo {n}", tuple(patterns[at : at + KEYWORDS])) for n, at in enumerate(starts, 1)]
        if patterns and not rules:
            raise Refusal("automod_full")
        await community.platform.set_automod_rules(community.id, rules)
        copied = sum(len(rule.keywords) for rule in rules)
        await community.log(self.user, "automod_sync", f"×{copied}")
        return Synced(copied - len(typed), candidates - len(chosen), len(patterns) - copied)

    async def read(self) -> Imported:
        """What moderators have put into AutoMod: their own rules, and their additions to ingo's."""
        rules = await self._rules()
        enabled = [rule for rule in rules if rule.enabled]
        found = [Term(word, mode=Mode.ALLOW) for rule in enabled for word in rule.allowed]
        found += [Term(word) for rule in enabled if not rule.ours for word in rule.keywords]
        found += map(Term, await self._typed_in(enabled))
        found += [Term(f"/{pattern}/") for rule in enabled for pattern in rule.patterns]

        def sort_out() -> Imported:
            usable = set(filter(_is_usable, found))
            new = [term for term in found if term in usable and not self.community.overlay.entry(term.text)]
            disabled = [rule.name for rule in rules if not rule.enabled]
            return Imported(new, [term.text for term in found if term not in usable], disabled)

        return await asyncio.to_thread(sort_out)

    async def _rules(self) -> list[AutoModRule]:
        if Ability.AUTOMOD not in self.community.abilities:
            raise Refusal("no_automod")
        return await self.community.platform.automod_rules(self.community.id)

    async def _typed_in(self, rules: Sequence[AutoModRule]) -> list[str]:
        """The keywords in ingo's rules that no term has ever given, and so a moderator added in Discord."""

        def query(records: Records) -> list[str]:
            ever = {*built_in().values(), *self.community.overlay.own.values(), *records.audit.former_terms()}
            synced = set(map(_pattern, ever))
            return [word for rule in rules if rule.ours for word in rule.keywords if word not in synced]

        return await self.community.read(query)

    def _choose(self, which: str) -> tuple[int, list[str]]:
        """How many `always` terms there are, and the patterns of those that may be blocked."""
        config, overlay = self.community.config, self.community.overlay
        in_force, own = overlay.filter.terms, list(overlay.own.values())
        wanted = {"all": [*own, *sorted(in_force, key=lambda term: -term.severity)], "own": own, "none": []}[which]
        always = [term for term in dict.fromkeys(wanted) if term.mode is Mode.ALWAYS]
        places = {ALL, *(rule.channel for rule in config.rules)}

        def may_block(term: Term) -> bool:
            """AutoMod blocks in every channel, so what passes in any stays out of it."""
            category = config.governing(term.category, lambda: overlay.is_own(term.text))
            passes = any(config.passes(category, term.severity, [place]) for place in places)
            return category_named(term.category).automod and not passes

        return len(always), keywords(list(filter(may_block, always)), in_force)


def keywords(terms: Sequence[Term], allowed: Iterable[Term]) -> list[str]:
    """The AutoMod patterns for those of `terms` that are safe, in order."""
    # A term that needs an exception would need it in AutoMod too, which takes only a hundred.
    exceptions = "\n".join(term.text.lower() for term in allowed if term.mode is Mode.ALLOW)
    patterns = (_pattern(term) for term in terms if term.mode is Mode.ALWAYS and not term.is_regex)
    return list(
        dict.fromkeys(p for p in patterns if 0 < len(p) <= KEYWORD_CHARACTERS and p.strip("*") not in exceptions)
    )


def _is_usable(term: Term) -> bool:
    try:
        check_term(term)
    except IngoError:
        return False
    return True


def _pattern(term: Term) -> str:
    text = term.text.lower()
    if text.isascii():
        return text if _SPACED.fullmatch(text) else ""
    word = text.strip("*")
    kanji = len(_KANJI.findall(word))
    shortest = _SHORTEST_KANJI if kanji == len(word) else _SHORTEST_MIXED if kanji else _SHORTEST_KANA
    return f"*{word}*" if len(word) >= shortest else ""
