"""Find ASCII terms whose spaces were moved: glued to other words (youidiot) or split in parts (fen tanyl).

Ignoring spaces invents words (the|rapist, hero in), so text that is made of real words is left as it is.
"""

import re
from collections.abc import Iterable
from itertools import compress, count

from daachorse import DoubleArrayAhoCorasick

from ingo_lexicon.categories import ABUSE_CATEGORIES
from ingo_lexicon.matching.entries import Entry, Hit
from ingo_lexicon.terms import Mode
from ingo_lexicon.text.vocabulary import is_word

# Set by hand, from the false matches in English chat and forums.
_SHORTEST_GLUED, _SHORTEST_SPLIT = 5, 6  # letters in the term
_COMMON, _COMMON_IF_SHORT = 4000, 100  # the rank that a glued neighbour needs; one of two letters needs a higher one
_LONGEST_WORD, _LONGEST_REST = 16, 40  # letters in one neighbour, and in all of them on one side

_BEFORE, _AFTER = re.compile(rf"[a-z]{{0,{_LONGEST_REST}}}\Z"), re.compile(rf"[a-z]{{0,{_LONGEST_REST}}}")
_PARTS = re.compile(r"[a-z]+(?:[ \n][a-z]+)*")
_NOT_SPACE = bytes(c != 32 for c in range(256))


class JoinedMatcher:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._entries = {
            joined: entry
            for entry in entries
            if len(joined := re.sub("[ ']", "", entry.text)) >= _SHORTEST_GLUED
            and joined.isalpha()
            and _is_worth_hiding(entry)
        }
        self._joined = list(self._entries)
        patterns = [joined.encode() for joined in self._joined]
        self._find = (
            DoubleArrayAhoCorasick(patterns, use_prefilter=False).find_overlapping if patterns else lambda _: []
        )

    def find(self, text: str, skeleton: bytes) -> list[Hit]:
        """The glued and split terms in folded text. `skeleton` is that text with one more space at each end."""
        candidates = self._find(skeleton.translate(None, b" "))
        if not candidates:
            return []
        places = list(compress(count(-1), skeleton.translate(_NOT_SPACE)))
        spans = ((self._entries[self._joined[index]], places[a], places[b - 1] + 1) for a, b, index in candidates)
        return [Hit(entry.term, start, end) for entry, start, end in spans if self._is_hidden(text, entry, start, end)]

    def _is_hidden(self, text: str, entry: Entry, start: int, end: int) -> bool:
        """Whether the letters at this span are the term in disguise, and not a part of innocent words."""
        typed = text[start:end]
        before = _BEFORE.findall(text, max(start - _LONGEST_REST, 0), start)[0]
        after = _AFTER.findall(text, end, end + _LONGEST_REST)[0]
        if not _PARTS.fullmatch(typed) or all(map(is_word, (before + typed + after).split())):
            return False
        if not before and not after:
            return typed != entry.text and len(typed) > _SHORTEST_SPLIT
        return typed.isalpha() and self._is_words(before) and self._is_words(after)

    def _is_words(self, letters: str) -> bool:
        """Whether the letters can be cut into common words and terms."""
        ends = [0]
        for end in range(1, len(letters) + 1):
            if any(self._is_neighbour(letters[start:end]) for start in ends if end - start <= _LONGEST_WORD):
                ends.append(end)
        return ends[-1] == len(letters)

    def _is_neighbour(self, word: str) -> bool:
        if len(word) < 3:
            return word in ("a", "i", "u", "ur", "im") or (len(word) == 2 and is_word(word, _COMMON_IF_SHORT))
        return is_word(word, _COMMON) or word in self._entries


def _is_worth_hiding(entry: Entry) -> bool:
    """Whether the term always flags, or is an abusive phrase. Other phrases are often compounds: bankaccount."""
    term = entry.term
    return term.mode is Mode.ALWAYS or (
        term.mode is Mode.CONTEXT and term.category in ABUSE_CATEGORIES and " " in entry.text
    )
