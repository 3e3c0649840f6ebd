"""Rank words by two routes: a second sense that stands out from their first, or a likeness to known terms."""

from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from ingo_learning.corpus.arrays import Flags, Floats, Ints
from ingo_learning.methods.discovery.signals import USUAL_BAR, Signals

_ROUNDS = 5
_COMPANY = _SLOT = 0.3
_ENOUGH_EVIDENCE = 10.0  # in log-odds, scaled by how well the word fits the slot
_ENOUGH_CONTEXT = 0.5
_UNGRAMMATICAL = 0.7


class Weights(NamedTuple):
    """How much each signal counts. `bench/discovery.py` sets each to 0 in turn."""

    literal: float = 0.33
    slot: float = 1.0
    repeats: float = 0.45
    likeness: float = 1.0
    grammar: float = 1.5


class Mixture(NamedTuple):
    """Each word's mentions, explained as partly coded and partly not."""

    evidence: Floats  # log-likelihood ratio against none being coded
    counts: Ints
    coded: Floats  # how many of them are
    shares: Floats
    chances: Floats  # for each mention

    @classmethod
    def fit(cls, owners: Ints, odds: Floats) -> "Mixture":
        ratios, counts = np.exp(np.clip(odds, -8, 6)), np.bincount(owners)
        shares = np.full(len(counts), 0.15)
        for _ in range(_ROUNDS):
            mixed = shares[owners] * (ratios - 1) + 1
            chances = shares[owners] * ratios / mixed
            coded = np.asarray(np.bincount(owners, chances), float)
            shares = (coded + 0.1) / (counts + 1)
        return cls(np.asarray(np.bincount(owners, np.log(mixed)), float), counts, coded, shares, chances)

    def mean(self, owners: Ints, values: Floats) -> Floats:
        """Over each word's coded mentions, shrunk towards 0."""
        return np.asarray(np.bincount(owners, self.chances * values) / (self.coded + 2))


class Ranking(NamedTuple):
    scores: Floats
    mixture: Mixture
    convincing: Flags
    companions: Flags  # they come with known terms and take another place in the sentence, so are no codewords
    relatedness: Floats  # to the topic, of the words that do not take the known terms' place


def rank(signals: Signals, weights: Weights | None = None) -> Ranking:
    s, w = signals, weights or Weights()
    height = (s.context + 0.3 * w.slot * s.slot) * s.repeats**w.repeats
    plain = Mixture.fit(s.owners, 2.5 * (height - s.bar))
    second = Mixture.fit(s.owners, 1.5 * (height - w.literal * s.literal - min(1.4 * s.bar, USUAL_BAR)))

    # 野菜 in a sale is unlike 野菜 anywhere else, whereas a word that only belongs to the topic is the same throughout.
    standing_out = np.arcsinh(second.evidence) - 3 / (second.coded + 1)
    misfit = s.known_slot - second.mean(s.owners, s.slot)
    camouflage = standing_out - w.slot * (0.9 * misfit + 2 * np.maximum(misfit - s.known_slot / 2, 0))
    camouflage -= 3 * plain.shares + 2 / (plain.counts - plain.coded + 1)

    # A word with no other sense has nothing to stand out from, but its vectors are not blurred either.
    slot = plain.mean(s.owners, s.slot)
    likeness = 0.33 * s.topic_likeness + 0.65 * s.slot_likeness + 0.12 * w.slot * slot + 0.25 * plain.shares
    likeness += 0.7 * s.reach + 0.04 * standing_out - 0.03 * np.log1p(plain.coded) - 0.6 / (plain.coded + 1)
    places = np.argsort(np.argsort(-likeness, kind="stable"))
    kinship = np.minimum(1.5 - 1.5 * np.log((places + 10) / 40), np.arcsinh(plain.evidence))

    coded = (plain.chances / s.repeats**0.5)[s.mentions]
    ungrammatical = sum((side.misfit(s.owners[s.mentions], coded) for side in s.neighbours), np.zeros(len(slot)))

    substitutes = slot > max(s.known_slot / 2, _SLOT)
    company = np.maximum(plain.mean(s.owners, s.company), np.bincount(s.owners, s.company) / (plain.counts + 2))
    companions = (slot < _SLOT) & (company > _COMPANY)
    relatedness = ~substitutes * (
        np.arcsinh(np.maximum(plain.evidence, 0)) + companions * company * np.log1p(plain.counts)
    )
    convincing = substitutes & (plain.evidence * slot > _ENOUGH_EVIDENCE) & (s.known_context > _ENOUGH_CONTEXT)
    convincing &= ungrammatical < _UNGRAMMATICAL
    scores = logsumexp([camouflage, kinship], axis=0, b=[[1], [w.likeness]]) - w.grammar * ungrammatical
    return Ranking(scores, plain, convincing, companions, relatedness)
