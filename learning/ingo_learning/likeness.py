"""Which words are used like a given one. Counting is far quicker than word2vec, and as good on a chat."""

import numpy as np

from ingo_learning.arrays import NOBODY, Flags, Ints, thinning
from ingo_learning.chunks import Kind
from ingo_learning.corpus import Corpus

_REACH = 5  # words on each side
_FEWEST_USES = 3
_MOST_USES, _MOST_USES_OF_A_WORD = 1_000_000, 1_000


class Likeness:
    """A word is a vector of positive PMI: with the word before it, the word after it, and the content words nearby."""

    def __init__(self, corpus: Corpus, messages: Flags) -> None:
        self._size, tokens = len(corpus.words), corpus.tokens
        content = (corpus.kinds <= Kind.PREDICATE) & (corpus.counts >= _FEWEST_USES)
        uses = np.flatnonzero(messages.repeat(corpus.lengths) & content[tokens])
        counts = np.bincount(tokens[uses], minlength=self._size)
        chances = thinning(counts * (counts >= _FEWEST_USES), _MOST_USES_OF_A_WORD, _MOST_USES)
        uses = uses[np.random.default_rng(0).random(len(uses)) < chances[tokens[uses]]]

        pairs, meetings = np.unique(_pairs(corpus, uses, content), return_counts=True)
        contexts, words = np.divmod(pairs, self._size)
        spread = np.bincount(contexts, meetings) ** 0.75
        pmi = np.log(meetings / np.bincount(words, meetings)[words] / spread[contexts] * spread.sum())
        self._words, self._contexts, self._pmi = words[pmi > 0], contexts[pmi > 0], pmi[pmi > 0]

    def nearest(self, word: int, count: int) -> list[int]:
        """By cosine, with every vector lengthened, or one chance meeting would make a rare word the nearest."""
        if not (its := self._words == word).any():
            return []
        own = np.bincount(self._contexts[its], self._pmi[its], self._contexts.max() + 1)
        squares = np.bincount(self._words, self._pmi**2)
        likeness = np.bincount(self._words, self._pmi * own[self._contexts] * ~its)
        likeness = likeness / np.sqrt(squares + squares[squares > 0].mean())
        return [other for other in np.argsort(-likeness, kind="stable")[:count].tolist() if likeness[other]]


def _pairs(corpus: Corpus, uses: Ints, content: Flags) -> Ints:
    """Each meeting of a word and a context, as one number."""
    size, words, pairs = len(corpus.words), corpus.tokens[uses], []
    for offset in (*range(-_REACH, 0), *range(1, _REACH + 1)):
        others = corpus.beside(uses, offset).astype(np.int64)
        pairs.append((others * size + words)[(others != NOBODY) & content[others]])
        if abs(offset) == 1:  # these come after the nearby words, and the edge of the message is one more word
            pairs.append((size + 2 * (others - NOBODY) + (offset > 0)) * size + words)
    return np.concatenate(pairs)
