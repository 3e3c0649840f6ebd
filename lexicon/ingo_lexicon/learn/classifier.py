"""Tell the surroundings of known codewords from those of other words."""

from collections.abc import Sequence

import numpy as np
from scipy import optimize, sparse, special

from ingo_lexicon.learn.corpus import Floats, Ints
from ingo_lexicon.learn.surroundings import View

_FOLDS = 3
_ITERATIONS = 20
_OTHERS_WEIGH = 3  # times as much as the coded uses


def judge_uses(
    views: Sequence[View], coded: Ints, weights: Floats, others: Ints, groups: Ints, penalty: float
) -> Floats:
    """Every row's log-odds of being coded, by logistic regression on the words that it sees and their vectors.

    No row is judged by a model that was trained on a row of its group.
    """
    rows = np.concatenate([coded, others])
    labels = (np.arange(len(rows)) < len(coded)).astype(np.float32)
    weights = np.concatenate([weights, np.full(len(others), _OTHERS_WEIGH * weights.sum() / max(len(others), 1))])
    seen = [view.words(rows) for view in views]
    meanings = np.hstack([words @ view.vectors for words, view in zip(seen, views, strict=True)])
    words = sparse.hstack(seen, "csr")
    columns = np.unique(words.indices)
    words = words[:, columns]

    # The folds are fitted together, as the columns of one problem.
    folds = groups % _FOLDS
    counted = (weights[:, None] * (folds[rows, None] != np.arange(_FOLDS))).astype(np.float32)
    signs, width = 1 - 2 * labels[:, None], 1 + meanings.shape[1]

    def loss(flat: Floats) -> tuple[float, Floats]:
        solution = flat.astype(np.float32).reshape(-1, _FOLDS)
        wrongness = signs * (solution[0] + meanings @ solution[1:width] + words @ solution[width:])
        errors = signs * special.expit(wrongness) * counted
        slope = np.vstack([errors.sum(axis=0), (errors.T @ meanings).T, words.T @ errors])
        slope[1:] += penalty * solution[1:]
        value = (counted * np.logaddexp(0, wrongness)).sum() + penalty / 2 * (solution[1:] ** 2).sum()
        return float(value), slope.ravel().astype(float)

    start, options = np.zeros((width + len(columns)) * _FOLDS), {"maxiter": _ITERATIONS, "maxcor": 4}
    found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options=options)
    solution = found.x.astype(np.float32).reshape(-1, _FOLDS)

    pulls = np.zeros((len(views), len(views[0].vectors), _FOLDS), np.float32)
    pulls.reshape(-1, _FOLDS)[columns] = solution[width:]
    directions = solution[1:width].reshape(len(views), -1, _FOLDS)
    odds = sum(view.times(pull + view.vectors @ way) for view, pull, way in zip(views, pulls, directions, strict=True))
    return np.asarray((odds + solution[0])[np.arange(len(folds)), folds] + np.log(_OTHERS_WEIGH), np.float32)
