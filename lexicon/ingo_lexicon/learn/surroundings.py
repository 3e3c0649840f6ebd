"""What lies around each use of a word, with the word itself hidden, and a classifier over that."""

from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, sparse, special
from sklearn.utils.extmath import randomized_svd

from ingo_lexicon.learn.chunks import Kind
from ingo_lexicon.learn.corpus import NOBODY, Corpus, Floats, Ints

_OFFSETS = {-2: 0.7, -1: 1.0, 1: 1.0, 2: 0.7}


class View(NamedTuple):
    """Uses by words, as `picks @ bags - own`."""

    picks: Any
    bags: Any
    own: Any

    def rows(self, rows: Ints) -> Any:
        return self.picks[rows] @ self.bags - self.own[rows]

    def times(self, weights: Floats) -> Floats:
        return self.picks @ (self.bags @ weights) - self.own @ weights  # type: ignore[no-any-return]


def _one_each(values: Any, columns: Ints, width: int) -> Any:
    return sparse.csr_array(
        (np.float32(values), np.maximum(columns, 0), np.arange(len(columns) + 1)), (len(columns), width)
    )


def _unit(vectors: Floats) -> Floats:
    has = vectors.any(axis=1, keepdims=True)
    centred = (vectors - vectors.sum(axis=0) / max(int(has.sum()), 1)) * has
    return np.float32(centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-6))  # type: ignore[return-value]


class Surroundings:
    def __init__(self, corpus: Corpus, uses: Ints, vectors: Floats) -> None:
        self.uses, self.words, self.messages = uses, corpus.tokens[uses], corpus.message_of[uses]
        size, count = len(corpus.words), len(corpus)
        spread = np.bincount(corpus.bags.indices, minlength=size)
        idf = (
            np.log((count + 1) / (spread + 1))
            / np.log(count)
            * (spread > 1)
            * np.where(corpus.kinds == Kind.FUNCTION, 0.3, 1)
        )
        bags = corpus.bags @ sparse.diags_array(np.float32(idf))
        step = _one_each(corpus.previous != NOBODY, corpus.previous, count)
        near = far = step
        for _ in range(3):
            far = far @ step * np.float32(0.85)
            near = near + far
        near = (near + near.T).tocsr()
        self.views = []
        for offset, weight in _OFFSETS.items():
            words = corpus.beside(uses, offset)
            picks = _one_each(weight * ((words != NOBODY) & (words != self.words)), words, size)
            self.views.append(
                View(
                    picks,
                    sparse.eye_array(size, dtype=np.float32, format="csr"),
                    sparse.csr_array(picks.shape, dtype=np.float32),
                )
            )
        for wide, floor in ((bags, 0.5), (near @ bags, 2)):
            wide.sort_indices()
            own = wide[self.messages, self.words]
            scale = (np.maximum(wide.power(2).sum(axis=1)[self.messages] - own**2, 0) + floor) ** -0.5
            self.views.append(
                View(_one_each(scale, self.messages, count), wide, _one_each(scale * own, self.words, size))
            )
        pairs = (corpus.bags.T @ (near @ corpus.bags + 2 * corpus.bags)).tocoo()
        rows, columns = pairs.sum(axis=1), pairs.sum(axis=0) ** 0.75
        pmi = np.log(pairs.data / rows[pairs.row] / columns[pairs.col] * columns.sum())
        kept = (pmi > 0) & (pairs.row != pairs.col) & (spread[pairs.row] > 2) & (spread[pairs.col] > 2)
        matrix = sparse.csr_array((np.float32(pmi[kept]), (pairs.row[kept], pairs.col[kept])), pairs.shape)
        left, strengths, _ = randomized_svd(matrix, 128, n_iter=2, random_state=0)
        self.topics = _unit(left * strengths**0.5 * (spread > 2)[:, None])
        self.vectors = np.hstack([self.topics, 0.7 * _unit(vectors)])

    def fit(self, coded: Ints, others: Ints) -> Floats:
        """Each view's share of every use's log-likelihood ratio."""
        rows = np.r_[coded, others]
        labels = np.float32(np.arange(len(rows)) < len(coded))
        weights = np.float32(np.where(labels, 1, 3 * len(coded) / len(others)))
        parts = [view.rows(rows) for view in self.views]
        dense, plain = np.hstack([part @ self.vectors for part in parts]), sparse.hstack(parts, format="csr")
        width = dense.shape[1] + 1

        def loss(t: Any) -> tuple[float, Floats]:
            t = np.float32(t)
            odds = t[0] + dense @ t[1:width] + plain @ t[width:]
            errors = (special.expit(odds) - labels) * weights
            slope = np.r_[errors.sum(), errors @ dense + t[1:width] / 2, plain.T @ errors + t[width:] / 2]
            return float(weights @ (np.logaddexp(0, odds) - labels * odds) + t[1:] @ t[1:] / 4), slope.astype(float)

        options = {"maxiter": 25, "maxcor": 5}
        t = np.float32(
            optimize.minimize(loss, np.zeros(width + plain.shape[1]), jac=True, method="L-BFGS-B", options=options).x
        )
        each = t[width:].reshape(len(parts), -1) + t[1:width].reshape(len(parts), -1) @ self.vectors.T
        return np.array([view.times(w) for view, w in zip(self.views, each, strict=True)]) + (t[0] + np.log(3)) / len(
            parts
        )  # type: ignore[no-any-return]
