"""Logistic regression with the options that scikit-learn's lacks: offsets, soft labels and any linear operator."""

from typing import Any

import numpy as np
from scipy import optimize, special

from ingo_learning.corpus.arrays import Floats

_SOLVER = {"maxiter": 150, "maxcor": 5, "ftol": 1e-6}  # L-BFGS; set by hand, as weights are rounded to two decimals


def fit_logistic(design: Any, labels: Floats, weights: Floats, offsets: Floats | float = 0.0) -> Floats:
    """Return the coefficients that minimise the weighted log loss under a standard normal prior.

    `labels` lie between 0 and 1, and `offsets` are log-odds that each row starts from. To regularise a feature less,
    scale its column up.
    """

    def loss(solution: Floats) -> tuple[float, Floats]:
        odds = design @ solution + offsets
        errors = weights * (special.expit(odds) - labels)
        return weights @ (np.logaddexp(0, odds) - labels * odds) + solution @ solution / 2, design.T @ errors + solution

    return np.asarray(
        optimize.minimize(loss, np.zeros(design.shape[1]), jac=True, method="L-BFGS-B", options=_SOLVER).x
    )
