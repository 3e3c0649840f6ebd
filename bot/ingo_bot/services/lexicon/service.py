"""Adding, editing, removing, finding and reverting terms."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ingo_bot.backtest import Backtest
from ingo_bot.domain.handle import Handle
from ingo_bot.errors import Refusal
from ingo_bot.services.community import Community
from ingo_bot.services.history import HistoryService, require_collection
from ingo_bot.services.lexicon.trial import Trial, profile, try_out
from ingo_bot.services.overlay import built_in
from ingo_bot.store.records import Records
from ingo_bot.store.terms import Entries, key_of
from ingo_learning.results import WordProfile
from ingo_lexicon.errors import IngoError
from ingo_lexicon.matching import check_term, term_key
from ingo_lexicon.terms import HARMLESS, Mode, Severity, Term, codewords

# All set by hand.
PROFILE_MESSAGES = 50_000
BACKTEST_MESSAGES = 20_000  # few enough to answer within a few seconds
LIGHT_WORK = 1000  # messages and terms that take less time than starting a process


class Changed(NamedTuple):
    change: Handle  # its entry in the log, by which it can be reverted
    terms: Sequence[Term]  # the new entries
    replaced: int = 0  # how many of them took the place of one of the community's own
    backtest: Backtest | None = None


class Question(NamedTuple):
    """A change that was not made, because the moderator should first see what it would flag."""

    terms: Sequence[Term]
    trial: Trial


@dataclass
class LexiconService:
    """A method that takes `confirmed` returns a Question where there is reason to ask, until that is true."""

    community: Community
    user: str
    history: HistoryService

    def find(self, text: str) -> Term:
        if not (listed := self.community.overlay.entry(text)):
            raise Refusal("not_listed", term=text[:100])
        return listed

    def search(self, text: str, category: str | None, mode: str | None) -> list[tuple[Term, bool]]:
        """Each matching entry, and whether it is the community's own. With no criteria, all of its own."""
        own, key_part = self.community.overlay.own, term_key(text).strip("*") or text
        others = {key: term for key, term in built_in().items() if key not in own} if text or category or mode else {}
        return [
            (term, key in own)
            for key, term in (own | others).items()
            if category in (None, term.category)
            and mode in (None, term.mode)
            and (key_part in key or text in term.text.lower() or text in term.gloss.lower())
        ]

    async def profile(self, words: Sequence[str]) -> list[WordProfile]:
        """How each word is used in the collected messages, the most standard first."""
        require_collection(self.community)
        for word in words:
            amended(Term(word), {})
        archive = await self.history.open(self.community, self.user, ", ".join(words), PROFILE_MESSAGES)
        return await self.history.search(profile, archive, words, list(self.community.overlay.own.values()))

    async def add(self, text: str, details: dict[str, str], confirmed: bool) -> Changed | Question:
        listed = self.community.overlay.entry(text)
        entry = amended(listed or Term(text), details)
        if not details.get("mode") and entry.mode in (Mode.ALLOW, Mode.SEED):
            # Adding a built-in term that was switched off brings it back as it was.
            was_context = built_in().get(term_key(text), entry).mode is Mode.CONTEXT
            entry = entry._replace(mode=Mode.CONTEXT if was_context else Mode.ALWAYS)
        if entry == listed:
            raise Refusal("already_listed", term=entry.text)
        return await self.change("add", {key_of(entry): entry}, confirmed, backtest=True)

    async def edit(self, text: str, details: dict[str, str], confirmed: bool) -> Changed | Question:
        listed = self.find(text)
        if (entry := amended(listed, details)) == listed:
            raise Refusal("nothing_to_change")
        return await self.change("edit", {key_of(listed): None, key_of(entry): entry}, confirmed)

    async def remove(self, text: str) -> Changed:
        """Remove an entry. The packs are shared, so a built-in one is switched off by a new entry that allows it."""
        listed = self.find(text)
        packed = built_in().get(key_of(listed))
        if packed and listed.mode is Mode.ALLOW:
            raise Refusal("built_in_allow" if packed.mode is Mode.ALLOW else "already_off", term=listed.text)
        new = [listed._replace(mode=Mode.ALLOW)] if packed and packed.mode is not Mode.ALLOW else []
        entries = {key_of(listed): None} | {key_of(term): term for term in new}
        return Changed(await self.community.change_terms(self.user, "remove", listed.text, entries), new)

    async def add_all(self, terms: Sequence[Term], event: str, confirmed: bool) -> Changed | Question | None:
        """Add many entries as one change: all of them, or none. Returns None if all are listed already."""
        own = self.community.overlay.own
        entries = await asyncio.to_thread(lambda: {key_of(term): term for term in terms})
        if not (new := {key: term for key, term in entries.items() if own.get(key) != term}):
            return None
        return await self.change(event, new, confirmed, detail=f"×{len(new)}")

    async def revert(self, number: int, stamp: str | None = None) -> Handle:
        """Undo the change with this number in the log, unless one of its terms has been changed since."""
        if not (change := await self.community.read(lambda records: records.audit.change(number, stamp))):
            raise Refusal("no_change", number=number)

        def require_unchanged(_: Records) -> None:
            if any(self.community.overlay.own.get(key) != term for key, term in change.after.items()):
                raise Refusal("changed_since", number=number)

        return await self.community.change_terms(self.user, "revert", str(number), change.before, require_unchanged)

    async def change(
        self,
        event: str,
        entries: Entries,
        confirmed: bool,
        *,
        backtest: bool = False,
        detail: str = "",
        also: Callable[[Records], object] | None = None,
    ) -> Changed | Question:
        """Ask if an entry would flag every use of a standard word or, with `backtest`, any collected message."""
        terms = [term for term in entries.values() if term]
        detail = detail or terms[0].text
        if harmless := next((term for term in codewords(terms) if term.category == HARMLESS), None):
            raise Refusal("harmless_flags", term=harmless.text)
        trial = Trial() if confirmed else await self._try_out(terms, detail, backtest)
        if trial.standard or (trial.backtest and trial.backtest.flagged):
            return Question(terms, trial)
        replaced = len(self.community.overlay.own.keys() & entries.keys())
        change = await self.community.change_terms(self.user, event, detail, entries, also)
        return Changed(change, terms, replaced, trial.backtest)

    async def _try_out(self, terms: list[Term], query: str, backtest: bool) -> Trial:
        overlay = self.community.overlay

        def newly_always() -> list[Term]:
            listed = {term.text for term in (built_in() | overlay.own).values() if term.mode is Mode.ALWAYS}
            return [t for t in terms if t.mode is Mode.ALWAYS and not t.is_regex and t.text not in listed]

        words, tested = await asyncio.to_thread(newly_always), next(iter(codewords(terms)), None) if backtest else None
        if not (words or tested):
            return Trial()
        archive = await self.history.open(self.community, self.user, query, BACKTEST_MESSAGES)
        if not archive.size:
            return Trial(backtest=Backtest(0, 0) if tested else None)
        model = await self.community.read(lambda r: r.runs.model(r.runs.live()) if overlay.model else None)
        # Much work in a thread would starve the one that stores cases.
        light = archive.size + len(words) + len(overlay.own) <= LIGHT_WORK
        run = asyncio.to_thread if light else self.history.search
        return await run(try_out, archive, words, tested, list(overlay.own.values()), model)


def amended(term: Term, details: dict[str, str]) -> Term:
    """A valid entry, with the category, mode, severity and gloss that `details` gives, or else the term's own."""
    entry = Term(
        term.text,
        details.get("category", term.category),
        Mode(details.get("mode", term.mode)),
        Severity[details.get("severity", term.severity.name).upper()],
        details.get("gloss", term.gloss),
    )
    try:
        check_term(entry)
    except IngoError as error:
        raise Refusal("bad_term", reason=error) from None
    return entry
