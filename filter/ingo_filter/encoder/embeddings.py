"""The encoder's first and last steps, from tokens to vectors and back."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ingo_filter.encoder.weights import NORM_EPSILON, Array

Ids = Sequence[int] | NDArray[np.integer]


class Embeddings:
    """Reads the arrays in a cache folder. They are memory-mapped, so only the rows in use take memory."""

    def __init__(self, folder: Path) -> None:
        self._arrays = {path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in folder.glob("*.npy")}
        self.size = len(self._arrays["words"])

    def words(self, ids: Ids) -> Array:
        ids = np.asarray(ids, np.int64)
        vectors: Array = self._arrays["words"][ids] * self._arrays["word_scales"][ids][..., None]
        return vectors

    def inputs(self, ids: NDArray[np.int64]) -> Array:
        """The first layer's input, [texts, tokens, width], for ids of shape [texts, tokens]."""
        return self._norm(self.words(ids) + self._arrays["positions"][: ids.shape[1]], "norm")

    def predictions(self, states: Array) -> Array:
        return self._norm(_gelu(states @ self._arrays["dense_weight"].T + self._arrays["dense_bias"]), "layer_norm")

    def _norm(self, vectors: Array, name: str) -> Array:
        deviations = np.sqrt(vectors.var(axis=-1, keepdims=True) + NORM_EPSILON)
        standard = (vectors - vectors.mean(axis=-1, keepdims=True)) / deviations
        normed: Array = standard * self._arrays[f"{name}_weight"] + self._arrays[f"{name}_bias"]
        return normed


def _gelu(x: Array) -> Array:
    """The usual approximation by tanh, as NumPy has no error function."""
    gate: Array = (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x))) / 2
    return x * gate
