"""The harm model's features as matrices, from the filter's own stages."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from ingo_filter.models.ngrams import length_scale
from ingo_filter.models.senses import SenseClassifier
from ingo_filter.reading import Passage, Reading
from ingo_filter.stages.match import match
from ingo_filter.stages.prefilter import abusive_terms, without_allowed
from ingo_filter.stages.segment import segment
from ingo_filter.stages.sense import sense
from ingo_lexicon.languages import language_of
from ingo_lexicon.packs import pack_matcher


def as_passage(text: str) -> Passage:
    """A short text as one passage, with the packs' terms found in it."""
    batch = [reading := Reading(text)]
    segment(batch)
    match(pack_matcher(), batch)
    sense(SenseClassifier(), batch)
    prose = " ".join(without_allowed(reading).split())
    return Passage(prose, 0, len(text), language_of(prose), abusive_terms(reading))


def indicators(rows: Iterable[Any], features: Callable[[Any], Iterable[str]], least: int = 1) -> tuple[Any, list[str]]:
    """A sparse matrix of rows by the features that at least `least` of them have, and those features."""
    vectorizer = CountVectorizer(analyzer=features, min_df=least, dtype=np.float32)
    return sparse.csr_array(vectorizer.fit_transform(rows)), vectorizer.get_feature_names_out().tolist()


def scales(passages: Sequence[str], language: str) -> Any:
    """A diagonal matrix of the passages' `length_scale`."""
    return sparse.diags_array([length_scale(len(passage), language) for passage in passages])
