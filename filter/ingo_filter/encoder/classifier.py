"""The encoder with our adapter: text in, a probability for each category of harm out."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from ingo_filter.encoder.base import Base, load_base
from ingo_filter.encoder.files import ADAPTER, CHECKPOINT, CHECKSUMS, REPOSITORY, cached, check_folder
from ingo_filter.encoder.layers import LOADING, layer_file, load_layer
from ingo_filter.encoder.weights import Adapter, Array
from ingo_lexicon.errors import IngoError

SHIPPED_ADAPTER = Path(__file__).with_name(ADAPTER)
_CHUNK = 256  # texts whose states are in memory at a time


class Classifier:
    """Scores folded passages without links. Threads may share it."""

    def __init__(self, base: Base, adapter: Adapter, adapted: Path) -> None:
        """`adapted` is the folder with the layers that the adapter changes."""
        self.categories = adapter.categories
        self.tokenizer = base.tokenizer
        self._base = base
        self._query, self._weight, self._bias = (adapter.tensors[n] for n in ("query", "head_weight", "head_bias"))
        self._layers = [layer_file(adapted if adapter.adapts(n) else base.folder, n) for n in range(adapter.layers)]
        for path in self._layers:
            load_layer(path)  # now, so that the first message neither waits nor fails

    def predict(self, texts: Sequence[str]) -> Array:
        """Probabilities, [texts, categories], at which 0.5 is the point to flag.

        The likeliest category has the whole probability that the text is harmful, and the others have less in
        proportion. So doubt between two categories does not clear a text.
        """
        return probabilities(self.logits(texts))

    def logits(self, texts: Sequence[str]) -> Array:
        """For each text, the logit of being harmless and then one for each category."""
        logits = np.empty((len(texts), len(self._bias)), np.float32)
        for start in range(0, len(texts), _CHUNK):
            sequences = [self.tokenizer.ids(text) for text in texts[start : start + _CHUNK]]
            for at, states in enumerate(self._base.run(sequences, self._layers), start):
                logits[at] = self._weight @ (_softmax(states @ self._query) @ states) + self._bias
        return logits


def probabilities(logits: Array) -> Array:
    """What `Classifier.predict` returns for these logits."""
    harm, categories = 1 - _softmax(logits)[:, :1], logits[:, 1:]
    result: Array = harm * np.exp(categories - categories.max(axis=1, keepdims=True))
    return result


def load_classifier(folder: Path | None = None) -> Classifier:
    """The process's one copy of the classifier, built on first use.

    `folder` may hold the base, an adapter or both; otherwise the base is downloaded and the adapter is ours. Raises
    `IngoError` if it cannot be had.
    """
    check_folder(folder)
    with LOADING:
        return _shared_classifier(folder and folder.resolve())


def build_classifier(adapter: Adapter, folder: Path | None = None) -> Classifier:
    """A classifier with this adapter. `folder` is as for `load_base`."""

    def build(out: Path) -> None:
        from ingo_filter.encoder.conversion import build_adapted

        build_adapted(folder, base.folder, adapter, out)

    base = load_base(folder)
    return Classifier(base, adapter, cached(f"adapter-{adapter.layers_checksum()[:12]}", build))


@cache
def _shared_classifier(folder: Path | None) -> Classifier:
    path = folder / ADAPTER if folder and (folder / ADAPTER).is_file() else SHIPPED_ADAPTER
    adapter = Adapter.load(path)
    if adapter.base != CHECKSUMS[CHECKPOINT]:
        raise IngoError(f"{path} was trained for another base than {REPOSITORY}")
    return build_classifier(adapter, folder)


def _softmax(logits: Array) -> Array:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares: Array = powers / powers.sum(axis=-1, keepdims=True)
    return shares
