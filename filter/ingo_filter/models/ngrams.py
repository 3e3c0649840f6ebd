"""N-gram features: `ngrams` lists a passage's for training, and automata add up their weights when judging."""

import re
from array import array
from collections.abc import Iterable, Mapping
from math import fsum, sqrt
from operator import itemgetter

from daachorse import CharwiseDoubleArrayAhoCorasick

from ingo_lexicon.languages import LANGUAGES
from ingo_lexicon.memo import Memo

_CHARACTER_SIZES, _SUBWORD_SIZES = (1, 2, 3, 4), (3, 4, 5)
_WORD_PAIRS = re.compile(r"(?=( [a-z]+ [a-z]+ ))")
_LETTERS_ONLY = bytes(c if c < 128 and chr(c).isalpha() else 32 for c in range(256))
_INDEX = itemgetter(2)

Ngram = tuple[int, int, str, float]  # its span in the `ngram_text`, its text and its weight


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
    """Finds weighted n-grams in an `ngram_text`."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._ngrams, self._weight = list(weights), array("d", weights.values()).__getitem__
        automaton = CharwiseDoubleArrayAhoCorasick(self._ngrams, use_prefilter=False) if weights else None
        self._find = automaton.find_overlapping if automaton else lambda _: []

    def total(self, text: str) -> float:
        """The sum of the weights, counting each n-gram once."""
        return sum(map(self._weight, set(map(_INDEX, self._find(text)))))

    def find(self, text: str) -> list[Ngram]:
        """Every occurrence of every weighted n-gram."""
        names, weight = self._ngrams, self._weight
        return [(start, end, names[index], weight(index)) for start, end, index in self._find(text)]


class WordNgramWeights:
    """The same for word n-grams. A part counts once in each different word, so a word's total can be cached."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._pairs = NgramWeights({name: weight for name, weight in weights.items() if " " in name[1:-1]})
        self._parts = parts = NgramWeights({name: weight for name, weight in weights.items() if " " not in name[1:-1]})
        self._word_total = Memo[str, float](lambda word: parts.total(f" {word} "), 3 * len(weights) + 1000).__getitem__
        self._heaviest = Memo(self._heaviest_part, len(weights))

    def total(self, text: str) -> float:
        # A set's order differs between processes, and so would a plain sum's last digits.
        return fsum(map(self._word_total, set(text.split()))) + self._pairs.total(text)

    def find(self, text: str) -> list[Ngram]:
        """The pairs, and each word with its whole weight under the name of its heaviest part."""
        found, start = self._pairs.find(text), 0
        for word in text.split(" "):
            if word and (heaviest := self._heaviest[word]):
                found.append((start, start + len(word), heaviest, self._word_total(word)))
            start += len(word) + 1
        return found

    def _heaviest_part(self, word: str) -> str:
        parts = self._parts.find(f" {word} ")
        return max(parts, key=itemgetter(3))[2] if parts else ""


Weights = NgramWeights | WordNgramWeights


def compile_weights(weights: Mapping[str, float], language: str) -> Weights:
    """Build the automata for a language's kind of n-gram."""
    return WordNgramWeights(weights) if LANGUAGES[language].ngrams == "words" else NgramWeights(weights)


def _runs(text: str, sizes: Iterable[int]) -> set[str]:
    return {text[at : at + size] for size in sizes for at in range(len(text) - size + 1)}
