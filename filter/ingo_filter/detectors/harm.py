"""Abuse that no single term gives away: the learned score, with the other detectors' findings added in."""

from collections.abc import Iterator, Sequence

from ingo_filter.detectors.polarity import weigh_polarity
from ingo_filter.reading import Reading
from ingo_filter.verdict import Evidence
from ingo_lexicon.harm import compile_pieces, haystack, kinds, language_of, passages, probability, scale
from ingo_lexicon.matching import Hit
from ingo_lexicon.model import Model
from ingo_lexicon.packs import pack_harm
from ingo_lexicon.terms import ABUSE_CATEGORIES

_WORTH_WEIGHING = -1.5  # log-odds; below it no sensitivity would flag, and Sudachi is spared
_PLAINLY_INNOCENT = 0.02  # as the sense detector's score
_CLUES = 4
_FAINTEST_CLUE = 0.2


class HarmDetector:
    def __init__(self, model: Model) -> None:
        self._polarity = model.polarity
        self._corrections = {language: compile_pieces(weights, language) for language, weights in model.harm.items()}

    def __call__(self, reading: Reading, findings: Sequence[Evidence]) -> list[Evidence]:
        """The worst passage, if it is worth a second look."""
        text, hits = _without_innocent(reading, findings) if findings or reading.allowed else (reading.folded.text, [])
        worst = None
        for start, end in passages(text):
            passage = text[start:end]
            language = language_of(passage)
            inside = hits and [hit for hit in hits if start <= hit.start < end]
            odds = pack_harm(language).odds(passage, inside, self._corrections.get(language))
            if odds > (worst[0] if worst else _WORTH_WEIGHING):
                worst = odds, start, passage, inside
        return [self._explain(reading, *worst)] if worst and worst[2].strip() else []

    def _explain(self, reading: Reading, odds: float, start: int, passage: str, hits: list[Hit]) -> Evidence:
        folded, pack = reading.folded, pack_harm(language_of(passage))
        pull, phrase = weigh_polarity(folded, start, passage, pack, self._polarity)
        if odds < 0 <= odds + pull:
            span = folded.span(phrase.start, phrase.end)
            clue = folded.text[phrase.start : phrase.end], round(pull, 2)
            return Evidence("polarity", None, phrase.category, *span, probability(odds + pull), clues=(clue,))

        found = [piece for piece in pack.pieces.find(haystack(passage, pack.language)) if piece[3] > 0]
        votes = dict.fromkeys(ABUSE_CATEGORIES, 0.0)
        for _, _, piece, weight in found:
            votes[pack.categories.get(piece, "insult")] += weight
        for hit in hits:
            votes[hit.term.category] += sum(pack.kinds.get(kind, 0) for kind in kinds([hit]))
        span = folded.span(start + len(passage) - len(passage.lstrip()), start + len(passage.rstrip()))
        clues = tuple(_clues(passage, found, scale(passage, pack.language)))
        return Evidence("harm", None, max(votes, key=votes.__getitem__), *span, probability(odds + pull), clues=clues)


def _without_innocent(reading: Reading, findings: Sequence[Evidence]) -> tuple[str, list[Hit]]:
    """The text with allowed phrases and plainly literal uses (殺す of a process) blanked, and the abusive hits left."""
    suspect = {evidence.term for evidence in findings if evidence.score >= _PLAINLY_INNOCENT}
    abusive = [hit for hit in reading.hits if hit.term.category in ABUSE_CATEGORIES]
    characters = list(reading.folded.text)
    for _, start, end in (*reading.allowed, *(hit for hit in abusive if hit.term.text not in suspect)):
        characters[start:end] = " " * (end - start)
    return "".join(characters), [hit for hit in abusive if hit.term.text in suspect]


def _clues(passage: str, found: list[tuple[int, int, str, float]], factor: float) -> Iterator[tuple[str, float]]:
    """The strongest pieces, each with the weight of the weaker ones that overlap it."""
    padded, left = f" {passage} ", sorted(found, key=lambda piece: (-piece[3], piece[0] - piece[1]))
    for _ in range(_CLUES):
        if not left:
            return
        start, end = left[0][:2]
        overlapping = [piece for piece in left if (piece[0] < end - 1 and piece[1] > start + 1) or piece is left[0]]
        left = [piece for piece in left if piece not in overlapping]
        pull = factor * sum({piece: weight for _, _, piece, weight in overlapping}.values())
        words = padded[min(piece[0] for piece in overlapping) : max(piece[1] for piece in overlapping)].strip()
        if pull >= _FAINTEST_CLUE and any(map(str.isalnum, words)):
            yield words, round(pull, 2)
