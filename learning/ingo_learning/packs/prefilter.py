"""Fit the prefilter. It learns from the harm model's scores, not from labels."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from ingo_filter.models.harm import DOUBT, HARMS, HarmModel, is_notable
from ingo_filter.models.ngrams import ngrams
from ingo_filter.models.prefilter import MAX_PENALISED_LENGTH
from ingo_learning.harm.features import indicators, scales

# Set by hand, for speed at a loss of about one wanted passage in a hundred.
_RARE = 0.002  # of clean passages; an n-gram found in fewer costs next to nothing to look for
_INVERSE_REGULARISATION = 0.035
_UNPENALISED = 10  # scales a column until the penalty hardly reaches it
_THRESHOLDS = {"en": -1.4, "ja": -2.5}  # the log-odds of being wanted from which a passage passes


def fit_prefilter(model: HarmModel, passages: Sequence[str]) -> dict[str, object]:
    """Return the arguments of a `Prefilter` that passes the passages which the model would report or doubt.

    Rare n-grams keep the proportions of their highest weights in the model. Common ones are chosen by an L1 penalty.
    """
    highest: dict[str, float] = {}
    for head in filter(None, map(model.heads.get, (*HARMS, DOUBT))):
        highest |= {name: weight for name, weight in head.ngrams.items() if weight > highest.get(name, 0)}
    found, names = indicators(passages, lambda passage: highest.keys() & ngrams(passage, model.language))
    wanted = np.array([is_notable(model.log_odds(passage)) for passage in passages])
    frequency, weights = found[~wanted].mean(axis=0), np.array([highest[name] for name in names])
    rare = frequency < _RARE
    stretch = 1 / np.sqrt(50 * frequency[~rare] + 0.1)
    lengths = np.minimum([len(passage) for passage in passages], MAX_PENALISED_LENGTH) / MAX_PENALISED_LENGTH
    free = np.column_stack([found @ (weights * rare), lengths]) * _UNPENALISED
    design = scales(passages, model.language) @ sparse.hstack([found[:, ~rare] * stretch, sparse.csr_array(free)])
    fitted = LogisticRegression(
        C=_INVERSE_REGULARISATION, l1_ratio=1, solver="liblinear", intercept_scaling=_UNPENALISED, random_state=0
    ).fit(design, wanted)
    *common, of_rare, of_length = fitted.coef_[0]
    weights[rare] *= of_rare * _UNPENALISED
    weights[~rare] = stretch * common
    return {
        "language": model.language,
        "weights": {name: weight for name, weight in zip(names, weights.round(2).tolist(), strict=True) if weight > 0},
        "length_cost": round(float(-of_length * _UNPENALISED / MAX_PENALISED_LENGTH), 4),
        "threshold": round(float(_THRESHOLDS.get(model.language, -2.0) - fitted.intercept_[0]), 2),
    }
