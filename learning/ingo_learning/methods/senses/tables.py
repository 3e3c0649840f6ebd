"""Fit the peripheral-word dictionary: logistic regression over words and their concept classes."""

from collections.abc import Callable, Container, Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ingo_learning.regression import fit_logistic
from ingo_lexicon.senses.dictionary import Scopes, Table, is_class, keys_of
from ingo_lexicon.senses.features import CODEWORD, EDGE, PRIOR, TERM, Features

_SMALLEST_WEIGHT = 0.02

Feature = tuple[str, str, str]  # scope, role, word or class
Spread = Callable[[str, str, str], float]  # from a feature to the standard deviation of its weight's prior


class Sample(NamedTuple):
    cues: Features
    scopes: Scopes
    coded: float  # 0 to 1
    weight: float = 1.0
    offset: float = 0.0  # log-odds that the weights add to


def fit_tables(samples: Sequence[Sample], classes: Mapping[str, str], spread: Spread) -> dict[str, Table]:
    """Fit a table of weights for each scope of the samples. A feature whose `spread` is 0 is left out."""
    if not samples:
        return {}
    cues, values = _feature_matrix(samples)
    features, expansion = _expansion(cues, classes, spread)
    coded, weights, offsets = np.array([sample[2:] for sample in samples]).T
    solution = fit_logistic(
        sparse.linalg.aslinearoperator(values) @ sparse.linalg.aslinearoperator(expansion), coded, weights, offsets
    )
    tables: dict[str, dict[str, dict[str, float]]] = {}
    for (scope, role, key), value in sorted(zip(features, solution.tolist(), strict=True)):
        weight = value * spread(scope, role, key)
        if abs(weight) >= _SMALLEST_WEIGHT or role == TERM:  # a term's own weight shows that it was seen
            tables.setdefault(scope, {}).setdefault(role, {})[key] = round(weight, 2)
    return {**tables}


def only(words: Container[str], spread: Spread) -> Spread:
    """Narrow a spread, leaving out each feature that would store members' text other than these `words`."""

    def narrowed(scope: str, role: str, key: str) -> float:
        from_text = role not in (PRIOR, TERM, CODEWORD) and key != EDGE and not is_class(key)
        return 0.0 if from_text and key not in words else spread(scope, role, key)

    return narrowed


def _feature_matrix(samples: Sequence[Sample]) -> tuple[list[tuple[Scopes, str, str]], Any]:
    """The distinct cues, and a matrix of samples by cues."""
    numbers: dict[tuple[Scopes, str, str], int] = {}
    columns, shares, starts = list[int](), list[float](), [0]
    for cues, scopes, *_ in samples:
        columns += [numbers.setdefault(cue, len(numbers)) for cue in zip(repeat(scopes), cues.roles, cues.words)]
        shares += cues.shares
        starts.append(len(columns))
    return list(numbers), sparse.csr_array((shares, columns, starts), (len(samples), len(numbers)))


def _expansion(
    cues: list[tuple[Scopes, str, str]], classes: Mapping[str, str], spread: Spread
) -> tuple[list[Feature], Any]:
    """The distinct features, and a matrix of cues by features."""
    numbers: dict[Feature, int] = {}
    columns, starts = list[int](), [0]
    for scopes, role, word in cues:
        keys = keys_of(role, word, classes)
        columns += [numbers.setdefault((scope, role, key), len(numbers)) for scope in scopes for key in keys]
        starts.append(len(columns))
    spreads = np.array([spread(*feature) for feature in numbers])
    kept = np.flatnonzero(spreads)
    features = list(numbers)
    matrix = sparse.csr_array((spreads[columns], columns, starts), (len(cues), len(numbers)))
    return [features[number] for number in kept], matrix[:, kept]
