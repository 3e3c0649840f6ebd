"""N-gram features: `ngrams` lists a passage's for training, and automata add up their weights when judging."""

import re
import struct
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from math import sqrt
from operator import itemgetter

from daachorse import CharwiseDoubleArrayAhoCorasick

from ingo_lexicon.languages import LANGUAGES
from ingo_lexicon.memo import Memo

_CHARACTER_SIZES, _SUBWORD_SIZES = (1, 2, 3, 4), (3, 4, 5)
_WORD_PAIRS = re.compile(r"(?=( [a-z]+ [a-z]+ ))")
_WORD = re.compile("[a-z]+")
_LETTERS_ONLY = bytes(c if c < 128 and chr(c).isalpha() else 32 for c in range(256))
_INDEX = itemgetter(2)

_LANE_BITS, _LANE_ZERO, _UNITS = 32, 1 << 31, 1000  # a head's weight is kept in thousandths

Ngram = tuple[int, int, int]  # a span of the `ngram_text`, and its packed weights


def ngram_text(passage: str, language: str) -> str:
    """The passage as n-grams are cut from it: with a space at each end and, for word n-grams, letters only."""
    return letters(passage).decode() if LANGUAGES[language].ngrams == "words" else f" {passage} "


def letters(passage: str) -> bytes:
    """The passage with a space at each end, and one in place of each character that is not an ASCII letter."""
    return f" {passage} ".encode("ascii", "replace").translate(_LETTERS_ONLY)


def ngrams(passage: str, language: str) -> list[str]:
    """A passage's features: runs of one to four characters, or else pairs of words, words and parts of words."""
    text = ngram_text(passage, language)
    if LANGUAGES[language].ngrams == "characters":
        return list(_runs(text, _CHARACTER_SIZES))
    words = {f" {word} " for word in text.split()}
    return [*set(_WORD_PAIRS.findall(text)), *(part for word in words for part in {word, *_runs(word, _SUBWORD_SIZES)})]


def length_scale(length: int, language: str) -> float:
    """The value of each n-gram in a passage of this length: 1 in a typical message, and less in a longer one."""
    return 1 / sqrt(0.5 + 0.5 * length / LANGUAGES[language].typical_length)


class NgramWeights:
    """The weights of several linear models, or heads, over the same n-grams.

    An n-gram's weights are packed side by side in one integer, so one search and one exact sum serve all the heads.
    """

    def __init__(self, heads: Sequence[Mapping[str, float]], language: str) -> None:
        packed: dict[str, int] = {}
        for lane, weights in enumerate(heads):
            for name, weight in weights.items():
                packed[name] = packed.get(name, 0) + (round(weight * _UNITS) << lane * _LANE_BITS)
        self._language, self._lanes = language, struct.Struct(f"<{len(heads)}I")
        self._zero = sum(_LANE_ZERO << lane * _LANE_BITS for lane in range(len(heads)))
        self._search = _WordSearch(packed) if LANGUAGES[language].ngrams == "words" else _Search(packed)

    def totals(self, passage: str) -> list[float]:
        """Each head's sum over a passage's n-grams, scaled for its length."""
        total = self._search.total(ngram_text(passage, self._language))
        return self._unpack(total, length_scale(len(passage), self._language))

    def by_character(self, passage: str, head: int) -> list[float]:
        """One head's weight on each character of a passage. An n-gram's weight is shared among its letters."""
        text, scale = ngram_text(passage, self._language), length_scale(len(passage), self._language)
        changes = [0.0] * (len(text) + 1)
        for start, end, weights in self._search.find(text):
            share = self._unpack(weights, scale)[head] / (end - start - text.count(" ", start, end) or 1)
            changes[start] += share
            changes[end] -= share
        return list(accumulate(changes))[1:]

    def _unpack(self, packed: int, scale: float) -> list[float]:
        lanes = self._lanes.unpack((packed + self._zero).to_bytes(self._lanes.size, "little"))
        scale /= _UNITS
        return [(lane - _LANE_ZERO) * scale for lane in lanes]


class _Search:
    """Finds n-grams, and counts each once."""

    def __init__(self, weights: Mapping[str, int]) -> None:
        self._weight = list(weights.values()).__getitem__
        automaton = CharwiseDoubleArrayAhoCorasick(list(weights), use_prefilter=False) if weights else None
        self._find = automaton.find_overlapping if automaton else lambda _: []

    def total(self, text: str) -> int:
        return sum(map(self._weight, set(map(_INDEX, self._find(text)))))

    def find(self, text: str) -> list[Ngram]:
        return [(start, end, self._weight(index)) for start, end, index in self._find(text)]


class _WordSearch:
    """The same for word n-grams. A part counts once in each different word, so a word's total can be cached."""

    def __init__(self, weights: Mapping[str, int]) -> None:
        self._pairs = _Search({name: weight for name, weight in weights.items() if " " in name[1:-1]})
        parts = _Search({name: weight for name, weight in weights.items() if " " not in name[1:-1]})
        self._word = Memo[str, int](lambda word: parts.total(f" {word} "), len(weights) + 1000).__getitem__

    def total(self, text: str) -> int:
        return sum(map(self._word, set(text.split()))) + self._pairs.total(text)

    def find(self, text: str) -> list[Ngram]:
        return self._pairs.find(text) + [(*word.span(), self._word(word[0])) for word in _WORD.finditer(text)]


def _runs(text: str, sizes: Iterable[int]) -> set[str]:
    return {text[at : at + size] for size in sizes for at in range(len(text) - size + 1)}
