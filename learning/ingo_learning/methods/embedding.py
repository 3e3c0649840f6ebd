"""Word vectors, by gensim's word2vec and from counts."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from gensim.models import Word2Vec
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from ingo_learning.corpus import Corpus
from ingo_learning.corpus.arrays import Flags, Floats, Ints
from ingo_learning.corpus.matrices import one_hot
from ingo_learning.corpus.tokenising import Kind

# Set by hand.
_DIMENSIONS, _TOPIC_DIMENSIONS = 64, 128
_MIN_USES = 3  # of a word that gets a vector
_MAX_PAIRS, _MAX_PAIRS_OF_A_MESSAGE = 40_000_000, 5_000  # of words, counted for the topic vectors
_TOKENS_TO_SEE = 15_000_000  # a small chat is read many times, and a large one once or twice
_MAX_EPOCHS = 30


def embed(corpus: Corpus, seed: int = 0) -> Floats:
    """A word2vec unit vector for each word, or zeros for one that is too rare."""
    messages = np.ones(len(corpus), bool)
    epochs = int(np.clip(_TOKENS_TO_SEE // max(len(corpus.tokens), 1), 1, _MAX_EPOCHS))
    return word2vec(corpus, messages, seed, min_count=_MIN_USES, vector_size=_DIMENSIONS, epochs=epochs, alpha=0.05)


def word2vec(
    corpus: Corpus, messages: Flags, seed: int, kept: Flags | bool = True, *, min_count: int, **settings: Any
) -> Floats:
    """Train on the `kept` words of these messages. One thread, as more would make each run differ."""
    model = Word2Vec(min_count=min_count, seed=seed, workers=1, **settings)
    counts = np.bincount(corpus.tokens[messages.repeat(corpus.lengths)], minlength=len(corpus.words)) * kept
    vectors = np.zeros((len(corpus.words), model.vector_size), np.float32)
    if frequent := {str(word): int(counts[word]) for word in np.flatnonzero(counts >= min_count)}:
        model.build_vocab_from_freq(frequent)
        model.train(_Sentences(corpus, messages), total_examples=int(messages.sum()), epochs=model.epochs)
        vectors[[int(key) for key in model.wv.index_to_key]] = model.wv.get_normed_vectors()
    return vectors


def topic_vectors(corpus: Corpus, seed: int = 0) -> Floats:
    """A centred unit vector for each word, or zeros. Words are alike here if they come up in the same talk."""
    counts = corpus.counts
    topical = (counts >= _MIN_USES) & (corpus.kinds != Kind.FUNCTION) & (counts < max(len(corpus) / 50, 100))
    bags = corpus.bags @ sparse.diags_array(topical.astype(np.float32))
    # Pairs grow with the square of a message's length, so each message is counted with a chance that bounds them.
    lengths = np.diff(bags.indptr)
    costs = lengths * (corpus.nearby.astype(bool) @ lengths + lengths)
    chances = np.minimum(1, _MAX_PAIRS_OF_A_MESSAGE / np.maximum(costs, 1))
    chances *= min(1, _MAX_PAIRS / max(chances @ costs, 1))
    counted = np.flatnonzero(np.random.default_rng(seed).random(len(corpus)) < chances)
    pairs = bags[counted].T.tocsr() @ ((corpus.nearby[counted] + one_hot(counted, len(corpus), 2)) @ bags)
    return factorise(pairs - sparse.diags_array(pairs.diagonal()), _TOPIC_DIMENSIONS)


def factorise(pairs: Any, dimensions: int) -> Floats:
    """Vectors from a sparse matrix of how often each word meets each context: the SVD of its positive PMI."""
    pairs = pairs.tocoo()
    words, contexts = pairs.sum(axis=1), pairs.sum(axis=0) ** 0.75
    pmi = np.log(pairs.data / words[pairs.row] / contexts[pairs.col] * contexts.sum())
    positive = pmi > 0
    pmi = pmi[positive]
    (seen, rows), (_, columns) = (_renumbered(side[positive]) for side in (pairs.row, pairs.col))
    vectors = np.zeros((pairs.shape[0], dimensions), np.float32)
    if len(pmi):
        pmi /= (np.bincount(rows, pmi**2) ** 0.25).astype(pmi.dtype)[rows]  # or the commonest words would rule
        left, strengths, _ = randomized_svd(
            sparse.csr_array((pmi, (rows, columns))), dimensions, n_iter=2, random_state=0
        )
        vectors[seen, : len(strengths)] = left * strengths**0.5
    return centred(vectors)


def centred(vectors: Floats) -> Floats:
    """Unit vectors without what all words share. Zeros stay zeros."""
    has = vectors.any(axis=1, keepdims=True)
    moved = (vectors - vectors.sum(axis=0) / max(int(has.sum()), 1)) * has
    return np.asarray(moved / np.maximum(np.linalg.norm(moved, axis=1, keepdims=True), 1e-6), np.float32)


def _renumbered(numbers: Ints) -> tuple[Ints, Ints]:
    """Like `np.unique` with its inverse, without the sort."""
    present = np.bincount(numbers) > 0
    return np.flatnonzero(present), (present.cumsum(dtype=np.int32) - 1)[numbers]


class _Sentences:
    """gensim reads its input once an epoch. Words go by number, as a term and a lemma can be spelled alike."""

    def __init__(self, corpus: Corpus, messages: Flags) -> None:
        self._corpus, self._messages = corpus, messages
        self._keys = np.array([str(word) for word in range(len(corpus.words))], object)

    def __iter__(self) -> Iterator[list[str]]:
        tokens, starts = self._corpus.tokens, self._corpus.starts
        for message in np.flatnonzero(self._messages):
            yield self._keys[tokens[starts[message] : starts[message + 1]]].tolist()
