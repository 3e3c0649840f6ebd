"""Weighted pieces of text, which automata find. The harm score is their sum."""

from array import array
from collections.abc import Mapping
from math import fsum
from operator import itemgetter

from daachorse import CharwiseDoubleArrayAhoCorasick

from ingo_lexicon.memo import Memo

_LETTERS_ONLY = bytes(c if c < 128 and chr(c).isalpha() else 32 for c in range(256))
_INDEX = itemgetter(2)

Piece = tuple[int, int, str, float]  # its span in the haystack, its text and its weight


def haystack(passage: str, language: str) -> str:
    """The text that pieces are cut from. In English, spaces stand for all that is not a letter."""
    return letters(passage).decode() if language == "en" else f" {passage} "


def letters(passage: str) -> bytes:
    return f" {passage} ".encode("ascii", "replace").translate(_LETTERS_ONLY)


class Pieces:
    """Each counts once, however often it occurs."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._pieces, self._weight = list(weights), array("d", weights.values()).__getitem__
        automaton = CharwiseDoubleArrayAhoCorasick(self._pieces, use_prefilter=False) if weights else None
        self._find = automaton.find_overlapping if automaton else lambda _: []

    def total(self, text: str) -> float:
        return sum(map(self._weight, set(map(_INDEX, self._find(text)))))

    def find(self, text: str) -> list[Piece]:
        pieces, weight = self._pieces, self._weight
        return [(start, end, pieces[index], weight(index)) for start, end, index in self._find(text)]


class WordPieces:
    """The same for English, where a piece counts once in each different word. A word is then added up only once."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._pairs = Pieces({piece: weight for piece, weight in weights.items() if " " in piece[1:-1]})
        self._parts = parts = Pieces({piece: weight for piece, weight in weights.items() if " " not in piece[1:-1]})
        self._weigh = Memo[str, float](lambda word: parts.total(f" {word} "), 3 * len(weights) + 1000).__getitem__
        self._heaviest = Memo(self._heaviest_part, len(weights))

    def total(self, text: str) -> float:
        # A set's order differs between processes, and so would a plain sum's last digits.
        return fsum(map(self._weigh, set(text.split()))) + self._pairs.total(text)

    def find(self, text: str) -> list[Piece]:
        """The pairs, and each word with its whole weight under the name of its heaviest part."""
        found, start = self._pairs.find(text), 0
        for word in text.split(" "):
            if word and (heaviest := self._heaviest[word]):
                found.append((start, start + len(word), heaviest, self._weigh(word)))
            start += len(word) + 1
        return found

    def _heaviest_part(self, word: str) -> str:
        parts = self._parts.find(f" {word} ")
        return max(parts, key=itemgetter(3))[2] if parts else ""


def compile_pieces(weights: Mapping[str, float], language: str) -> Pieces | WordPieces:
    return WordPieces(weights) if language == "en" else Pieces(weights)
