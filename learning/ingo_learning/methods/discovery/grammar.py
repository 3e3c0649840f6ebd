"""In place of a tagger: whether the common words beside a word are those that stand beside the known terms.

"to legalize it" and "medical use" belong to the talk, but no known term could take their place.
"""

from typing import NamedTuple

import numpy as np

from ingo_learning.corpus import Corpus
from ingo_learning.corpus.arrays import Flags, Floats, Ints
from ingo_lexicon.text.tokens import is_japanese

_COMMON = 300  # words told apart; all rarer ones count as one
_REPEATED = _COMMON + 1
_SAMPLE = 20_000  # messages, to tell the language
_KNOWN_PRIOR, _OWN_PRIOR = 30, 10  # in uses
_CREDIT = 0.4  # for neighbours that the known terms have more often than other words do


class Neighbours(NamedTuple):
    """What stands at one offset from each of some uses."""

    words: Ints
    known: Floats  # the chance of that beside a known term
    usual: Floats  # and beside any word

    @classmethod
    def of(cls, frame: Ints, rows: Ints, seeds: Flags, weights: Floats) -> "Neighbours":
        usual = _chances(np.bincount(frame, minlength=_REPEATED + 1) + 1.0)
        known = _chances(np.bincount(frame[seeds], weights / weights.mean(), len(usual)) + _KNOWN_PRIOR * usual)
        words = frame[rows]
        return cls(words, known[words], usual[words])

    def misfit(self, owners: Ints, weights: Floats) -> Floats:
        """For each word, how much better its own other uses predict these neighbours than the known terms' do."""
        weights = weights * (self.words != _REPEATED)
        totals, pairs = np.bincount(owners, weights), owners * (_REPEATED + 1) + self.words
        own = np.bincount(pairs, weights)[pairs] - weights + _OWN_PRIOR * self.known
        own /= totals[owners] - weights + _OWN_PRIOR
        gains = np.log(own / self.known) - _CREDIT * np.log(self.known / self.usual)
        return np.asarray(np.bincount(owners, weights * gains) / (totals + 2))


def frames(corpus: Corpus, words: Ints, beside: list[Ints]) -> list[Ints]:
    """Each neighbour's rank by frequency, or 0 for the edge of the message. Japanese has its tagger, and needs none."""
    sample = corpus.texts[:: len(corpus) // _SAMPLE + 1]
    if sum(map(is_japanese, sample)) > len(sample) / 4:
        return []
    ranks = np.minimum(np.argsort(np.argsort(-corpus.counts, kind="stable")) + 1, _COMMON)
    ranks = np.append(ranks, 0).astype(np.int16)
    # An advertisement posted many times is no habit of its word.
    phrases = np.column_stack([words, *beside])
    first = np.zeros(len(words), bool)
    first[np.unique(phrases.view(f"V{phrases.strides[0]}"), return_index=True)[1]] = True
    return [np.where(first, ranks[side], _REPEATED) for side in beside]


def _chances(counts: Floats) -> Floats:
    return np.asarray(counts / counts[:_REPEATED].sum())
