"""Word vectors, by gensim's word2vec."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from gensim.models import Word2Vec

from ingo_lexicon.learn.corpus import Corpus, Floats, Ints

_DIMENSIONS = 64
_TOKENS_TO_SEE = 15_000_000  # a small chat is read many times, and a large one once or twice
_MOST_EPOCHS = 30


def embed(corpus: Corpus, seed: int = 0) -> Floats:
    """A unit vector for each word, or zeros for one that is too rare."""
    epochs = int(np.clip(_TOKENS_TO_SEE // max(len(corpus.tokens), 1), 1, _MOST_EPOCHS))
    messages = np.arange(len(corpus))
    return word2vec(corpus, messages, seed, min_count=3, vector_size=_DIMENSIONS, epochs=epochs, alpha=0.05)


def word2vec(corpus: Corpus, messages: Ints, seed: int, min_count: int, **settings: Any) -> Floats:
    """Train on these messages. One thread, because more would make the result differ from run to run."""
    model = Word2Vec(min_count=min_count, seed=seed, workers=1, **settings)
    chosen = np.zeros(len(corpus), bool)
    chosen[messages] = True
    counts = np.bincount(corpus.tokens[chosen[corpus.message_of]], minlength=len(corpus.words))
    vectors = np.zeros((len(corpus.words), model.vector_size), np.float32)
    if frequent := {str(word): int(counts[word]) for word in np.flatnonzero(counts >= min_count)}:
        model.build_vocab_from_freq(frequent)
        model.train(_Sentences(corpus, messages), total_examples=len(messages), epochs=model.epochs)
        vectors[[int(key) for key in model.wv.index_to_key]] = model.wv.get_normed_vectors()
    return vectors


def nearest(vectors: Floats, word: int, count: int) -> Ints:
    """The words most like this one, nearest first."""
    others = np.flatnonzero(vectors.any(axis=1) & vectors[word].any())
    others = others[others != word]
    return others[np.argsort(-(vectors @ vectors[word])[others], kind="stable")[:count]]


class _Sentences:
    """gensim reads its input once an epoch. Words go by number, as a term and a lemma can be spelled alike."""

    def __init__(self, corpus: Corpus, messages: Ints) -> None:
        self._corpus, self._messages = corpus, messages
        self._keys = np.array([str(word) for word in range(len(corpus.words))], object)

    def __iter__(self) -> Iterator[list[str]]:
        tokens, starts = self._corpus.tokens, self._corpus.starts
        for message in self._messages:
            yield self._keys[tokens[starts[message] : starts[message + 1]]].tolist()
