"""Reading the data sets, timing, and printing figures."""

import gzip
import json
import random
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

ROOT = Path(__file__).parents[1]
INGO = [sys.executable, "-m", "ingo_cli"]
ROUNDS = 5

sys.path.append(str(ROOT / "tests"))  # for the fake services and the properties


def data_file(data, name):
    return data / f"{name}.jsonl.gz"


def all_rows(data, name):
    with gzip.open(data_file(data, name), "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def held_out(data, name):
    """The rows that the packs never learned from."""
    return [row for row in all_rows(data, name) if row.get("split") != "train"]


def shuffled_texts(data, name):
    texts = [row["text"] for row in held_out(data, name)]
    random.Random(0).shuffle(texts)
    return texts


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def run(command, status=0, **options):
    """Run it to its end, and return its standard error. On another status, stop with the end of that."""
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, errors="replace", **options)
    if done.returncode != status:
        sys.exit(done.stderr[-10_000:])
    return done.stderr


def rates(contestants, texts):
    """The median rate of each `name: (function of a text, stride)`; a slow one takes every stride-th text.

    They take turns, each round on fresh messages, after a first round to warm up.
    """
    size, measured = min(len(texts) // (ROUNDS + 1), 20_000), {name: [] for name in contestants}
    for start in range(0, size * (ROUNDS + 1), size):
        for name, (work, stride) in contestants.items():
            batch = texts[start : start + size : stride]
            measured[name].append(len(batch) / seconds(list, map(work, batch)))
    return {name: median(values[1:]) for name, values in measured.items()}


def compare(title, measured):
    """Print the rate called "ingo" beside the others."""
    ours = measured["ingo"]
    peers = "; ".join(f"{ours / rate:.2f}x {name} ({rate:,.0f}/s)" for name, rate in measured.items() if name != "ingo")
    print(f"{title}: {ours:,.0f}/s; {peers}", flush=True)


def table_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
