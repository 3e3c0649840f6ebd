"""The ranker: logistic regressions that score each use from its features, and then each word from its best uses.

`python -m ingo_learning.ranker` fits the weights in ranker.json.
"""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson
from scipy.special import expit

from ingo_learning.corpus.arrays import Flags, Floats, Ints, numbered, rank_in_group

WEIGHTS = Path(__file__).with_name("ranker.json")
TARGETS = "coded", "member"  # another word used for a thing of the category; any name of such a thing
BIAS = "bias"

# Set by hand.
_MAX_USES_OF_AN_ACCOUNT = 4  # that count towards one word
_MEMBER_VALUE = 0.2  # of finding a plain name of such a thing, relative to a codeword

Weights = Mapping[str, float]


class Table(NamedTuple):
    """Some uses, with their features and those of every word."""

    rows: Ints  # of Contexts
    words: Ints
    conversations: Ints
    accounts: Ints
    of_uses: Mapping[str, Floats]
    of_words: Mapping[str, Floats]

    def take(self, chosen: Flags | Ints) -> "Table":
        """The table of only the chosen uses."""
        columns = self.rows[chosen], self.words[chosen], self.conversations[chosen], self.accounts[chosen]
        return Table(*columns, {name: values[chosen] for name, values in self.of_uses.items()}, self.of_words)

    @property
    def variant(self) -> str:
        """Names the sources of the features, each of which has its own weights."""
        sources = {name.split("_")[0] for name in self.of_uses}
        return " ".join(["counts", *(name for name in ("community", "pretrained", "masked") if name in sources)])


class Ranking(NamedTuple):
    """Log-odds by target: for each use of a Table, and for each of its distinct `words`."""

    table: Table
    words: Ints
    of_uses: Mapping[str, Floats]
    of_words: Mapping[str, Floats]

    @property
    def use_scores(self) -> Floats:
        return _value(self.of_uses)

    @property
    def word_scores(self) -> Floats:
        return _value(self.of_words)


def rank(table: Table, ranker: Mapping[str, Any], prior: float = 0) -> Ranking:
    """Score the table's uses and words for each target. `prior` is added to the log-odds of every use."""
    weights = ranker[table.variant]
    of_uses = {target: prior + predict(weights[target]["uses"], table.of_uses) for target in TARGETS}
    of_words = {target: predict(weights[target]["words"], word_features(table, of_uses[target])) for target in TARGETS}
    return Ranking(table, np.unique(table.words), of_uses, of_words)


def word_features(table: Table, log_odds: Floats) -> dict[str, Floats]:
    """Sum up the uses of each distinct word. Repeats in one conversation or by one account count for ever less."""
    order = np.argsort(-log_odds, kind="stable")
    words, owners = np.unique(table.words[order], return_inverse=True)
    in_conversation = rank_in_group(numbered(owners, table.conversations[order]))
    by_account = rank_in_group(numbered(owners, table.accounts[order]))
    shares = (by_account < _MAX_USES_OF_AN_ACCOUNT) * (1 + np.maximum(in_conversation, by_account)) ** -0.5
    evidence = shares * expit(log_odds[order].astype(float))
    total = np.bincount(owners, evidence) + 1e-12
    return {name: values[words] for name, values in table.of_words.items()} | {
        "evidence": np.log(total),
        "breadth": np.log(total**2 / (np.bincount(owners, evidence**2) + 1e-24)),  # the effective number of uses
        "clarity": np.bincount(owners, evidence * log_odds[order]) / total,
    }


def predict(weights: Weights, features: Mapping[str, Floats]) -> Floats:
    """Return the log-odds. A feature that is not given counts as 0, its usual value."""
    return np.asarray(weights[BIAS] + sum(weights.get(name, 0) * values for name, values in features.items()))


@cache
def shipped_ranker() -> Mapping[str, Any]:
    """Weights by variant, target, level ("uses" or "words") and feature."""
    return dict(orjson.loads(WEIGHTS.read_bytes()))


def _value(log_odds: Mapping[str, Floats]) -> Floats:
    """The logarithm of what a find is expected to be worth."""
    return np.asarray(np.log(expit(log_odds["coded"]) + _MEMBER_VALUE * expit(log_odds["member"]) + 1e-30))
