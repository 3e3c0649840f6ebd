"""Label the sense of each use in a corpus without supervision, from the conversation before and after it.

A use draws its neighbours either from the coded sense, which all terms of the category share, or from its own word's
literal sense. Expectation-maximisation finds both, starting from the uses that are surely coded. Each use is judged by
counts from other conversations only, or it would confirm its own guess.
"""

from typing import Any

import numpy as np
from scipy import sparse, special

from ingo_learning.corpus import Corpus
from ingo_learning.corpus.arrays import Flags, Floats, Ints, numbered
from ingo_learning.corpus.matrices import one_hot
from ingo_learning.corpus.tokenising import Kind

_ROUNDS = 10

# Neighbours repeat each other, so each kind gets only part of a vote.
_SLOT, _MESSAGE, _AROUND, _REPEAT, _CLASS = 0.5, 0.6, 0.4, 0.6, 0.5
_MAX_FROM_SETTING = 5.0
_HEAD_START = 0.3  # for the coded sense, whose first examples show only part of it
_FULL_AGREEMENT = 0.4

# Each sense starts from this many ordinary uses, and always draws a share of its neighbours from ordinary talk.
_CODED_SMOOTHING, _LITERAL_SMOOTHING = 50, 25
_SMALL_TALK = 0.35


class SenseLabeller:
    def __init__(self, corpus: Corpus, classes: Ints, plain: Ints) -> None:
        """`classes` has each word's concept class, or MISSING; `plain` is a sample of ordinary uses of nouns."""
        self._corpus, self._classes = corpus, one_hot(classes, classes.max(initial=0) + 1)
        self._usual = [view.sum(axis=0) for view in self._views(plain)]

    def guess(self, uses: Ints, sure: Flags, teaching: Flags) -> Floats:
        """The chance that each use is coded. Only `teaching` uses shape the coded sense."""
        corpus = self._corpus
        words = numbered(corpus.tokens[uses])
        conversations = numbered(corpus.conversations[corpus.message_of(uses)])
        topics = numbered(words, conversations)
        repeats = np.bincount(topics)[topics]
        views = [
            _View(view, usual, words, conversations) for view, usual in zip(self._views(uses), self._usual, strict=True)
        ]
        chances, literal = sure.astype(float), np.zeros(len(uses))
        for _ in range(_ROUNDS):
            ratios = [view.ratios(chances * teaching / repeats**0.5, literal / repeats**0.5) for view in views]
            slots, message, around = (ratios[at] + _CLASS * ratios[at + 3] for at in range(3))
            own = _SLOT * slots + _MESSAGE * message
            # A word seldom changes its sense within a conversation.
            repeated = (np.bincount(topics, own)[topics] - own) / np.maximum(repeats - 1, 1) ** 0.5
            setting = _AROUND * around + _REPEAT * repeated
            odds = (
                own + _agreement(own, setting) * np.clip(setting, -_MAX_FROM_SETTING, _MAX_FROM_SETTING) + _HEAD_START
            )
            chances = np.where(sure, 1.0, _with_priors(odds, words))
            literal = 1 - chances
        return chances

    def leanings(self, uses: Ints, chances: Floats) -> Floats:
        """For each word, how much more it is said around the coded uses than elsewhere, in bits."""
        corpus, messages = self._corpus, self._corpus.message_of(uses)
        talk = (corpus.nearby[messages] > 0) + one_hot(messages, len(corpus))
        expected = corpus.counts / len(corpus) * (chances @ talk).sum()
        observed: Floats = chances @ (talk @ corpus.bags > 0)
        return np.asarray(np.log2((observed + 2) / (expected + 2)), float)

    def _views(self, uses: Ints) -> list[Any]:
        """Matrices by use: the words beside it, those of its message and those around that; then their classes."""
        corpus, messages = self._corpus, self._corpus.message_of(uses)
        slots = [one_hot(corpus.beside(uses, offset), len(corpus.words)) for offset in (-2, -1, 1, 2)]
        itself = one_hot(corpus.tokens[uses], len(corpus.words))
        content = sparse.diags_array((corpus.kinds <= Kind.PREDICATE).astype(float))
        bags = [corpus.bags[messages], (corpus.nearby[messages] > 0) @ corpus.bags]
        bags = [((bag - bag.multiply(itself)) @ content) > 0 for bag in bags]
        classes = sparse.hstack([slot @ self._classes for slot in slots]), *(bag @ self._classes > 0 for bag in bags)
        return [sparse.hstack(slots), *bags, *classes]


class _View:
    """One kind of neighbour, for each use."""

    def __init__(self, matrix: Any, usual: Floats, words: Ints, conversations: Ints) -> None:
        self._uses, features = matrix.nonzero()
        self._lengths = np.bincount(self._uses, minlength=len(words))
        counts = usual + matrix.sum(axis=0) + 0.5
        self._usual = counts[features] / counts.sum()
        self._coded = self._groups(features, np.zeros_like(words), conversations)
        self._literal = self._groups(features, words, conversations)

    def ratios(self, coded: Floats, literal: Floats) -> Floats:
        """How much likelier each use's neighbours are in the coded sense, as a logarithm, given the uses' weights."""
        ratios = self._likelihoods(coded, self._coded, _CODED_SMOOTHING)
        ratios /= self._likelihoods(literal, self._literal, _LITERAL_SMOOTHING)
        return np.bincount(self._uses, np.log(ratios), len(coded)).astype(float)

    def _groups(self, features: Ints, senses: Ints, conversations: Ints) -> tuple[Ints, ...]:
        pairs = numbered(senses[self._uses], features)
        return senses, numbered(senses, conversations), pairs, numbered(pairs, conversations[self._uses])

    def _likelihoods(self, weights: Floats, groups: tuple[Ints, ...], usual_uses: float) -> Floats:
        smoothing = usual_uses * max(self._lengths.mean(), 1)
        totals, counts = _elsewhere(weights * self._lengths, *groups[:2]), _elsewhere(weights[self._uses], *groups[2:])
        shares = (counts + smoothing * self._usual) / (totals[self._uses] + smoothing)
        return np.asarray((1 - _SMALL_TALK) * shares + _SMALL_TALK * self._usual, float)


def _elsewhere(values: Floats, groups: Ints, parts: Ints) -> Floats:
    """For each value, the sum over its group without its own part."""
    return (np.bincount(groups, values)[groups] - np.bincount(parts, values)[parts]).astype(float).clip(0)


def _agreement(own: Floats, setting: Floats) -> float:
    """1 where a conversation keeps to a topic, and 0 where its messages have nothing to do with each other."""
    if not (own.std() and setting.std()):
        return 0.0
    return float(np.clip(np.corrcoef(own, setting)[0, 1] / _FULL_AGREEMENT, 0, 1))


def _with_priors(odds: Floats, words: Ints) -> Floats:
    """Chances, once each word's share of coded uses has settled."""
    chances: Floats = special.expit(odds)
    for _ in range(30):
        shares = (np.bincount(words, chances) + 0.5) / (np.bincount(words) + 1.5)
        chances = special.expit(odds + special.logit(shares)[words])
    return chances
