"""Abuse that no single term gives away: the learned score, with the lexicon's hits and polarity added in."""

from collections import Counter
from collections.abc import Iterator

from ingo_filter.detectors.polarity import weigh_polarity
from ingo_filter.reading import Reading
from ingo_filter.verdict import Evidence
from ingo_lexicon.harm import Pieces, haystack, kinds, language_of, passages, probability, scale
from ingo_lexicon.model import Model
from ingo_lexicon.packs import pack_harm

_WORTH_WEIGHING = -1.8  # log-odds; below it no sensitivity would flag, and Sudachi is spared
_CLUES = 4
_FAINTEST_CLUE = 0.2


class HarmDetector:
    def __init__(self, model: Model) -> None:
        self._polarity = model.polarity
        self._corrections = {language: Pieces(weights) for language, weights in model.harm.items() if weights}

    def __call__(self, reading: Reading) -> list[Evidence]:
        """The worst passage, if it is worth a second look."""
        text = reading.folded.text
        for _, start, end in reading.allowed:
            text = text[:start] + " " * (end - start) + text[end:]
        worst = None
        for start, end in passages(text):
            passage = text[start:end]
            language = language_of(passage)
            listed = kinds(reading.hits, start, end) if reading.hits else ()
            odds = pack_harm(language).odds(passage, language, listed, self._corrections.get(language))
            if odds > (worst[0] if worst else _WORTH_WEIGHING):
                worst = odds, start, passage
        return [self._explain(reading, *worst)] if worst and worst[2].strip() else []

    def _explain(self, reading: Reading, odds: float, start: int, passage: str) -> Evidence:
        folded, language = reading.folded, language_of(passage)
        pack = pack_harm(language)
        pull, phrase = weigh_polarity(folded, start, passage, pack, self._polarity)
        if odds < 0 <= odds + pull:
            span = folded.span(phrase.start, phrase.end)
            clue = folded.text[phrase.start : phrase.end], round(pull, 2)
            return Evidence("polarity", None, phrase.category, *span, probability(odds + pull), clues=(clue,))

        found = [piece for piece in pack.pieces.find(haystack(passage, language)) if piece[3] > 0]
        votes = Counter({"insult": 0.0})
        for _, _, piece, weight in found:
            votes[pack.categories.get(piece, "insult")] += weight
        for hit in reading.hits:
            for kind in kinds([hit], start, start + len(passage)):
                votes[hit.term.category] += pack.kinds.get(kind, 0)
        span = folded.span(start + len(passage) - len(passage.lstrip()), start + len(passage.rstrip()))
        clues = tuple(_clues(passage, found, scale(passage, language)))
        return Evidence("harm", None, votes.most_common(1)[0][0], *span, probability(odds + pull), clues=clues)


def _clues(passage: str, found: list[tuple[int, int, str, float]], factor: float) -> Iterator[tuple[str, float]]:
    """The strongest pieces, each with the weight of the weaker ones that overlap it."""
    padded, left = f" {passage} ", sorted(found, key=lambda piece: (-piece[3], piece[0] - piece[1]))
    for _ in range(_CLUES):
        if not left:
            return
        start, end = left[0][:2]
        overlapping = [piece for piece in left if piece[0] < end - 1 and piece[1] > start + 1] or left[:1]
        left = [piece for piece in left if piece not in overlapping]
        pull = factor * sum({piece: weight for _, _, piece, weight in overlapping}.values())
        words = padded[min(piece[0] for piece in overlapping) : max(piece[1] for piece in overlapping)].strip()
        if pull >= _FAINTEST_CLUE and words:
            yield words, round(pull, 2)
