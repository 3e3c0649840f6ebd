"""XLM-R's lower layers in PyTorch, with a low-rank adapter (LoRA) and a classification head."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ingo_filter.encoder.weights import HEADS, LINEARS, NORM_EPSILON, WIDTH, Array, Checkpoint

# Set by hand, to fit an hour's training on one core.
LAYERS = 8  # of the base's 12; the top ones serve mostly to predict masked words
_FIRST_ADAPTED = 2  # the layers below need no backward pass
_RANK = 24

_QUERY_SCALE = WIDTH**-0.5


class Batch(NamedTuple):
    """Texts packed end to end into sequences of one length, so that little time goes on padding."""

    ids: Tensor  # [sequences, length]
    positions: Tensor  # of each token in its own text
    owners: Tensor  # the number of each token's text, or -1 for padding

    @classmethod
    def pack(cls, sequences: Sequence[Sequence[list[int]]], length: int) -> "Batch":
        """`sequences` holds, for each sequence, its texts' token ids. Texts are numbered in that order."""
        tokens, number = [], 0
        for texts in sequences:
            line = [(token, at, n) for n, ids in enumerate(texts, number) for at, token in enumerate(ids)]
            tokens.append(line + [(0, 0, -1)] * (length - len(line)))
            number += len(texts)
        return cls(*torch.tensor(tokens).unbind(-1))


class Network(nn.Module):
    """Gives each text one logit for being harmless, then one for each category. Only what we ship is a parameter."""

    def __init__(self, checkpoint: Checkpoint, categories: int) -> None:
        super().__init__()
        # Faster only where the processor has instructions for it.
        dtype = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
        self._words = torch.tensor(checkpoint.words(), dtype=dtype)
        self._input = {name: torch.tensor(array, dtype=dtype) for name, array in checkpoint.input().items()}
        self.layers = nn.ModuleList(_Layer(checkpoint.layer(n), dtype, n >= _FIRST_ADAPTED) for n in range(LAYERS))
        self.query = nn.Parameter(torch.zeros(WIDTH))
        self.head = nn.Linear(WIDTH, categories + 1)
        nn.init.zeros_(self.head.weight)
        self.center: Tensor
        self.scale: Tensor
        self.register_buffer("center", torch.zeros(WIDTH))
        self.register_buffer("scale", torch.ones(WIDTH))

    def forward(self, batch: Batch) -> Tensor:
        states = (self._states(batch) - self.center) / self.scale
        owned = batch.owners.flatten() == torch.arange(int(batch.owners.max()) + 1)[:, None]
        attention = torch.where(owned, states @ self.query * _QUERY_SCALE, -torch.inf).softmax(-1)
        logits: Tensor = self.head(attention @ states)
        return logits

    @torch.no_grad()
    def standardize(self, batch: Batch) -> None:
        """Set the head's input scaling from a sample: a few of XLM-R's dimensions are far larger than the rest."""
        states = self._states(batch)[batch.owners.flatten() >= 0]
        self.center, self.scale = states.mean(0), states.std(0)

    @torch.no_grad()
    def tensors(self) -> dict[str, Array]:
        """The parameters as an `Adapter` holds them, with the input scaling folded in, rounded as they are saved."""
        head = self.head.weight / self.scale
        tensors = {
            "query": self.query / self.scale * _QUERY_SCALE,
            "head_weight": head,
            "head_bias": self.head.bias - head @ self.center,
        }
        for name, parameter in self.layers.named_parameters():
            layer, matrix, part = name.split(".")
            tensors[f"{layer}.{part}.{matrix}"] = parameter
        return {name: tensor.half().float().numpy() for name, tensor in tensors.items()}

    def _states(self, batch: Batch) -> Tensor:
        embedded = (self._words[batch.ids] + self._input["positions"][batch.positions]).flatten(0, 1)
        states = _norm(embedded, self._input, "norm")
        same_text = batch.owners[:, None, :, None] == batch.owners[:, None, None, :]
        for layer in self.layers:
            states = layer(states, same_text)
        return states.float()


class _Layer(nn.Module):
    def __init__(self, weights: dict[str, Array], dtype: torch.dtype, adapted: bool) -> None:
        super().__init__()
        self._weights = {name: torch.tensor(array, dtype=dtype) for name, array in weights.items()}
        self.down, self.up = nn.ParameterDict(), nn.ParameterDict()
        for part in LINEARS if adapted else ():
            outputs, inputs = weights[f"{part}_weight"].shape
            self.down[part] = torch.randn(_RANK, inputs) * inputs**-0.5
            self.up[part] = torch.zeros(outputs, _RANK)

    def forward(self, states: Tensor, same_text: Tensor) -> Tensor:
        joined = self._linear(states, "attention").view(len(same_text), -1, 3, HEADS, WIDTH // HEADS)
        query, key, value = joined.permute(2, 0, 3, 1, 4)
        # Written out because scaled_dot_product_attention takes several times as long in bfloat16 on a CPU.
        scores = query * (WIDTH // HEADS) ** -0.5 @ key.mT
        attended = (torch.where(same_text, scores, -torch.inf).softmax(-1) @ value).transpose(1, 2)
        states = states + self._linear(attended.reshape(states.shape), "projection")
        states = _norm(states, self._weights, "projection_norm")
        states = states + self._linear(functional.gelu(self._linear(states, "intermediate")), "output")
        return _norm(states, self._weights, "output_norm")

    def _linear(self, inputs: Tensor, part: str) -> Tensor:
        outputs = functional.linear(inputs, self._weights[f"{part}_weight"], self._weights[f"{part}_bias"])
        if part in self.up:
            outputs.addmm_(inputs @ self.down[part].to(inputs.dtype).T, self.up[part].to(inputs.dtype).T)
        return outputs


def _norm(states: Tensor, weights: dict[str, Tensor], name: str) -> Tensor:
    return functional.layer_norm(states, (WIDTH,), weights[f"{name}_weight"], weights[f"{name}_bias"], NORM_EPSILON)
