"""Trains, calibrates and writes the adapter."""

from collections.abc import Sequence
from pathlib import Path

from ingo_filter.encoder import load_base
from ingo_filter.encoder.classifier import build_classifier
from ingo_filter.encoder.files import ADAPTER, CHECKPOINT, CHECKSUMS, pretrained
from ingo_filter.encoder.weights import Adapter, Checkpoint
from ingo_filter.stages.segment import passage_text
from ingo_learning.encoder.calibration import Result, calibrate, results, validation_sample
from ingo_learning.encoder.network import LAYERS
from ingo_learning.encoder.sampling import Sampler
from ingo_learning.encoder.trainer import Trainer
from ingo_learning.packs.labelled import CATEGORIES, Row
from ingo_learning.results import Progress

ROUND_TOKENS = 100_000  # two or three minutes on one core


def train_adapter(
    rows: Sequence[Row],
    out: Path,
    rounds: int,
    progress: Progress,
    base: Path | None = None,
    round_tokens: int = ROUND_TOKENS,
) -> list[Result]:
    """Write an adapter to the folder `out`, and return its results on the validation rows.

    The state of training is kept there too, and a later call goes on from the last finished round, with the rows that
    it is then given. `base` is a folder with the pretrained files, if they are not to be downloaded.
    """
    out.mkdir(parents=True, exist_ok=True)
    tokenizer = load_base(base).tokenizer
    trainer = Trainer(Checkpoint(pretrained(CHECKPOINT, base)), tokenizer, out / "state.pt")
    if trainer.rounds_done < rounds:
        progress("Training", trainer.rounds_done, rounds)
        sampler = Sampler([row for row in rows if not row.validation], tokenizer)
        for number in range(trainer.rounds_done, rounds):
            trainer.train_round(sampler.draw(round_tokens, seed=number), rounds)
            progress("Training", number + 1, rounds)

    # Calibrated on the quantised model, which is what users run.
    progress("Calibrating", 0, 0)
    adapter = Adapter(CHECKSUMS[CHECKPOINT], LAYERS, CATEGORIES, trainer.network.tensors())
    validation = validation_sample(rows)
    logits = build_classifier(adapter, base).logits([passage_text(row.text) for row in validation])
    adapter, logits = calibrate(adapter, logits, validation)
    adapter.save(out / ADAPTER)
    return results(logits, validation)
