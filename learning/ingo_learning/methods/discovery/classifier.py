"""Tell the surroundings of known codewords from those of other words."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize, sparse, special

from ingo_learning.corpus.arrays import Floats, Ints
from ingo_learning.methods.discovery.surroundings import View

_FOLDS = 3
_ITERATIONS = 20
_OTHERS_WEIGH = 3  # times as much as the coded uses


def judge_uses(
    views: Sequence[View], coded: Ints, weights: Floats, others: Ints, groups: Ints, penalty: float
) -> Floats:
    """Every row's log-odds of being coded, by logistic regression on the words that it sees and their vectors.

    A row that is trained on is judged by a model that has seen none of its group, and the rest by all the models.
    """
    rows = np.concatenate([coded, others])
    labels = (np.arange(len(rows)) < len(coded)).astype(np.float32)
    weights = np.concatenate([weights, np.ones(len(others))])
    seen = [view.words(rows) for view in views]
    meanings = np.hstack([words @ view.vectors for words, view in zip(seen, views, strict=True)])
    words = sparse.hstack(seen, "csr")
    columns = np.unique(words.indices)
    words = words[:, columns]

    # The folds are fitted together, as the columns of one problem.
    folds = groups[rows] % _FOLDS
    counted = (weights[:, None] * (folds[:, None] != np.arange(_FOLDS))).astype(np.float32)
    on_coded, on_others = np.split(counted, [len(coded)])
    on_others *= _OTHERS_WEIGH * on_coded.sum(axis=0) / np.maximum(on_others.sum(axis=0), 1)
    signs, width = 1 - 2 * labels[:, None], 1 + meanings.shape[1]

    def predict(solution: Floats) -> Floats:
        return np.asarray(solution[0] + meanings @ solution[1:width] + words @ solution[width:])

    def loss(flat: Floats) -> tuple[float, Floats]:
        solution = flat.astype(np.float32).reshape(-1, _FOLDS)
        wrongness = signs * predict(solution)
        errors = signs * special.expit(wrongness) * counted
        slope = np.vstack([errors.sum(axis=0), (errors.T @ meanings).T, words.T @ errors])
        slope[1:] += penalty * solution[1:]
        value = (counted * np.logaddexp(0, wrongness)).sum() + penalty / 2 * (solution[1:] ** 2).sum()
        return float(value), slope.ravel().astype(float)

    start, options = np.zeros((width + len(columns)) * _FOLDS), {"maxiter": _ITERATIONS, "maxcor": 4}
    found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options=options)
    solution = found.x.astype(np.float32).reshape(-1, _FOLDS)

    mean = solution.mean(axis=1)
    ends = np.cumsum([len(view.vectors) for view in views])
    pulls = np.split(np.bincount(columns, mean[width:], ends[-1]).astype(np.float32), ends[:-1])
    directions = mean[1:width].reshape(len(views), -1)
    odds = mean[0] + sum(v.times(pull + v.vectors @ way) for v, pull, way in zip(views, pulls, directions, strict=True))
    odds[rows] = predict(solution)[np.arange(len(rows)), folds]
    return np.asarray(odds, np.float32)
