"""Training for the harm score: what the packs and a community's corrections have in common."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from ingo_lexicon.harm import haystack, scale

_WORD_PAIRS = re.compile(r"(?=( [a-z]+ [a-z]+ ))")
_JAPANESE_PIECE, _ENGLISH_PIECE = 4, 5  # characters


def pieces_of(passage: str, language: str) -> set[str]:
    """Runs of up to four characters in Japanese; words, pairs of words and parts of long words in English."""
    text = haystack(passage, language)
    if language == "ja":
        return {text[at : at + size] for size in range(1, _JAPANESE_PIECE + 1) for at in range(len(text) - size + 1)}
    words = {f" {word} " for word in text.split()}
    parts = {
        w[at : at + _ENGLISH_PIECE]
        for w in words
        if len(w) > _ENGLISH_PIECE + 1
        for at in range(len(w) - _ENGLISH_PIECE + 1)
    }
    return words | parts | set(_WORD_PAIRS.findall(text))


def indicators(rows: Iterable[Any], features: Callable[[Any], Iterable[str]], least: int = 1) -> tuple[Any, list[str]]:
    """A sparse matrix of rows by the features that at least `least` of them have, and those features."""
    vectorizer = CountVectorizer(analyzer=features, min_df=least, dtype=np.float32)
    return sparse.csr_array(vectorizer.fit_transform(rows)), vectorizer.get_feature_names_out().tolist()


def scales(passages: Sequence[str], language: str) -> Any:
    return sparse.diags_array([scale(passage, language) for passage in passages])
