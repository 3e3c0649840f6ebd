"""The features of one occurrence of a term, for both judging and training."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from ingo_lexicon.languages import FUNCTION_WORDS, language_of
from ingo_lexicon.matching.entries import Hit
from ingo_lexicon.terms import Term
from ingo_lexicon.text.folding import Folded, fold
from ingo_lexicon.text.rewriting import Span
from ingo_lexicon.text.tokens import is_japanese

# The role that a word plays for an occurrence.
PRIOR = "prior"
TERM = "term"
FORM = "form"  # the term as it was typed, which shows an order: 殺せ
ENDING = "ending"
BEFORE, AFTER = "-1", "+1"
SECOND_BEFORE, SECOND_AFTER = "-2", "+2"
TWO_BEFORE, TWO_AFTER, AROUND = "-2-1", "+1+2", "-1+1"
NEARBY = "nearby"
CODEWORD = "codeword"  # another term nearby, by its category and mode
OF_THE_TERM = frozenset((PRIOR, TERM, FORM, ENDING))  # the roles that are not a neighbour's

UNSEEN = "?"  # in place of a term that the dictionary has not met
EDGE = "|"  # in place of a word past the end of the message

_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*|'s\b|\d+|\S")
_GRAMMAR = re.compile(r"[ぁ-ん]{1,2}|[!-#%-/:-@[-`{-~、。「」・]|[為居有成]る|無い|此[のれ]|其[のれ]|'s|im")
_REACH = 240  # characters each way
_JAPANESE_REACH = 60
_SHORT_MESSAGE = 8  # words; each counts for less in a longer one
_START = attrgetter("start")
_SLOTS = (PRIOR, ENDING, SECOND_BEFORE, BEFORE, AFTER, SECOND_AFTER, TWO_BEFORE, AROUND, TWO_AFTER)


class Features(NamedTuple):
    """Parallel lists: each feature is a word in a role, with a value by which its weight is multiplied."""

    roles: list[str]
    words: list[str]
    shares: list[float]


class Occurrence(NamedTuple):
    """A term in a message, with the words before and after it."""

    name: str
    form: str
    japanese: bool
    before: list[str]
    after: list[str]
    codewords: dict[str, str]  # the kinds of the other terms nearby, each with one such term

    def features(self, seen: bool = True) -> Features:
        """The sense model's input. `seen` adds the features of this very term, for one that has weights of its own."""
        far_left, left = [EDGE, EDGE, *self.before[-2:]][-2:]
        right, far_right = [*self.after[:2], EDGE, EDGE][:2]
        language = "ja" if self.japanese else "en"
        roles = [*_SLOTS, TERM]
        words = [language, self.form[-1] if self.japanese else "", far_left, left, right, far_right]
        words += f"{far_left} {left}", f"{left} {right}", f"{right} {far_right}", self.name if seen else UNSEEN
        if seen:
            roles += FORM, role_for(self.name, BEFORE), role_for(self.name, AFTER)
            words += self.form, left, right
        roles += [CODEWORD] * len(self.codewords)
        words += self.codewords
        nearby = dict.fromkeys(self.before + self.after)
        nearby.pop(self.name, None)
        shares = [1.0] * len(words) + [nearby_value(len(nearby))] * len(nearby)
        return Features(roles + [NEARBY] * len(nearby), [*words, *nearby], shares)


def role_for(name: str, role: str) -> str:
    """A role whose weights hold for this term alone: "cream" after "ice"."""
    return f"{role} {name}"


def is_content_word(word: str) -> bool:
    """Whether a word is neither a function word nor punctuation, and so worth showing as a clue."""
    return word not in FUNCTION_WORDS and not _GRAMMAR.fullmatch(word)


def nearby_value(words: int) -> float:
    """The value of each nearby word, when there are this many."""
    return float((_SHORT_MESSAGE / words) ** 0.5) if words > _SHORT_MESSAGE else 1.0


@lru_cache(maxsize=10_000)
def name_of(term: Term) -> str:
    return fold(term.text).text


def read_occurrence(folded: Folded, hit: Hit, hits: Sequence[Hit], within: Span | None = None) -> Occurrence:
    """Collect the words and other terms around `hit`, or only those `within` a span.

    `hits` are all those of the message, in order. Links and faces are left out, unless the hit is inside one.
    """
    if folded.prose.text[hit.start] != " ":
        folded = folded.prose
    start, end = within or (0, len(folded.text))
    nearest = folded.text[max(hit.start - _JAPANESE_REACH, start) : min(hit.end + _JAPANESE_REACH, end)]
    japanese = language_of(nearest) == "ja" or is_japanese(hit.term.text)
    reach = _JAPANESE_REACH if japanese else _REACH
    first, last = max(hit.start - reach, start), min(hit.end + reach, end)
    before, after = words_in(folded, first, hit.start, japanese), words_in(folded, hit.end, last, japanese)
    codewords: dict[str, str] = {}
    if len(hits) > 1:
        others = hits[bisect_left(hits, first, key=_START) : bisect_left(hits, last, key=_START)]
        for term in {other.term: 0 for other in others if other.end <= hit.start or other.start >= hit.end}:
            if term != hit.term:
                kind = f"{term.category} {term.mode}"
                codewords[f"{kind} again" if kind in codewords else kind] = name_of(term)
    return Occurrence(name_of(hit.term), folded.text[hit.start : hit.end], japanese, before, after, codewords)


def words_in(folded: Folded, start: int, end: int, japanese: bool) -> list[str]:
    """The lemmas in a span; for a compound that the span cuts, the part inside it."""
    text = folded.text
    if not japanese:
        return _WORD.findall(text, start, end)
    return [
        token.lemma
        if start <= token.start and token.end <= end
        else text[max(token.start, start) : min(token.end, end)]
        for token in folded.lazy_tokens.between(start, end, japanese)
    ]


@lru_cache(maxsize=512)
def earlier_words(text: str) -> tuple[str, ...]:
    """The words at the end of an earlier message. It is context for several later ones, so it is read once."""
    japanese = is_japanese(text)
    folded = fold(text[-2 * (_JAPANESE_REACH if japanese else _REACH) :]).prose
    return tuple(words_in(folded, 0, len(folded.text), japanese))
