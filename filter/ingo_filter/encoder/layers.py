"""Runs transformer layers, each an ONNX model of its own, so that detection and discovery can share some of them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from threading import RLock

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from ingo_filter.encoder.files import reading
from ingo_filter.encoder.weights import Array

LOADING = RLock()  # held while anything is loaded, so that threads share one copy
_BATCH_TOKENS = 256  # set by hand

_threads = 1


def set_threads(count: int) -> None:
    """Set how many threads each call of the encoder may use. It is 1 at first."""
    global _threads
    _threads = max(count, 1)


def layer_file(folder: Path, number: int) -> Path:
    return folder / f"layer-{number}.onnx"


def open_session(model: bytes | Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Batches run in parallel instead; a pool for every layer would leave most of the threads idle.
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # or every layer keeps buffers for its largest batch
    # On x86 without VNNI, avoids int8 instructions that overflow.
    options.add_session_config_entry("session.x64quantprecision", "1")
    onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])


_shared_session = cache(open_session)


def load_layer(path: Path) -> onnxruntime.InferenceSession:
    """The process's one session for this file."""
    with LOADING, reading(path.parent):
        return _shared_session(path)


def run_layers(
    sequences: Sequence[Sequence[int]],
    embed: Callable[[NDArray[np.int64]], Array],
    layers: Sequence[onnxruntime.InferenceSession],
) -> list[Array]:
    """Each token sequence's states after the layers. A batch holds sequences of one length, so none is padded."""
    by_length = defaultdict(list)
    for at, sequence in enumerate(sequences):
        by_length[len(sequence)].append(at)
    batches = []
    for length, members in by_length.items():
        size = max(_BATCH_TOKENS // length, 1)
        batches += [members[start : start + size] for start in range(0, len(members), size)]

    states = [embed(np.array([sequences[at] for at in batch], np.int64)) for batch in batches]
    with ThreadPoolExecutor(_threads) as pool:
        apply = pool.map if _threads > 1 and len(batches) > 1 else map
        for layer in layers:  # outermost, so that its weights stay in the processor's cache
            states = list(apply(_run, [layer] * len(states), states))
    found = {at: state for b, group in zip(batches, states, strict=True) for at, state in zip(b, group, strict=True)}
    return [found[at] for at in range(len(sequences))]


def _run(layer: onnxruntime.InferenceSession, states: Array) -> Array:
    result: Array = layer.run(None, {"attention_in": states})[0]
    return result
