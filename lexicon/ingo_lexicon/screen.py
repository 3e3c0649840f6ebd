"""A first look at a passage, which spares most of a chat the whole harm score."""

from array import array
from collections.abc import Callable

from daachorse import CharwiseDoubleArrayAhoCorasick, DoubleArrayAhoCorasick

from ingo_lexicon.harm import scale
from ingo_lexicon.memo import Memo
from ingo_lexicon.pieces import haystack, letters

COSTLY_LENGTH = 100  # characters; if all of a passage's length counted against it, padding would be enough


class Screen:
    """The harm score's rarer pieces. Their weights are all positive, so no word can talk a passage past it."""

    def __init__(self, language: str, weights: dict[str, float], length_cost: float, bar: float) -> None:
        self._weights = array("f", weights.values())
        self._bars = Memo[int, float](lambda size: bar / scale(size, language) + length_cost * min(size, COSTLY_LENGTH))
        self._find: Callable[[str], list[tuple[int, int, int]]]
        if language == "en":  # bytes are quicker
            in_bytes = DoubleArrayAhoCorasick(list(map(str.encode, weights))).find_overlapping
            self._find = lambda passage: in_bytes(letters(passage))
        else:
            in_text = CharwiseDoubleArrayAhoCorasick(list(weights)).find_overlapping
            self._find = lambda passage: in_text(haystack(passage, language))

    def suspects(self, passage: str) -> bool:
        weights, total = self._weights, 0.0
        for _, _, index in self._find(passage):
            total += weights[index]
        return total > self._bars[len(passage)]
