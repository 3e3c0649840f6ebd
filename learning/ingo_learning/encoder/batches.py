"""Turns rows into batches, and scores the network's answers to them."""

from collections.abc import Iterable, Iterator, Sequence

import torch
from torch import Tensor

from ingo_filter.encoder.tokenizer import END, START, Tokenizer
from ingo_filter.stages.segment import passage_text
from ingo_learning.encoder.network import Batch
from ingo_learning.packs.labelled import CATEGORIES, Row
from ingo_lexicon.categories import ABUSE_CATEGORIES

# Set by hand: about 40 rows a batch.
_LENGTH = 96  # tokens in a sequence; the few longer rows are cut
_SEQUENCES = 8
_OPEN = 24  # how many of the latest sequences a row may join


def batches(rows: Iterable[Row], tokenizer: Tokenizer) -> Iterator[tuple[Batch, list[Row]]]:
    """Pack the rows, roughly in order, and yield each batch with its rows."""
    sequences: list[list[tuple[list[int], Row]]] = []
    room: list[int] = []
    for row in rows:
        ids = [START, *tokenizer.ids(passage_text(row.text))[: _LENGTH - 2], END]
        at = next((at for at in range(len(room))[-_OPEN:] if room[at] >= len(ids)), len(room))
        if at == len(room):
            sequences.append([])
            room.append(_LENGTH)
        sequences[at].append((ids, row))
        room[at] -= len(ids)
    for start in range(0, len(sequences), _SEQUENCES):
        chosen = sequences[start : start + _SEQUENCES]
        batch = Batch.pack([[ids for ids, _ in sequence] for sequence in chosen], _LENGTH)
        yield batch, [row for sequence in chosen for _, row in sequence]


def losses(logits: Tensor, rows: Sequence[Row]) -> Tensor:
    """Each row's cross-entropy. For abuse of an unknown kind, any category of abuse is right."""
    harm = torch.tensor([row.harm for row in rows])
    right = torch.tensor(
        [[name == row.category if row.category else name in ABUSE_CATEGORIES for name in CATEGORIES] for row in rows]
    )
    logs = logits.log_softmax(-1)
    return -harm * torch.where(right, logs[:, 1:], -torch.inf).logsumexp(-1) - (1 - harm) * logs[:, 0]
