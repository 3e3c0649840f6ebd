"""Fit the screen that spares most passages the whole harm score. It learns from the score itself, not from labels."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from ingo_filter.models.harm import MIN_LOG_ODDS, HarmModel
from ingo_filter.models.ngrams import ngrams
from ingo_filter.models.prefilter import MAX_PENALISED_LENGTH
from ingo_learning.harm.features import indicators, scales

_RARE = 0.002  # of clean passages; a piece found in fewer costs next to nothing to look for
_FREEDOM = 0.035
_UNRESTRAINED = 10  # stretches a column until the penalty hardly reaches it
_LEAST_ODDS = -2.5  # that a passage is worth weighing


def fit_prefilter(model: HarmModel, passages: Sequence[str]) -> dict[str, object]:
    """What a `Screen` is made from. Rare pieces keep their proportions; a common one must earn its place."""
    suspect = {piece for piece, weight in model.weights.items() if weight > 0}
    found, names = indicators(passages, lambda passage: suspect.intersection(ngrams(passage, model.language)))
    worth = np.array(list(map(partial(model.log_odds, hits=()), passages))) > MIN_LOG_ODDS
    frequency, weights = found[~worth].mean(axis=0), np.array([model.weights[name] for name in names])
    rare = frequency < _RARE
    stretch = 1 / np.sqrt(50 * frequency[~rare] + 0.1)
    lengths = np.minimum([len(passage) for passage in passages], MAX_PENALISED_LENGTH) / MAX_PENALISED_LENGTH
    free = np.column_stack([found @ (weights * rare), lengths]) * _UNRESTRAINED
    design = scales(passages, model.language) @ sparse.hstack([found[:, ~rare] * stretch, sparse.csr_array(free)])
    fitted = LogisticRegression(
        C=_FREEDOM, l1_ratio=1, solver="liblinear", intercept_scaling=_UNRESTRAINED, random_state=0
    ).fit(design, worth)
    *common, of_rare, of_length = fitted.coef_[0]
    weights[rare] *= of_rare * _UNRESTRAINED
    weights[~rare] = stretch * common
    return {
        "language": model.language,
        "weights": {name: weight for name, weight in zip(names, weights.round(2).tolist(), strict=True) if weight > 0},
        "length_cost": round(float(-of_length * _UNRESTRAINED / MAX_PENALISED_LENGTH), 4),
        "threshold": round(float(_LEAST_ODDS - fitted.intercept_[0]), 2),
    }
