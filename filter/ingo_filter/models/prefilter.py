"""A small model that imitates the harm score, so that most passages never need the whole of it."""

from array import array
from collections.abc import Callable
from functools import cache

from daachorse import CharwiseDoubleArrayAhoCorasick, DoubleArrayAhoCorasick

from ingo_filter.models.ngrams import length_scale, letters, ngram_text
from ingo_lexicon.languages import LANGUAGES
from ingo_lexicon.memo import Memo
from ingo_lexicon.packs import pack_weights

MAX_PENALISED_LENGTH = 100  # characters; if all of a passage's length counted against it, padding would be enough
_FLAG_MARGIN = 2.0  # log-odds above the threshold for doubts; it loses under 1% of the flags on the validation rows


class Prefilter:
    """Sums the harm score's rarer n-grams. The weights are all positive, so no added word lowers the sum."""

    def __init__(self, language: str, weights: dict[str, float], length_cost: float, threshold: float) -> None:
        self._weights = array("f", weights.values())

        def by_length(level: float) -> Memo[int, float]:
            return Memo(
                lambda size: level / length_scale(size, language) + length_cost * min(size, MAX_PENALISED_LENGTH)
            )

        self._thresholds = by_length(threshold + _FLAG_MARGIN), by_length(threshold)
        self._find: Callable[[str], list[tuple[int, int, int]]]
        if LANGUAGES[language].ngrams == "words":  # bytes are quicker
            in_bytes = DoubleArrayAhoCorasick(list(map(str.encode, weights))).find_overlapping
            self._find = lambda passage: in_bytes(letters(passage))
        else:
            in_text = CharwiseDoubleArrayAhoCorasick(list(weights)).find_overlapping
            self._find = lambda passage: in_text(ngram_text(passage, language))

    def passes(self, passage: str, doubts: bool = False) -> bool:
        """Whether the harm model may flag a folded passage or, with `doubts`, may want the encoder to read it."""
        weights, total = self._weights, 0.0
        for _, _, index in self._find(passage):
            total += weights[index]
        return total > self._thresholds[doubts][len(passage)]


@cache
def pack_prefilter(language: str) -> Prefilter | None:
    """The pack's prefilter, loaded on first use; None for a pack that has terms and no weights."""
    stored = pack_weights(language, "prefilter")
    return Prefilter(**stored) if stored else None
