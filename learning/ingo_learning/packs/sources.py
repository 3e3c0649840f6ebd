"""The rows that the shipped weights may learn from."""

import csv
import gzip
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

PERMITTED = ("ja-slack", "ja-board", "en-chat", "en-forums", "en-abuse-train", "en-abuse-more", "en-sms")
MENTIONS = ("quote", "report", "counter", "negation")  # the contrast forms that mention abuse without using it


def public_rows(data: Path, name: str) -> list[dict[str, Any]]:
    """A public set's rows, without its test split."""
    if name not in PERMITTED:
        raise ValueError(f"the packs may not learn from {name}")
    with gzip.open(data / f"{name}.jsonl.gz") as lines:
        return [row for row in map(orjson.loads, lines) if row.get("split", "train") == "train"]


def model_labels(training: Path, name: str) -> dict[str, tuple[int, str]]:
    """Row id to (0 clean, 1 borderline or 2 toxic; category)."""
    with (training / "labels" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return {row["id"]: (int(row["label"]), row["category"]) for row in csv.DictReader(file)}


def examples(training: Path, language: str) -> Iterator[tuple[str, str, str]]:
    """Our invented messages, as (file's topic; offer, harmful or literal; text)."""
    for path in sorted((training / "examples" / language).glob("*.tsv")):
        for line in path.read_text(encoding="utf-8").splitlines()[1:]:
            label, text = line.split("\t", 1)
            yield path.stem, label, text
