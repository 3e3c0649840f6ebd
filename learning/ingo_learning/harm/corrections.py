"""Correct the harm model from moderators' decisions."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from scipy import special

from ingo_filter.models.harm import ABUSE, HARMS, MAX_PASSAGE, corrections_key, pack_harm
from ingo_filter.models.ngrams import ngrams
from ingo_filter.models.prefilter import pack_prefilter
from ingo_filter.reading import Passage
from ingo_learning.corpus.privacy import MIN_AUTHORS
from ingo_learning.harm.features import as_passage, indicators, scales
from ingo_learning.regression import fit_logistic
from ingo_learning.results import Decision
from ingo_lexicon.categories import ABUSE_CATEGORIES, TRADE_CATEGORIES
from ingo_lexicon.packs import pack_matcher
from ingo_lexicon.text.folding import fold

# All set by hand.
_ANCHORS = 3000  # ordinary messages that are held at their scores
_PRIOR_SCALE = 0.4  # how far an n-gram's weight is expected to move, in log-odds
_DECISION_WEIGHT = 4  # an anchor's is 1
_FLAGGED_LOG_ODDS = 1.0  # a dismissed message was flagged, perhaps by the encoder, so it scored at least this
_MIN_CHANGE = 0.02  # smaller changes are not stored


def learn_corrections(
    decisions: Iterable[Decision], texts: Sequence[str], seed: int = 0
) -> dict[str, dict[str, float]]:
    """Return `Model.harm`: changes to the packs' weights that fit the decisions and keep the scores of `texts`."""
    latest = {decision.text: decision for decision in decisions}
    groups = defaultdict[tuple[str, str], list[tuple[Passage, Decision]]](list)
    for decision in latest.values():
        passage = as_passage(decision.text[:MAX_PASSAGE])
        if (head := _head_taught(decision)) and pack_prefilter(passage.language):
            groups[passage.language, head].append((passage, decision))
    sample = random.Random(seed).sample(texts, min(len(texts), _ANCHORS)) if groups else []
    anchors = [as_passage(text[:MAX_PASSAGE]) for text in sample if text not in latest]
    return {
        corrections_key(language, head): changes
        for (language, head), decided in groups.items()
        if (changes := _fit(decided, [anchor for anchor in anchors if anchor.language == language], language, head))
    }


def _head_taught(decision: Decision) -> str | None:
    """The head that a decision corrects. A sale or a community's own category corrects none, as it is not abuse."""
    if decision.category:
        return (
            ABUSE
            if decision.category in ABUSE_CATEGORIES
            else decision.category
            if decision.category in HARMS
            else None
        )
    trade = any(hit.term.category in TRADE_CATEGORIES for hit in pack_matcher().find(fold(decision.text)))
    return None if trade and decision.harmful else ABUSE


def _fit(decided: list[tuple[Passage, Decision]], anchors: list[Passage], language: str, head: str) -> dict[str, float]:
    pack, writers = pack_harm(language), defaultdict[str, set[str]](set)
    for passage, decision in decided:
        for name in ngrams(passage.text, language):
            writers[name].add(decision.user or decision.text)
    # An n-gram that the packs lack needs several writers, so that a model keeps no private phrase.
    shipped = [each.ngrams for each in pack.heads.values()]
    movable = {name for name, users in writers.items() if len(users) >= MIN_AUTHORS or any(name in s for s in shipped)}
    if not movable:
        return {}
    passages = [passage for passage, _ in decided] + anchors
    texts = [passage.text for passage in passages]
    found, names = indicators(texts, lambda text: filter(movable.__contains__, ngrams(text, language)))
    offsets = np.array([pack.log_odds(passage.text, passage.terms)[head] for passage in passages])
    targets, weights = special.expit(offsets), np.ones(len(passages))
    for at, (_, decision) in enumerate(decided):
        targets[at], weights[at] = decision.harmful, _DECISION_WEIGHT
        offsets[at] = offsets[at] if decision.harmful else max(offsets[at], _FLAGGED_LOG_ODDS)
    changes = fit_logistic(scales(texts, language) @ found * _PRIOR_SCALE, targets, weights, offsets) * _PRIOR_SCALE
    return {name: round(c, 3) for name, c in zip(names, changes.tolist(), strict=True) if abs(c) >= _MIN_CHANGE}
