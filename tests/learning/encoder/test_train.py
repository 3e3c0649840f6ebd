import random

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from ingo_filter.encoder import files, load_base, load_classifier  # noqa: E402
from ingo_filter.encoder.weights import Adapter, Checkpoint  # noqa: E402
from ingo_learning.encoder.batches import batches, losses  # noqa: E402
from ingo_learning.encoder.calibration import calibrate  # noqa: E402
from ingo_learning.encoder.network import LAYERS  # noqa: E402
from ingo_learning.encoder.sampling import Sampler, augment  # noqa: E402
from ingo_learning.encoder.train import train_adapter  # noqa: E402
from ingo_learning.encoder.trainer import Trainer  # noqa: E402
from ingo_learning.packs.labelled import CATEGORIES, Row  # noqa: E402


def row(text, harm=0, category="", weight=4, validation=False):
    return Row(text, "en", harm, category, "made up", weight, validation)


ROWS = [
    row(f"{who} {what}", harm, validation=who == "they are")
    for who in ("you are", "he is", "she is", "they are")
    for what, harm in (("stupid", 1), ("worthless", 1), ("lovely", 0), ("welcome", 0))
]


@pytest.fixture(scope="module")
def base():
    return load_base()


def test_training_resumes_and_the_quantised_model_agrees_with_it(base, tmp_path, monkeypatch):
    built = tmp_path / "encoder"
    monkeypatch.setattr("ingo_filter.encoder.classifier.cached", lambda key, build: cached_in(built / key, build))
    trainer = Trainer(Checkpoint(files.pretrained(files.CHECKPOINT)), base.tokenizer, tmp_path / "state.pt")
    for _ in range(3):
        trainer.train_round(ROWS, 4)
    stages = []
    results = train_adapter(ROWS, tmp_path, 4, progress=lambda *stage: stages.append(stage), round_tokens=60)
    assert stages[:2] == [("Training", 3, 4), ("Training", 4, 4)]
    assert [(result.harmful, result.rows, result.flagged) for result in results] == [(False, 2, 0), (True, 2, 1)]

    trainer.network.load_state_dict(torch.load(tmp_path / "state.pt")["parts"][0])
    [(batch, rows)] = batches(ROWS, base.tokenizer)
    exact = trainer.network(batch).detach().numpy()
    quantised = load_classifier(tmp_path).logits([row.text for row in rows])
    assert np.corrcoef(exact[:, 0], quantised[:, 0])[0, 1] > 0.98


def cached_in(folder, build):
    if not folder.exists():
        folder.mkdir(parents=True)
        build(folder)
    return folder


def test_abuse_of_unknown_kind_accepts_any_abuse_but_no_other_category():
    logits = torch.eye(len(CATEGORIES) + 1)[[1 + CATEGORIES.index(name) for name in ("insult", "hate", "scam")]] * 20
    assert (losses(logits, [row("", 1)] * 3) < 0.01).tolist() == [True, True, False]
    assert (losses(logits, [row("", 1, "hate")] * 3) < 0.01).tolist() == [False, True, False]


def test_calibration_moves_the_flagging_point_between_the_classes():
    size = len(CATEGORIES) + 1
    head = {"head_weight": np.eye(size, dtype=np.float32), "head_bias": np.zeros(size, np.float32)}
    logits = np.zeros((4, size), np.float32)
    logits[:, 1] = 3, 4, 6, 7
    rows = [row("", harm, "insult" * harm) for harm in (0, 0, 1, 1)]
    adapter, moved = calibrate(Adapter("", LAYERS, CATEGORIES, head), logits, rows)
    assert moved.argmax(axis=1).tolist() == [0, 0, 1, 1]
    assert logits @ adapter.tensors["head_weight"].T + adapter.tensors["head_bias"] == pytest.approx(moved, abs=1e-3)


def test_rows_are_drawn_by_weight_and_alike_for_a_seed(base):
    sampler = Sampler(
        [*ROWS, row("heavy", weight=40)._replace(source="heavy"), row("never", 0.5, weight=0)], base.tokenizer
    )
    drawn = list(sampler.draw(2000, seed=1))
    assert drawn == list(sampler.draw(2000, seed=1))
    assert sum(row.source == "heavy" for row in drawn) > len(drawn) / 5
    assert all(row.harm != 0.5 for row in drawn)


def test_augmentation_varies_a_text_but_keeps_its_words():
    texts = {augment("バカだな。", "ja", ["おはよう"], random.Random(seed)) for seed in range(100)}
    assert len(texts) > 10
    assert all("バカだな" in text for text in texts)
