"""Training for the harm score: what the packs and a community's corrections have in common."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from ingo_filter.models.ngrams import length_scale


def indicators(rows: Iterable[Any], features: Callable[[Any], Iterable[str]], least: int = 1) -> tuple[Any, list[str]]:
    """A sparse matrix of rows by the features that at least `least` of them have, and those features."""
    vectorizer = CountVectorizer(analyzer=features, min_df=least, dtype=np.float32)
    return sparse.csr_array(vectorizer.fit_transform(rows)), vectorizer.get_feature_names_out().tolist()


def scales(passages: Sequence[str], language: str) -> Any:
    return sparse.diags_array([length_scale(len(passage), language) for passage in passages])
