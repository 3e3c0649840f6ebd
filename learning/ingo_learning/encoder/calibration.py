"""Sets the flagging point on the validation rows, and reports how the classifier does on them."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch

from ingo_filter.encoder.classifier import probabilities
from ingo_filter.encoder.weights import Adapter, Array
from ingo_learning.encoder.batches import losses
from ingo_learning.packs.labelled import Row

_FALSE_ALARM_COST = 1.5  # against 1 for a miss; set by hand
_FULL_WEIGHT = 4  # lighter rows are sampled in proportion, to save time; set by hand


class Result(NamedTuple):
    """The share flagged of one group of validation rows."""

    language: str
    group: str  # the source or, in contrast sets, the category or the harmless form
    harmful: bool
    rows: int
    flagged: float


def validation_sample(rows: Iterable[Row]) -> list[Row]:
    """A sample of the validation rows, reweighted to stand for them all."""
    return [
        row._replace(weight=max(row.weight, _FULL_WEIGHT))
        for row in rows
        if row.validation and random.Random(row.text).random() < row.weight / _FULL_WEIGHT
    ]


def calibrate(adapter: Adapter, logits: Array, rows: Sequence[Row]) -> tuple[Adapter, Array]:
    """Fit a temperature and each category's bias to the rows' logits. Return the adapter and logits so changed."""
    weights = torch.tensor([row.weight * (1 if row.harm else _FALSE_ALARM_COST) for row in rows])
    scale, shifts = torch.ones(1, requires_grad=True), torch.zeros(logits.shape[1], requires_grad=True)
    optimizer = torch.optim.LBFGS([scale, shifts], max_iter=50, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        # The penalty keeps the bias of a category with few rows near the others'.
        total = weights @ losses(torch.tensor(logits) * scale + shifts, rows) / weights.mean() + shifts[1:].var()
        torch.autograd.backward(total)
        return total

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    factor, added = scale.item(), shifts.detach().numpy()
    head = {
        "head_weight": adapter.tensors["head_weight"] * factor,
        "head_bias": adapter.tensors["head_bias"] * factor + added,
    }
    return replace(adapter, tensors=adapter.tensors | head), logits * factor + added


def results(logits: Array, rows: Sequence[Row]) -> list[Result]:
    """The share flagged in each group of rows, leaving out those on which readers would disagree."""
    groups = defaultdict(list)
    for row, flagged in zip(rows, probabilities(logits).max(axis=1) >= 0.5, strict=True):
        if row.harm in (0, 1):
            group = f"contrast: {row.category or row.form}" if row.form else row.source
            groups[row.language, group, bool(row.harm)].append(flagged)
    return [Result(*key, len(flags), float(np.mean(flags))) for key, flags in sorted(groups.items())]
