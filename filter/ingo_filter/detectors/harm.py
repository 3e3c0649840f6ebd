"""Abuse that no single term gives away: the learned score, with the other detectors' findings added in."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from heapq import nlargest
from operator import attrgetter, itemgetter

from ingo_filter.detectors.polarity import weigh_polarity
from ingo_filter.reading import Reading
from ingo_filter.verdict import Evidence
from ingo_lexicon.harm import compile_pieces, haystack, kinds, language_of, passages, probability, scale
from ingo_lexicon.matching import Hit
from ingo_lexicon.model import Model
from ingo_lexicon.packs import pack_harm
from ingo_lexicon.terms import ABUSE_CATEGORIES
from ingo_lexicon.tokens import AUXILIARY, PARTICLE, SYMBOL, Token

_WORTH_WEIGHING = -1.5  # log-odds; below it no sensitivity would flag, and Sudachi is spared
_PLAINLY_INNOCENT = 0.02  # as the sense detector's score
_NOT_PROSE = re.compile(r"https?://[!-~]+|:[a-z0-9_+-]{2,60}:")  # links and named emoji
_CLUES = 4
_FAINTEST_CLUE = 0.2


class HarmDetector:
    def __init__(self, model: Model) -> None:
        self._polarity = model.polarity
        self._corrections = {language: compile_pieces(weights, language) for language, weights in model.harm.items()}

    def __call__(self, reading: Reading, findings: Sequence[Evidence]) -> list[Evidence]:
        """The worst passage, if it is worth a second look."""
        text, hits = _without_innocent(reading, findings) if findings or reading.allowed else (reading.folded.text, [])
        if ":" in text:
            text = _NOT_PROSE.sub(lambda match: " " * len(match[0]), text)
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
        left, right = (bisect_left(folded.tokens, at, key=attrgetter("start")) for at in (start, start + len(passage)))
        tokens = [token for token in folded.tokens[left:right] if passage[token.start - start] != " "]
        pull, phrase = weigh_polarity(tokens, pack, self._polarity)
        if odds < 0 <= odds + pull:
            span = folded.span(phrase.start, phrase.end)
            clue = folded.text[phrase.start : phrase.end], round(pull, 2)
            return Evidence("polarity", None, phrase.category, *span, probability(odds + pull), clues=(clue,))

        votes, pulls = dict.fromkeys(ABUSE_CATEGORIES, 0.0), [0.0] * (len(passage) + 2)
        searched, factor = haystack(passage, pack.language), scale(passage, pack.language)
        for first, last, piece, weight in pack.pieces.find(searched):
            votes[pack.categories.get(piece, "insult")] += max(weight, 0)
            letters = [at for at in range(first, last) if searched[at] != " "]
            for at in letters:
                pulls[at - 1] += factor * weight / len(letters)
        for hit in hits:
            votes[hit.term.category] += sum(pack.kinds.get(kind, 0) for kind in kinds([hit]))
        span = folded.span(start + len(passage) - len(passage.lstrip()), start + len(passage.rstrip()))
        clues = _clues([token for token in tokens if token.pos not in (PARTICLE, AUXILIARY, SYMBOL)], pulls, start)
        return Evidence("harm", None, max(votes, key=votes.__getitem__), *span, probability(odds + pull), clues=clues)


def _without_innocent(reading: Reading, findings: Sequence[Evidence]) -> tuple[str, list[Hit]]:
    """The text with allowed phrases and plainly literal uses (殺す of a process) blanked, and the abusive hits left."""
    suspect = {evidence.term for evidence in findings if evidence.score >= _PLAINLY_INNOCENT}
    abusive = [hit for hit in reading.hits if hit.term.category in ABUSE_CATEGORIES]
    characters = list(reading.folded.text)
    for _, start, end in (*reading.allowed, *(hit for hit in abusive if hit.term.text not in suspect)):
        characters[start:end] = " " * (end - start)
    return "".join(characters), [hit for hit in abusive if hit.term.text in suspect]


def _clues(words: list[Token], pulls: list[float], start: int) -> tuple[tuple[str, float], ...]:
    """The words that carry most weight, given the pull of each character of the passage at `start`."""
    totals = {word.surface: round(sum(pulls[word.start - start : word.end - start]), 2) for word in words}
    telling = ((word, pull) for word, pull in totals.items() if pull >= _FAINTEST_CLUE)
    return tuple(nlargest(_CLUES, telling, key=itemgetter(1)))
