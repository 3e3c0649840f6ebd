"""Abuse that no single term gives away: the learned score, with the other detectors' findings added in."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from operator import attrgetter, itemgetter

from ingo_filter.detectors.polarity import weigh_polarity
from ingo_filter.reading import Reading
from ingo_filter.verdict import Evidence
from ingo_lexicon.harm import WORTH_WEIGHING, kinds, language_of, passages, probability, scale
from ingo_lexicon.matching import Hit
from ingo_lexicon.model import Model
from ingo_lexicon.packs import pack_harm, pack_screen
from ingo_lexicon.pieces import Piece, compile_pieces, haystack
from ingo_lexicon.terms import ABUSE_CATEGORIES
from ingo_lexicon.tokens import AUXILIARY, PARTICLE, SYMBOL, Token

_PLAINLY_INNOCENT = 0.02  # as the sense detector's score
_LINK, _NAMED_EMOJI = re.compile("https?://[!-~]+"), re.compile(":[a-z0-9_+-]{2,60}:")
_START = attrgetter("start")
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
            text = _NAMED_EMOJI.sub(_blank, _LINK.sub(_blank, text))
        worst = None
        for start, end in passages(text):
            passage = text[start:end]
            language = language_of(passage)
            inside = hits and hits[bisect_left(hits, start, key=_START) : bisect_left(hits, end, key=_START)]
            corrections = self._corrections.get(language)
            if (
                inside
                or pack_screen(language).suspects(passage)
                or (corrections and corrections.total(haystack(passage, language)) > 0)
            ):
                odds = pack_harm(language).odds(passage, inside, corrections)
                if odds > (worst[0] if worst else WORTH_WEIGHING):
                    worst = odds, start, passage, inside
        return [self._explain(reading, *worst)] if worst and worst[2].strip() else []

    def _explain(self, reading: Reading, odds: float, start: int, passage: str, hits: list[Hit]) -> Evidence:
        folded, pack = reading.folded, pack_harm(language_of(passage))
        inside = folded.lazy_tokens.between(start, start + len(passage), pack.language == "ja")
        tokens = [token for token in inside if token.start >= start and passage[token.start - start] != " "]
        pull, phrase = weigh_polarity(tokens, pack, self._polarity)
        if odds < 0 <= odds + pull:
            span = folded.span(phrase.start, phrase.end)
            clue = folded.text[phrase.start : phrase.end], round(pull, 2)
            return Evidence("polarity", None, phrase.category, *span, probability(odds + pull), clues=(clue,))

        searched = haystack(passage, pack.language)
        votes, pieces = dict.fromkeys(ABUSE_CATEGORIES, 0.0), pack.pieces.find(searched)
        for _, _, piece, weight in pieces:
            if weight > 0:
                votes[pack.categories.get(piece, "insult")] += weight
        for hit in hits:
            votes[hit.term.category] += sum(pack.kinds.get(kind, 0) for kind in kinds([hit]))
        span = folded.span(start + len(passage) - len(passage.lstrip()), start + len(passage.rstrip()))
        clues = _clues(tokens, start, pieces, searched, scale(len(passage), pack.language))
        return Evidence("harm", None, max(votes, key=votes.__getitem__), *span, probability(odds + pull), clues=clues)


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _without_innocent(reading: Reading, findings: Sequence[Evidence]) -> tuple[str, list[Hit]]:
    """The text with allowed phrases and plainly literal uses (殺す of a process) blanked, and the abusive hits left."""
    suspect = {evidence.term for evidence in findings if evidence.score >= _PLAINLY_INNOCENT}
    abusive = [hit for hit in reading.hits if hit.term.category in ABUSE_CATEGORIES]
    characters = list(reading.folded.text)
    for _, start, end in (*reading.allowed, *(hit for hit in abusive if hit.term.text not in suspect)):
        characters[start:end] = " " * (end - start)
    return "".join(characters), [hit for hit in abusive if hit.term.text in suspect]


def _clues(
    tokens: list[Token], start: int, pieces: list[Piece], searched: str, factor: float
) -> tuple[tuple[str, float], ...]:
    """The words that carry most weight in the passage at `start`. A piece's weight is shared among its letters."""
    changes = [0.0] * (len(searched) + 1)
    for first, last, _, weight in pieces:
        share = factor * weight / (last - first - searched.count(" ", first, last) or 1)
        changes[first] += share
        changes[last] -= share
    pulls = list(accumulate(changes))[1:]
    totals = {
        token.surface: sum(pulls[token.start - start : token.end - start])
        for token in tokens
        if token.pos not in (PARTICLE, AUXILIARY, SYMBOL)
    }
    telling = [(word, round(pull, 2)) for word, pull in totals.items() if pull >= _FAINTEST_CLUE]
    return tuple(sorted(telling, key=itemgetter(1), reverse=True)[:_CLUES])
