"""Constructors for sparse matrices."""

from typing import Any

import numpy as np
from scipy import sparse

from ingo_learning.corpus.arrays import MISSING, Floats, Ints


def one_hot(columns: Ints, width: int, values: Floats | float = 1.0) -> Any:
    """A value in one column of each row. The row of MISSING is empty."""
    data, starts = ((columns != MISSING) * values).astype(np.float32), np.arange(len(columns) + 1, dtype=np.int32)
    matrix = sparse.csr_array((data, np.maximum(columns, 0).astype(np.int32), starts), (len(columns), width))
    matrix.eliminate_zeros()
    return matrix


def with_values(matrix: Any, values: Floats) -> Any:
    """Other values in the same places, which are shared and not copied."""
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)
