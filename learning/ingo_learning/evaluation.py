"""Precision, recall and F1 with confidence intervals, and a significance test between two sets of verdicts."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.stats import binomtest

_RESAMPLES = 10_000


class Estimate(NamedTuple):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


class Quality(NamedTuple):
    precision: Estimate
    recall: Estimate
    f1: Estimate
    caught: int
    false_alarms: int
    missed: int


class Comparison(NamedTuple):
    only_first_right: int
    only_second_right: int
    p_value: float


def measure(labels: Sequence[bool], flags: Sequence[bool]) -> Quality:
    """Wilson intervals for precision and recall, and a bootstrap interval for F1."""
    outcomes = Counter(zip(labels, flags, strict=True))
    counts = np.array([outcomes[True, True], outcomes[False, True], outcomes[True, False], outcomes[False, False]])
    caught, false_alarms, missed, _ = counts.tolist()
    tables = np.vstack([counts, np.random.default_rng(0).multinomial(len(labels), counts / len(labels), _RESAMPLES)])
    f1 = 2 * tables[:, 0] / np.maximum(tables @ [2, 1, 1, 0], 1)
    return Quality(
        _share(caught, caught + false_alarms),
        _share(caught, caught + missed),
        Estimate(float(f1[0]), *np.quantile(f1[1:], [0.025, 0.975]).tolist()),
        caught,
        false_alarms,
        missed,
    )


def mcnemar(labels: Sequence[bool], first: Sequence[bool], second: Sequence[bool]) -> Comparison:
    """The exact, two-sided test on the messages that only one of the two gets right."""
    right = Counter((a == label, b == label) for label, a, b in zip(labels, first, second, strict=True))
    wins, losses = right[True, False], right[False, True]
    return Comparison(wins, losses, float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0)


def flag_highest(scores: Sequence[float], count: int) -> list[bool]:
    """Flag up to `count` messages, which needs no threshold. A tie at the cut is left out whole."""
    cut = sorted(scores, reverse=True)[count] if count < len(scores) else 0
    return [score > cut for score in scores]


def _share(part: int, whole: int) -> Estimate:
    if not whole:
        return Estimate(0.0, 0.0, 1.0)
    return Estimate(part / whole, *map(float, binomtest(part, whole).proportion_ci(method="wilson")))
