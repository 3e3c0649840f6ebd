"""The context of each use of a word, with the word itself hidden: its neighbours, its message and nearby messages."""

from typing import Any, NamedTuple

import numpy as np

from ingo_learning.corpus import Corpus
from ingo_learning.corpus.arrays import Flags, Floats, Ints, numbered, sampling_rates
from ingo_learning.corpus.matrices import one_hot, with_values
from ingo_learning.corpus.tokenising import Kind

OFFSETS = (-2, -1, 1, 2)  # of the neighbours
_MAX_USES, _MAX_USES_OF_A_WORD = 1_500_000, 3_000  # bound time and memory
_FUNCTION_WEIGHT = 0.05  # of a particle or mark, relative to a content word as rare; set by hand


class View(NamedTuple):
    """A sparse matrix of uses by the words around them, kept as `picks @ bags - own` to save memory."""

    picks: Any  # uses by messages
    bags: Any  # messages by words
    own: Any  # uses by words: the hidden word's share

    def rows(self, rows: Ints) -> Any:
        return self.picks[rows] @ self.bags - self.own[rows]

    def dot(self, weights: Floats) -> Floats:
        """For each use, the weighted sum of the words around it."""
        return np.asarray(self.picks @ (self.bags @ weights) - self.own @ weights)


class Contexts:
    """The uses that discovery examines. A row is an index into `uses`, and into each of the other arrays."""

    def __init__(self, corpus: Corpus, possible: Flags, seeds: Ints, seed: int) -> None:
        """Take the uses of the `possible` words, sampled if there are too many, and all the `seeds`."""
        self.corpus, self.uses = corpus, _sample(corpus, possible, seeds, seed)
        self.words, self.messages = corpus.tokens[self.uses], corpus.message_of(self.uses)
        self.conversations, self.accounts = corpus.conversations[self.messages], corpus.accounts[self.messages]
        # The edge of a message is one more word, the last.
        self.neighbours = [corpus.beside(self.uses, offset) % (len(corpus.words) + 1) for offset in OFFSETS]
        bags = _weighted_bags(corpus)
        self.views = {
            "message": self._view(one_hot(self.messages, len(corpus)), bags, smoothing=0.3),
            "nearby": self._view(corpus.nearby[self.messages], bags, smoothing=1),
        }

    def _view(self, picks: Any, bags: Any, smoothing: float) -> View:
        """The words of the picked messages, scaled to about unit length. `picks` is scaled in place."""
        picked, squares = np.diff(picks.indptr), with_values(bags, bags.data**2).sum(axis=1)
        held = picks.data * (bags[picks.indices, self.words.repeat(picked)] if picks.nnz else 0)
        own, own_squared = with_values(picks, held).sum(axis=1), with_values(picks, held**2).sum(axis=1)
        scale = (np.maximum(with_values(picks, picks.data**2) @ squares - own_squared, 0) + smoothing) ** -0.5
        picks.data *= scale.repeat(picked)
        return View(picks, bags, one_hot(self.words, bags.shape[1], scale * own))


def _sample(corpus: Corpus, possible: Flags, seeds: Ints, seed: int) -> Ints:
    """Keep one use of a word in each message, and copies of a message once."""
    rng = np.random.default_rng(seed)
    rates = sampling_rates(corpus.counts * possible, _MAX_USES_OF_A_WORD, _MAX_USES)
    uses = np.union1d(np.flatnonzero(rng.random(len(corpus.tokens), np.float32) < rates[corpus.tokens]), seeds)
    wordings = numbered(corpus.bags @ (rng.integers(2**40, size=len(corpus.words)) * corpus.distinctive))
    pairs = numbered(wordings[corpus.message_of(uses)], corpus.tokens[uses])
    return np.sort(uses[np.unique(pairs, return_index=True)[1]])


def _weighted_bags(corpus: Corpus) -> Any:
    """Messages by words, weighted by squared inverse document frequency."""
    frequencies = corpus.bags.sum(axis=0, dtype=np.int32)
    weights = (np.log((len(corpus) + 1) / (frequencies + 1)) / np.log(len(corpus))) ** 2
    weights[corpus.kinds == Kind.FUNCTION] *= _FUNCTION_WEIGHT
    return with_values(corpus.bags, weights.astype(np.float32)[corpus.bags.indices])
