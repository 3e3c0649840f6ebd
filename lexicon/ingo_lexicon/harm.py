"""The learned harm score: a linear model over pieces of text, summed in one pass of an automaton."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import exp
from operator import itemgetter

from daachorse import CharwiseDoubleArrayAhoCorasick

from ingo_lexicon.entries import Hit
from ingo_lexicon.polarity import PolarityTable
from ingo_lexicon.terms import ABUSE_CATEGORIES
from ingo_lexicon.tokens import is_japanese

PASSAGE = 240
_PASSAGE = re.compile(rf".{{1,{PASSAGE}}}\Z|.{{80,{PASSAGE}}}[\n.!?。]|.{{80,{PASSAGE}}}\s|.{{{PASSAGE}}}", re.DOTALL)
_LETTERS_ONLY = bytes(c if c < 128 and chr(c).isalpha() else 32 for c in range(256))
_TYPICAL_LENGTH = {"en": 60, "ja": 25}
_INDEX = itemgetter(2)


def passages(folded: str) -> Iterable[tuple[int, int]]:
    """A long message is judged in parts, so that padding neither hides abuse nor adds up to it."""
    return [(0, len(folded))] if len(folded) <= PASSAGE else [match.span() for match in _PASSAGE.finditer(folded)]


def language_of(passage: str) -> str:
    return "ja" if is_japanese(passage) else "en"


def haystack(passage: str, language: str) -> str:
    """The text that pieces are cut from. In English, spaces stand for all that is not a letter."""
    if language == "en":
        passage = passage.encode("ascii", "replace").translate(_LETTERS_ONLY).decode()
    return f" {passage} "


def scale(passage: str, language: str) -> float:
    """Each piece counts for less in a longer passage."""
    return float((0.5 + 0.5 * len(passage) / _TYPICAL_LENGTH[language]) ** -0.5)


def kinds(hits: Iterable[Hit], start: int, end: int) -> set[str]:
    """What the lexicon says of a passage, so that a term too rare to have a weight counts like others of its kind."""
    return {
        f"{hit.term.category} {hit.term.mode} {hit.term.severity}"
        for hit in hits
        if start <= hit.start < end and hit.term.category in ABUSE_CATEGORIES
    }


def probability(log_odds: float) -> float:
    return 1 / (1 + exp(-max(log_odds, -30)))


class Pieces:
    """Weighted pieces of text. Each counts once, however often it occurs."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._pieces, self._weights = list(weights), list(weights.values())
        self._automaton = CharwiseDoubleArrayAhoCorasick(self._pieces)

    def total(self, text: str) -> float:
        return sum(map(self._weights.__getitem__, set(map(_INDEX, self._automaton.find_overlapping(text)))))

    def find(self, text: str) -> Iterator[tuple[int, int, str, float]]:
        for start, end, index in self._automaton.find_overlapping(text):
            yield start, end, self._pieces[index], self._weights[index]


@dataclass(frozen=True)
class HarmModel:
    """One language's. Log-odds are the bias, plus the pieces, plus the kinds of term, plus polarity."""

    weights: dict[str, float]
    kinds: dict[str, float]
    bias: float
    polarity_weight: float
    polarity: PolarityTable
    categories: dict[str, str]  # of the pieces that point to other harm than insult

    @cached_property
    def pieces(self) -> Pieces:
        return Pieces(self.weights)

    def odds(self, passage: str, language: str, kinds: Iterable[str], corrections: Pieces | None = None) -> float:
        """The log-odds before polarity."""
        text = haystack(passage, language)
        total = self.pieces.total(text) + (corrections.total(text) if corrections else 0)
        return self.bias + scale(passage, language) * total + sum(filter(None, map(self.kinds.get, kinds)))
