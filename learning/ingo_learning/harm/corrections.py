"""Correct the harm score from moderators' decisions."""

import random
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from ingo_filter.models.harm import MAX_PASSAGE, pack_harm
from ingo_filter.models.logistic import sigmoid
from ingo_filter.models.ngrams import ngrams
from ingo_learning.harm.features import indicators, scales
from ingo_learning.regression import fit_logistic
from ingo_learning.results import Decision
from ingo_lexicon.categories import TRADE_CATEGORIES
from ingo_lexicon.languages import LANGUAGES, language_of
from ingo_lexicon.packs import pack_matcher
from ingo_lexicon.text.folding import Folded, fold

_ANCHORS = 3000
_SPREAD = 0.4  # how far a piece's weight may be expected to move, in log-odds
_DECISION_WEIGHT = 4
_SMALLEST = 0.02


def learn_corrections(
    decisions: Iterable[Decision], texts: Sequence[str], seed: int = 0
) -> dict[str, dict[str, float]]:
    """Changes to the packs' weights that fit the decisions, while a sample of other messages keeps its scores."""
    decided = {d.text: (fold(d.text[:MAX_PASSAGE]), float(d.harmful)) for d in decisions}
    # A confirmed sale is harmful, but its words are not abuse.
    judged = [(folded, harm) for folded, harm in decided.values() if not (harm and _about_trade(folded))]
    sample = random.Random(seed).sample(texts, min(len(texts), _ANCHORS)) if judged else []
    anchors = [fold(text[:MAX_PASSAGE]) for text in sample if text not in decided]
    corrections = {}
    for language in LANGUAGES:
        rows = [row for row in judged if language_of(row[0].text) == language and ngrams(row[0].text, language)]
        if rows:
            corrections[language] = _fit(rows, [a for a in anchors if language_of(a.text) == language], language)
    return corrections


def _fit(judged: list[tuple[Folded, float]], anchors: list[Folded], language: str) -> dict[str, float]:
    messages = [folded for folded, _ in judged] + anchors
    passages = [folded.text for folded in messages]
    movable = set().union(*(ngrams(passage, language) for passage in passages[: len(judged)]))
    pieces, names = indicators(passages, lambda passage: filter(movable.__contains__, ngrams(passage, language)))
    odds = list(map(partial(_pack_odds, language=language), messages))
    targets = [harm for _, harm in judged] + [sigmoid(value) for value in odds[len(judged) :]]
    weights = [_DECISION_WEIGHT] * len(judged) + [1] * len(anchors)
    design = scales(passages, language) @ pieces * _SPREAD
    changes = fit_logistic(design, np.array(targets), np.array(weights), np.array(odds)) * _SPREAD
    return {
        name: round(change, 3) for name, change in zip(names, changes.tolist(), strict=True) if abs(change) >= _SMALLEST
    }


def _pack_odds(folded: Folded, language: str) -> float:
    return pack_harm(language).log_odds(folded.text, pack_matcher().find(folded))


def _about_trade(folded: Folded) -> bool:
    return any(hit.term.category in TRADE_CATEGORIES for hit in pack_matcher().find(folded))
