"""The encoder as a masked language model: what kind of word does a context call for?

Its three kinds of vector share one space, that of the word embeddings, so any two can be compared by cosine.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ingo_filter.encoder.base import load_base
from ingo_filter.encoder.tokenizer import MAX_TOKENS
from ingo_filter.encoder.weights import Array
from ingo_lexicon.text.tokens import is_japanese

Passage = Sequence[str]  # the text before the first mask, between each two, and after the last

WIDTH = 768
_MAX_WORD = 30  # characters
_KANJI = re.compile("[㐀-鿿]")
_JOINER = "\u2603"  # put before a text so that it is tokenised as the rest of a word, and not as a new one


class MaskedModel:
    """`encoder` is True, or the folder that holds the base. Raises IngoError if it cannot be had."""

    def __init__(self, encoder: bool | Path = True) -> None:
        self._base = load_base(None if isinstance(encoder, bool) else Path(encoder))

    def predict(self, passages: Sequence[Passage]) -> Array:
        """Return a vector for each mask of each passage, in order: the embedding that the model expects there."""
        base, sequences = self._base, [self._ids(passage) for passage in passages]
        states = [
            states[np.equal(ids, base.mask_id)]
            for ids, states in zip(sequences, base.hidden_states(sequences), strict=True)
        ]
        return base.predictions(np.concatenate(states)) if states else np.zeros((0, WIDTH), np.float32)

    def probe(self, words: Sequence[str]) -> Array:
        """Return, for each word, what the model expects to see listed after it. This suits rare words too."""
        clipped = [word[:_MAX_WORD] for word in words]
        return self.predict([(f"{w}や", "など") if is_japanese(w) else (f"{w}, ", " and so on") for w in clipped])

    def embed(self, words: Sequence[str]) -> Array:
        """Return each word's static embedding: the mean of its pieces', of which the longer count for more."""
        vectors = np.zeros((len(words), WIDTH), np.float32)
        for row, word in enumerate(word[:_MAX_WORD] for word in words):
            if ids := self._continuation(word) if is_japanese(word) else self._base.tokenize(word).ids:
                pieces = (self._base.piece(token).lstrip("▁") for token in ids)
                sizes = np.array([len(piece) + len(_KANJI.findall(piece)) for piece in pieces], np.float32)
                vectors[row] = sizes @ self._base.embeddings(ids)
        return unit(vectors)

    def _ids(self, passage: Passage) -> list[int]:
        """Text that would push a mask past the encoder's limit is cut."""
        room = MAX_TOKENS // len(passage) - 1
        ids = self._base.tokenize(passage[0]).ids[-room:]
        for text in passage[1:]:
            following = self._base.tokenize(text).ids if text.startswith(" ") else self._continuation(text)
            ids += [self._base.mask_id, *following[:room]]
        return ids

    def _continuation(self, text: str) -> list[int]:
        ids, spans = self._base.tokenize(_JOINER + text)
        return [token for token, (_, end) in zip(ids, spans, strict=True) if end > len(_JOINER)]


def unit(vectors: NDArray[np.floating[Any]]) -> Array:
    """Scale each vector to length 1. Zeros stay zeros."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6), np.float32)
