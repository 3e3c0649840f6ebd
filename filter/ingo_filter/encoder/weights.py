"""The pretrained weights of XLM-R base, and the adapter that we train for them."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ingo_lexicon.errors import IngoError

Array = NDArray[np.float32]

LAYERS, WIDTH, HEADS = 12, 768, 12
NORM_EPSILON = 1e-5
# Our name for each part of a layer, and the checkpoint's. Query, key and value are joined into one matrix.
LINEARS = {
    "attention": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "projection": ("attention.output.dense",),
    "intermediate": ("intermediate.dense",),
    "output": ("output.dense",),
}
_NORMS = {"projection_norm": ("attention.output.LayerNorm",), "output_norm": ("output.LayerNorm",)}


class Checkpoint:
    """Reads XLM-R's model.safetensors, a part at a time."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def layer(self, number: int) -> dict[str, Array]:
        """`PART_weight` and `PART_bias` for each part of a layer. Matrices are [outputs, inputs]."""
        return {
            f"{part}_{kind}": np.concatenate([self._read(f"roberta.encoder.layer.{number}.{n}.{kind}") for n in names])
            for part, names in (LINEARS | _NORMS).items()
            for kind in ("weight", "bias")
        }

    def words(self, start: int = 0, stop: int | None = None) -> Array:
        """Rows of the word embedding table."""
        return self._read("roberta.embeddings.word_embeddings.weight", slice(start, stop))

    def input(self) -> dict[str, Array]:
        """What is added to a word's embedding at each position, and the layer norm that follows."""
        positions = self._read("roberta.embeddings.position_embeddings.weight")[2:]  # RoBERTa counts from 2
        return {
            "positions": positions + self._read("roberta.embeddings.token_type_embeddings.weight"),
            "norm_weight": self._read("roberta.embeddings.LayerNorm.weight"),
            "norm_bias": self._read("roberta.embeddings.LayerNorm.bias"),
        }

    def language_head(self) -> dict[str, Array]:
        """The masked-language-model head, whose last matrix is the word embedding table."""
        names = ("dense.weight", "dense.bias", "layer_norm.weight", "layer_norm.bias", "bias")
        return {name.replace(".", "_"): self._read(f"lm_head.{name}") for name in names}

    def _read(self, name: str, rows: slice = slice(None)) -> Array:
        # Opened anew each time, so that the pages already read do not stay in this process's memory.
        with safe_open(self._path, "numpy") as file:
            return np.asarray(file.get_slice(name)[rows], np.float32)


@dataclass(frozen=True)
class Adapter:
    """A classifier on the base's lower `layers`.

    `tensors` has the low-rank updates `LAYER.PART.down` and `LAYER.PART.up`, the attention pooling's `query`, and
    `head_weight` and `head_bias`, whose first row is for harmless text and the others for `categories`.
    """

    base: str  # SHA-256 of the checkpoint that it fits
    layers: int
    categories: tuple[str, ...]
    tensors: dict[str, Array]

    @classmethod
    def load(cls, path: Path) -> "Adapter":
        try:
            with safe_open(path, "numpy") as file:
                about = file.metadata() or {}
                tensors = {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118
            return cls(about["base"], int(about["layers"]), tuple(about["categories"].split()), tensors)
        except OSError as error:
            raise IngoError(f"cannot read the encoder's adapter: {error}") from error
        except (SafetensorError, KeyError, ValueError) as error:
            raise IngoError(f"{path} is not an adapter from `ingo train-encoder`") from error

    def save(self, path: Path) -> None:
        about = {"base": self.base, "layers": str(self.layers), "categories": " ".join(self.categories)}
        path.write_bytes(save({name: array.astype(np.float16) for name, array in self.tensors.items()}, about))

    def layers_checksum(self) -> str:
        """SHA-256 of the low-rank updates, which alone decide what the merged layers are."""
        digest = hashlib.sha256()
        for name in sorted(self.tensors):
            if name.endswith((".down", ".up")):
                digest.update(name.encode() + self.tensors[name].tobytes())
        return digest.hexdigest()

    def adapts(self, layer: int) -> bool:
        return f"{layer}.output.up" in self.tensors

    def merge(self, layer: int, weights: dict[str, Array]) -> dict[str, Array]:
        """A layer's weights with the low-rank updates, if it has any, added."""
        return weights | {
            f"{part}_weight": weights[f"{part}_weight"]
            + self.tensors[f"{layer}.{part}.up"] @ self.tensors[f"{layer}.{part}.down"]
            for part in LINEARS
            if self.adapts(layer)
        }
