"""Distributional similarity from co-occurrence counts. Nothing is fitted, and it is far quicker than word2vec."""

import numpy as np

from ingo_learning.corpus import Corpus
from ingo_learning.corpus.arrays import MISSING, Flags, Ints, sampling_rates
from ingo_learning.corpus.tokenising import Kind

_REACH = 5  # words on each side
_MIN_USES = 3
_MAX_USES, _MAX_USES_OF_A_WORD = 1_000_000, 1_000


class Similarity:
    """A word is a vector of positive PMI: with the word before it, the word after it, and the content words nearby."""

    def __init__(self, corpus: Corpus, messages: Flags) -> None:
        self._size, tokens = len(corpus.words), corpus.tokens
        content = (corpus.kinds <= Kind.PREDICATE) & (corpus.counts >= _MIN_USES)
        uses = np.flatnonzero(messages.repeat(corpus.lengths) & content[tokens])
        counts = np.bincount(tokens[uses], minlength=self._size)
        chances = sampling_rates(counts * (counts >= _MIN_USES), _MAX_USES_OF_A_WORD, _MAX_USES)
        uses = uses[np.random.default_rng(0).random(len(uses)) < chances[tokens[uses]]]

        pairs, frequencies = np.unique(_pairs(corpus, uses, content), return_counts=True)
        contexts, words = np.divmod(pairs, self._size)
        spread = np.bincount(contexts, frequencies) ** 0.75
        pmi = np.log(frequencies / np.bincount(words, frequencies)[words] / spread[contexts] * spread.sum())
        self._words, self._contexts, self._pmi = words[pmi > 0], contexts[pmi > 0], pmi[pmi > 0]

    def nearest(self, word: int, count: int) -> list[int]:
        """The most similar words, by a cosine smoothed so that one co-occurrence cannot put a rare word first."""
        if not (its := self._words == word).any():
            return []
        own = np.bincount(self._contexts[its], self._pmi[its], self._contexts.max() + 1)
        squares = np.bincount(self._words, self._pmi**2)
        similarity = np.bincount(self._words, self._pmi * own[self._contexts] * ~its)
        similarity = similarity / np.sqrt(squares + squares[squares > 0].mean())
        return [other for other in np.argsort(-similarity, kind="stable")[:count].tolist() if similarity[other]]


def _pairs(corpus: Corpus, uses: Ints, content: Flags) -> Ints:
    """Each co-occurrence of a word and a context, as one number."""
    size, words, pairs = len(corpus.words), corpus.tokens[uses], []
    for offset in (*range(-_REACH, 0), *range(1, _REACH + 1)):
        others = corpus.beside(uses, offset).astype(np.int64)
        pairs.append((others * size + words)[(others != MISSING) & content[others]])
        if abs(offset) == 1:  # these come after the nearby words, and the edge of the message is one more word
            pairs.append((size + 2 * (others - MISSING) + (offset > 0)) * size + words)
    return np.concatenate(pairs)
