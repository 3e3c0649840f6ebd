"""The optimisation loop, which can stop and resume between rounds."""

from collections.abc import Iterable
from pathlib import Path

import torch

from ingo_filter.encoder.tokenizer import Tokenizer
from ingo_filter.encoder.weights import Checkpoint
from ingo_learning.encoder.batches import batches, losses
from ingo_learning.encoder.network import Network
from ingo_learning.packs.labelled import CATEGORIES, Row

# Muon reached a loss of 0.76 where Adam reached 0.97, in a trial of 100 steps. The rates are set by hand.
_ADAPTER_RATE, _HEAD_RATE, _QUERY_RATE = 1.2e-3, 5e-4, 5e-3
_WEIGHT_DECAY = 0.1
_WARM_UP = 0.005  # share of the run in which the rates rise; they then fall to zero
_ROWS = 40  # in a typical batch; a fixed divisor gives a row the same weight in every batch


class Trainer:
    """A network and its optimisers, restored from the file `state` if that exists."""

    def __init__(self, checkpoint: Checkpoint, tokenizer: Tokenizer, state: Path) -> None:
        torch.manual_seed(0)
        self.network = network = Network(checkpoint, len(CATEGORIES))
        self.rounds_done = 0
        self._tokenizer, self._state = tokenizer, state
        self._optimizers = (
            torch.optim.Muon(
                network.layers.parameters(), weight_decay=_WEIGHT_DECAY, momentum=0.9, adjust_lr_fn="match_rms_adamw"
            ),
            torch.optim.Adam(network.head.parameters()),
            torch.optim.Adam([network.query]),
        )
        if state.exists():
            saved = torch.load(state, weights_only=True)
            self.rounds_done = saved["rounds"]
            weights, *moments = saved["parts"]
            network.load_state_dict(weights)
            for optimizer, values in zip(self._optimizers, moments, strict=True):
                optimizer.load_state_dict(values)

    def train_round(self, rows: Iterable[Row], rounds: int) -> None:
        """Train on the rows as the next of `rounds` rounds, and save the state."""
        packed = list(batches(rows, self._tokenizer))
        if not self.rounds_done:
            self.network.standardize(packed[0][0])
        for step, (batch, batch_rows) in enumerate(packed):
            loss = losses(self.network(batch), batch_rows).sum()
            torch.autograd.backward(loss / _ROWS)
            self._step((self.rounds_done + (step + 0.5) / len(packed)) / rounds)
        self.rounds_done += 1
        self._save()

    def _step(self, progress: float) -> None:
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1)
        for optimizer, rate in zip(self._optimizers, (_ADAPTER_RATE, _HEAD_RATE, _QUERY_RATE), strict=True):
            optimizer.param_groups[0]["lr"] = rate * min(progress / _WARM_UP, 1 - progress)
            optimizer.step()
            optimizer.zero_grad()

    def _save(self) -> None:
        partial = self._state.with_suffix(".partial")
        parts = [part.state_dict() for part in (self.network, *self._optimizers)]
        torch.save({"rounds": self.rounds_done, "parts": parts}, partial)
        partial.replace(self._state)
