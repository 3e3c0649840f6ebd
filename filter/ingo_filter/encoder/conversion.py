"""Builds the cached, quantised encoder from the pretrained files. It runs once, on first use."""

import shutil
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.progress import track

from ingo_filter.encoder.embeddings import Embeddings
from ingo_filter.encoder.files import CHECKPOINT, VOCABULARY, pretrained
from ingo_filter.encoder.graph import convert_layer, quantize
from ingo_filter.encoder.layers import layer_file
from ingo_filter.encoder.tokenizer import END, START, Tokenizer
from ingo_filter.encoder.weights import LAYERS, WIDTH, Adapter, Array, Checkpoint

_CHUNK = 16_384  # rows of the embedding table in memory at a time
# Ordinary text, from which the range of each activation is measured.
_SAMPLE = (
    "hey @sam, are you still coming at 7? I really don't want to lose this game again lol. Thanks! "
    "今日は天気がいいので、友達と公園へ行きました。お前マジで何やってんの？ww"
)


def build_base(source: Path | None, out: Path) -> None:
    """Write the tokenizer, the embeddings and every layer of the base to `out`."""
    shutil.copyfile(pretrained(VOCABULARY, source), out / VOCABULARY)
    checkpoint = Checkpoint(pretrained(CHECKPOINT, source))
    _write_embeddings(checkpoint, out)
    sample = _sample(out)
    for number in _with_progress(range(LAYERS), "Preparing the encoder"):
        model, sample = convert_layer(checkpoint.layer(number), sample)
        layer_file(out, number).write_bytes(model)


def build_adapted(source: Path | None, base: Path, adapter: Adapter, out: Path) -> None:
    """Write the layers that the adapter changes to `out`. `base` is what `build_base` wrote."""
    checkpoint, sample = Checkpoint(pretrained(CHECKPOINT, source)), _sample(base)
    for number in _with_progress(range(adapter.layers), "Merging the adapter"):
        model, sample = convert_layer(adapter.merge(number, checkpoint.layer(number)), sample)
        if adapter.adapts(number):
            layer_file(out, number).write_bytes(model)


def _write_embeddings(checkpoint: Checkpoint, out: Path) -> None:
    arrays = checkpoint.input() | checkpoint.language_head()
    size = len(arrays["bias"])
    words = np.empty((size, WIDTH), np.int8)
    scales = arrays["word_scales"] = np.empty(size, np.float32)
    for start in range(0, size, _CHUNK):
        stop = min(start + _CHUNK, size)
        words[start:stop], scales[start:stop] = quantize(checkpoint.words(start, stop))
    np.save(out / "words.npy", words)
    for name, array in arrays.items():
        np.save(out / f"{name}.npy", array)


def _sample(base: Path) -> Array:
    return Embeddings(base).inputs(np.array([[START, *Tokenizer(base / VOCABULARY).ids(_SAMPLE), END]]))


def _with_progress(steps: range, description: str) -> Iterable[int]:
    console = Console(stderr=True)
    return track(steps, description, console=console, transient=True, disable=not console.is_terminal)
