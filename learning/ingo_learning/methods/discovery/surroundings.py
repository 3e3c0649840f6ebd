"""What lies around each use of a word, with the word itself hidden."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg, sparse

from ingo_learning.corpus import CONVERSATION, Corpus
from ingo_learning.corpus.arrays import MISSING, Floats, Ints
from ingo_learning.corpus.matrices import one_hot, with_values
from ingo_learning.corpus.tokenising import Kind
from ingo_learning.methods.discovery.grammar import frames
from ingo_learning.methods.embedding import centred, factorise

_OFFSETS = {-2: 0.7, -1: 1.0, 1: 1.0, 2: 0.7}
_REACH, _FADING = 4, 0.85  # messages on each side, and how much less each counts than the one before
_TOPIC_DIMENSIONS, _SLOT_DIMENSIONS, _SETTING_DIMENSIONS = 128, 100, 48
_MAX_PAIRS, _MAX_PAIRS_OF_A_MESSAGE = 40_000_000, 5_000  # of words, counted for the topic vectors
_MAX_STUDIED = 60_000  # uses, from which settings are learned


class View(NamedTuple):
    """One sight of every use: a sparse matrix of uses by words, kept as `picks @ bags - own` to save memory."""

    picks: Any
    bags: Any
    own: Any
    vectors: Floats  # what each word seen there means

    def words(self, rows: Ints) -> Any:
        return self.picks[rows] @ self.bags - self.own[rows]

    def times(self, weights: Floats) -> Floats:
        return np.asarray(self.picks @ (self.bags @ weights) - self.own @ weights)


class Surroundings:
    """A row is an index into `uses`."""

    def __init__(self, corpus: Corpus, uses: Ints, vectors: Floats, rng: np.random.Generator) -> None:
        self.uses, self.words, self.messages = uses, corpus.tokens[uses], corpus.message_of(uses)
        size = len(corpus.words)
        self.counts = np.bincount(self.words, minlength=size)
        # One conversation's uses of a word mostly share a sense, and are not separate evidence of it.
        length = int(np.clip(len(corpus) // 300, 1, CONVERSATION))  # or a small chat would have too few
        self.conversations = corpus.conversations(length)[self.messages]
        mentions = self.conversations.astype(np.int64) * size + self.words
        _, self.mentions, repeats = np.unique(mentions, return_inverse=True, return_counts=True)
        self.repeats = repeats[self.mentions].astype(np.float32)

        beside = [corpus.beside(uses, offset) for offset in _OFFSETS]
        self.frames = frames(corpus, self.words, beside)
        near = _near_messages(corpus)
        self.topics = _topic_vectors(corpus, near, rng)
        near = near[self.messages]
        self.slots = factorise(self._slot_counts(beside, size), _SLOT_DIMENSIONS)
        with_edge = np.pad(np.hstack([self.topics, 0.7 * centred(vectors)]), ((0, 1), (0, 0)))
        self.meanings = with_edge[:-1]

        self.slot_views = self._slot_views(beside, with_edge)
        bags, lengths = _weighted_bags(corpus)
        self._message = self._bag_view(one_hot(self.messages, len(corpus)), bags, lengths, 0.5)
        self.views = [*self.slot_views, self._message, self._bag_view(near, bags, lengths, 2)]
        self._learn_settings(rng)

    def settings(self, rows: Ints) -> Floats:
        """Each use as a point, along the axes on which different words' surroundings differ most."""
        points = sum(view.words(rows) @ axes for view, axes in zip(self.views, self._axes, strict=True))
        return np.asarray(points - self._origin)

    def mean_topics(self, rows: Ints, groups: Ints, count: int) -> Floats:
        """For each group of rows, a unit vector of what their messages are about."""
        sums = one_hot(groups, count).T @ self._message.words(rows) @ self.topics
        return np.asarray(sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-6))

    def _learn_settings(self, rng: np.random.Generator) -> None:
        """Find the axes from a few uses of each word."""
        counts = self.counts[self.words]
        rows = np.flatnonzero((counts >= 8) & (rng.random(len(counts)) < np.minimum(1, 30 / counts) / self.repeats))
        rows = rows[np.argsort(rng.permutation(len(self.counts))[self.words[rows]], kind="stable")[:_MAX_STUDIED]]
        parts = [view.vectors[:, _TOPIC_DIMENSIONS:] for view in self.slot_views] + [self.topics] * 2
        middle, axes, self.reliability = _discriminants(
            np.hstack([view.words(rows) @ part for view, part in zip(self.views, parts, strict=True)]),
            np.unique(self.words[rows], return_inverse=True)[1],
        )
        pieces = np.split(axes, np.cumsum([part.shape[1] for part in parts])[:-1])
        self._axes = [part @ piece for part, piece in zip(parts, pieces, strict=True)]
        self._origin = middle @ axes

    def _slot_views(self, beside: Sequence[Ints], vectors: Floats) -> list[View]:
        """The edge of the message is seen as one more word, the last."""
        width = len(vectors)
        itself = sparse.eye_array(width, dtype=np.float32, format="csr")
        nothing = sparse.csr_array((len(self.uses), width), dtype=np.float32)
        return [
            View(one_hot(words % width, width, weight * (words != self.words)), itself, nothing, vectors)
            for words, weight in zip(beside, _OFFSETS.values(), strict=True)
        ]

    def _bag_view(self, picks: Any, bags: Any, lengths: Floats, floor: float) -> View:
        """The words of the picked messages, scaled to about unit length. `picks` is scaled in place."""
        picked = np.diff(picks.indptr)
        held = picks.data * (bags[picks.indices, self.words.repeat(picked)] if picks.nnz else 0)
        own, own_squared = with_values(picks, held).sum(axis=1), with_values(picks, held**2).sum(axis=1)
        scale = (np.maximum(with_values(picks, picks.data**2) @ lengths - own_squared, 0) + floor) ** -0.5
        picks.data *= scale.repeat(picked)
        return View(picks, bags, one_hot(self.words, len(self.counts), scale * own), self.meanings)

    def _slot_counts(self, beside: Sequence[Ints], size: int) -> Any:
        own = one_hot(self.words, size).T
        counts = sparse.hstack([own @ one_hot(words - MISSING, size + 1) for words in beside], "csr")
        return counts[:, np.flatnonzero(counts.sum(axis=0) >= 5)]


def _discriminants(points: Floats, classes: Ints) -> tuple[Floats, Floats, Floats]:
    """Linear discriminant analysis: the mean, the axes, and how reliably one point tells its class on each."""
    total, sizes = max(len(points), 1), np.bincount(classes)
    middle = points.sum(axis=0) / total
    points -= middle
    # Each point is paired with the mean of its class's others, so that it does not predict itself.
    others = (one_hot(classes, len(sizes)).T @ points)[classes]
    others -= points
    others /= np.maximum(sizes - 1, 1).astype(np.float32)[classes, None]
    between, spread = points.T @ others / total, points.T @ points / total
    ridge = np.eye(len(spread)) * (0.1 * spread.diagonal().mean() + 1e-6)
    shares, axes = linalg.eigh(between, spread + ridge)
    best = slice(len(shares) - min(_SETTING_DIMENSIONS, len(sizes) // 20), None)
    shares, axes = shares[best], axes[:, best].astype(np.float32)
    scales = np.sqrt(((spread @ axes) * axes).sum(axis=0) + 1e-9)
    return middle, axes / scales, np.clip(shares / scales**2, 0.005, 0.9).astype(np.float32)


def _near_messages(corpus: Corpus) -> Any:
    """A sparse matrix of messages by the messages around them."""
    near = far = step = one_hot(corpus.previous, len(corpus))
    for _ in range(_REACH - 1):
        far = far @ step * np.float32(_FADING)
        near = near + far
    return (near + near.T).tocsr()


def _weighted_bags(corpus: Corpus) -> tuple[Any, Floats]:
    """Each message's words, and its squared length. Rare words say more than common ones, and particles little."""
    bags = corpus.bags
    spread = bags.sum(axis=0, dtype=np.int32)
    weights = np.log((len(corpus) + 1) / (spread + 1)) / np.log(len(corpus)) * (spread > 1)
    weights[corpus.kinds == Kind.FUNCTION] *= 0.3
    weights = weights.astype(np.float32)
    lengths = with_values(bags, (weights**2)[bags.indices]).sum(axis=1)
    return with_values(bags, weights[bags.indices]), lengths


def _topic_vectors(corpus: Corpus, near: Any, rng: np.random.Generator) -> Floats:
    """Words are alike here if they come up in the same talk."""
    counts = corpus.counts
    telling = (counts >= 3) & (corpus.kinds != Kind.FUNCTION) & (counts < max(len(corpus) / 50, 100))
    bags = corpus.bags @ sparse.diags_array(telling.astype(np.float32))
    # Pairs grow with the square of a message's length, so each message is counted with a chance that bounds them.
    lengths = np.diff(bags.indptr)
    costs = lengths * (near.astype(bool) @ lengths + lengths)
    chances = np.minimum(1, _MAX_PAIRS_OF_A_MESSAGE / np.maximum(costs, 1))
    chances *= min(1, _MAX_PAIRS / max(chances @ costs, 1))
    counted = np.flatnonzero(rng.random(len(corpus)) < chances)
    picks = near[counted] + one_hot(counted, len(corpus), 2)
    pairs = bags[counted].T.tocsr() @ (picks @ bags)
    pairs -= sparse.diags_array(pairs.diagonal())
    return factorise(pairs, _TOPIC_DIMENSIONS)
