"""Find a lexicon's terms in folded text."""

import re
from collections.abc import Iterable
from operator import itemgetter

from ingo_lexicon.errors import IngoError, say
from ingo_lexicon.matching.entries import Entry, Hit
from ingo_lexicon.matching.japanese import SKELETON, JapaneseMatcher
from ingo_lexicon.matching.latin import LatinMatcher
from ingo_lexicon.terms import Mode, Term
from ingo_lexicon.text.characters import HIRAGANA
from ingo_lexicon.text.folding import Folded
from ingo_lexicon.text.rewriting import Replace, rewrite

__all__ = ["LONGEST_TERM", "Hit", "Matcher", "check_term", "term_key"]

LONGEST_TERM = 260  # Discord's limit for an AutoMod pattern
_MASKED_LINK = Replace(re.compile(r"\[([^][]{1,40})\]\(<?https?://[^\s()]{1,500}\)"), itemgetter(1))


class Matcher:
    """An immutable matcher for `terms`, layered on a shared `base` whose `hidden` and redefined entries are ignored."""

    def __init__(self, terms: Iterable[Term], base: "Matcher | None" = None, hidden: Iterable[Term] = ()) -> None:
        entries = {}
        for term in terms:
            if term.mode is not Mode.SEED:
                entry = _checked(term)
                entries[_key(entry)] = entry
        self._terms = {key: entry.term for key, entry in entries.items()}
        self._base = base
        self._overridden = {*hidden, *filter(None, map(base._listed, entries))} if base else set()
        patterns = [e.term for e in entries.values() if e.term.is_regex]
        latin = [e for e in entries.values() if not e.term.is_regex and e.text.isascii()]
        others = [e for e in entries.values() if not e.term.is_regex and not e.text.isascii()]
        self._patterns = None
        if patterns:
            from ingo_lexicon.matching.patterns import (
                PatternMatcher,
            )  # the packs have none, so most runs never load RE2

            self._patterns = PatternMatcher(patterns)
        self._latin = LatinMatcher(latin) if latin else None
        self._japanese = JapaneseMatcher(others) if others else None

    @property
    def terms(self) -> list[Term]:
        inherited = self._base.terms if self._base else []
        return [term for term in inherited if term not in self._overridden] + list(self._terms.values())

    def find(self, folded: Folded) -> list[Hit]:
        """The hits in order, without those that lie inside an allowed phrase."""
        return self.match(folded)[0]

    def match(self, folded: Folded) -> tuple[list[Hit], list[Hit]]:
        """Return the hits as `find` does, and the allowed phrases that were found."""
        hits = self._find_all(folded)
        if "](" in folded.text:  # a word may run through a masked link; a term may also stand in its address
            shown = Folded(*rewrite(folded.text, [_MASKED_LINK]))
            hits += [Hit(term, *shown.span(start, end)) for term, start, end in self._find_all(shown)]
        if not hits:
            return hits, []
        # An allowed phrase sorts before all that it covers.
        hits.sort(key=lambda h: (h.start, -h.end, h.term.mode is not Mode.ALLOW))
        kept, allowed, allowed_until, marked_until = [], [], 0, dict[str, int]()
        for hit in hits:
            term, _, end = hit
            if term.mode is Mode.ALLOW:
                allowed.append(hit)
                allowed_until = max(allowed_until, end)
            elif end > allowed_until and end > marked_until.get(term.text, 0):
                kept.append(hit)
                marked_until[term.text] = end
        return kept, allowed

    def _listed(self, key: str) -> Term | None:
        return self._terms.get(key) or (self._base._listed(key) if self._base else None)

    def _find_all(self, folded: Folded) -> list[Hit]:
        text = folded.text
        hits = self._latin.find(text) if self._latin else []
        if self._japanese and not text.isascii():
            hits += self._japanese.find(folded)
        if self._patterns:
            hits += self._patterns.find(text)
        if self._base:
            hits += [hit for hit in self._base._find_all(folded) if hit.term not in self._overridden]
        return hits


def term_key(text: str) -> str:
    """The key by which two spellings count as one term: Weed and ｗｅｅｄ, シャブ and しゃぶ."""
    return _key(Entry.of(Term(text)))


def check_term(term: Term) -> None:
    """Raise IngoError if the entry could never match, or would match everything."""
    _checked(term)


def _key(entry: Entry) -> str:
    if entry.term.is_regex:
        return entry.term.text
    return "*" * entry.open_start + entry.text.translate(HIRAGANA) + "*" * entry.open_end


def _checked(term: Term) -> Entry:
    if len(term.text) > LONGEST_TERM:
        raise IngoError(say("term.too_long", start=term.text[:20], limit=LONGEST_TERM))
    entry = Entry.of(term)
    if term.is_regex:
        from ingo_lexicon.matching.patterns import compile_pattern

        if compile_pattern(term).search(""):
            raise IngoError(say("term.matches_all", term=term.text))
    elif not entry.text.translate(SKELETON):
        raise IngoError(say("term.no_letter", term=term.text))
    return entry
