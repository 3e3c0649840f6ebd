"""Training for the harm score: what the packs and a community's corrections have in common."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from ingo_lexicon.harm import scale
from ingo_lexicon.pieces import haystack

_WORD_PAIRS = re.compile(r"(?=( [a-z]+ [a-z]+ ))")


def pieces_of(passage: str, language: str) -> list[str]:
    """Runs of up to four characters in Japanese; pairs of words, words and parts of words in English."""
    text = haystack(passage, language)
    if language == "ja":
        return list(_runs(text, (1, 2, 3, 4)))
    words = {f" {word} " for word in text.split()}
    return [*set(_WORD_PAIRS.findall(text)), *(part for word in words for part in {word, *_runs(word, (3, 4, 5))})]


def _runs(text: str, sizes: Iterable[int]) -> set[str]:
    return {text[at : at + size] for size in sizes for at in range(len(text) - size + 1)}


def indicators(rows: Iterable[Any], features: Callable[[Any], Iterable[str]], least: int = 1) -> tuple[Any, list[str]]:
    """A sparse matrix of rows by the features that at least `least` of them have, and those features."""
    vectorizer = CountVectorizer(analyzer=features, min_df=least, dtype=np.float32)
    return sparse.csr_array(vectorizer.fit_transform(rows)), vectorizer.get_feature_names_out().tolist()


def scales(passages: Sequence[str], language: str) -> Any:
    return sparse.diags_array([scale(len(passage), language) for passage in passages])
