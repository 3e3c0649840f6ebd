"""Find a lexicon's terms in folded text."""

from collections.abc import Iterable

from ingo_lexicon.characters import HIRAGANA
from ingo_lexicon.entries import Entry, Hit
from ingo_lexicon.errors import IngoError
from ingo_lexicon.folding import Folded
from ingo_lexicon.japanese import SKELETON, JapaneseMatcher
from ingo_lexicon.latin import LatinMatcher
from ingo_lexicon.terms import Mode, Term

__all__ = ["LONGEST_TERM", "Hit", "Matcher", "check_term", "term_key"]

LONGEST_TERM = 260  # Discord's limit for an AutoMod pattern


class Matcher:
    """Immutable. `base` is shared, not copied, less its `hidden` entries and those with the same key as one here."""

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
            from ingo_lexicon.patterns import PatternMatcher  # the packs have none, so most runs never load RE2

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
        """What `find` gives, and the allowed phrases."""
        hits = self._find_all(folded)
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
    """Entries with one key are the same term: Weed and ｗｅｅｄ, シャブ and しゃぶ."""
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
        raise IngoError(
            f"the term {term.text[:20]!r}… is longer than {LONGEST_TERM} characters",
            japanese=f"「{term.text[:20]}…」は {LONGEST_TERM} 文字を超えています",
        )
    entry = Entry.of(term)
    if term.is_regex:
        from ingo_lexicon.patterns import compile_pattern

        if compile_pattern(term).search(""):
            raise IngoError(
                f"the pattern {term.text} matches every message", japanese=f"{term.text} はすべての投稿に一致します"
            )
    elif not entry.text.translate(SKELETON):
        raise IngoError(
            f"the term {term.text!r} has no letter, digit or emoji; write punctuation as a /pattern/",
            japanese=f"「{term.text}」には文字・数字・絵文字がありません。記号だけの語は /正規表現/ で書いてください",
        )
    return entry
