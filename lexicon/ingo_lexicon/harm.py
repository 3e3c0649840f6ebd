"""The learned harm score: a linear model over pieces of text, which automata find."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import exp, sqrt
from operator import itemgetter

from daachorse import CharwiseDoubleArrayAhoCorasick

from ingo_lexicon.entries import Hit
from ingo_lexicon.memo import Memo
from ingo_lexicon.polarity import PolarityTable
from ingo_lexicon.terms import ABUSE_CATEGORIES
from ingo_lexicon.tokens import is_japanese

PASSAGE = 240
_PASSAGE = re.compile(rf".{{1,{PASSAGE}}}\Z|.{{80,{PASSAGE}}}[\n.!?。]|.{{80,{PASSAGE}}}\s|.{{{PASSAGE}}}", re.DOTALL)
_LETTERS_ONLY = bytes(c if c < 128 and chr(c).isalpha() else 32 for c in range(256))
_TYPICAL_LENGTH = {"en": 60, "ja": 25}
# Polite Japanese fills friendly chats, where abuse is rare. The training rows cannot show that: few of them are polite.
_POLITE = re.compile("[でま](?:す|した|しょう)|ません|ください")
_POLITE_PRIOR, _PLAIN_PRIOR = -0.3, 0.4  # log-odds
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
    return 1 / sqrt(0.5 + 0.5 * len(passage) / _TYPICAL_LENGTH[language])


def kinds(hits: Iterable[Hit]) -> set[str]:
    """What the lexicon says of a passage, so that a term too rare to have a weight counts like others of its kind."""
    return {f"{t.category} {t.mode} {t.severity}" for t, _, _ in hits if t.category in ABUSE_CATEGORIES}


def probability(log_odds: float) -> float:
    return 1 / (1 + exp(-max(log_odds, -30)))


class Pieces:
    """Weighted pieces of text. Each counts once, however often it occurs."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._pieces, self._weights = list(weights), list(weights.values())
        self._find = CharwiseDoubleArrayAhoCorasick(self._pieces).find_overlapping if weights else lambda _: []

    def total(self, text: str) -> float:
        return sum(map(self._weights.__getitem__, set(map(_INDEX, self._find(text)))))

    def find(self, text: str) -> Iterator[tuple[int, int, str, float]]:
        for start, end, index in self._find(text):
            yield start, end, self._pieces[index], self._weights[index]


class WordPieces:
    """The same for English, where a piece counts once in each different word. A word is then added up only once."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._pairs = Pieces({piece: weight for piece, weight in weights.items() if " " in piece[1:-1]})
        self._parts = parts = Pieces({piece: weight for piece, weight in weights.items() if " " not in piece[1:-1]})
        self._weigh = Memo[str, float](lambda word: parts.total(f" {word} "), 3 * len(weights) + 1000).__getitem__

    def total(self, text: str) -> float:
        return sum(map(self._weigh, set(text.split())), self._pairs.total(text))

    def find(self, text: str) -> Iterator[tuple[int, int, str, float]]:
        yield from self._pairs.find(text)
        for word in re.finditer("[a-z]+", text):
            heaviest = max(self._parts.find(f" {word[0]} "), key=itemgetter(3), default=None)
            if heaviest:
                yield word.start() - 1, word.end() + 1, heaviest[2], self._weigh(word[0])


def compile_pieces(weights: Mapping[str, float], language: str) -> Pieces | WordPieces:
    return WordPieces(weights) if language == "en" else Pieces(weights)


@dataclass(frozen=True)
class HarmModel:
    """Log-odds are the bias, plus the pieces, plus the kinds of term, plus polarity."""

    language: str
    weights: dict[str, float]
    kinds: dict[str, float]
    bias: float
    polarity_weight: float
    polarity: PolarityTable
    categories: dict[str, str]  # of the pieces that point to other harm than insult

    @cached_property
    def pieces(self) -> Pieces | WordPieces:
        return compile_pieces(self.weights, self.language)

    def odds(self, passage: str, hits: Iterable[Hit], corrections: Pieces | WordPieces | None = None) -> float:
        """The log-odds before polarity."""
        text = haystack(passage, self.language)
        total = self.pieces.total(text) + corrections.total(text) if corrections else self.pieces.total(text)
        listed = sum(self.kinds.get(kind, 0) for kind in kinds(hits)) if hits else 0
        register = (_POLITE_PRIOR if _POLITE.search(passage) else _PLAIN_PRIOR) if self.language == "ja" else 0
        return self.bias + register + scale(passage, self.language) * total + listed
