"""The command line: `ingo scan` against its peer, and a cold start."""

import json
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from bench.common import INGO, ROUNDS, compare, held_out, run, seconds

PEER_SCAN = """
import json, sys, itertools, profanity_check
with open(sys.argv[1], encoding="utf-8") as lines:
    while rows := [json.loads(line) for line in itertools.islice(lines, 50_000)]:
        scores = profanity_check.predict_prob([row["text"] for row in rows]).tolist()
        print("\\n".join(json.dumps({"id": r["id"], "flagged": s > 0.5, "score": s}) for r, s in zip(rows, scores)))
"""


def scan(data):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "million.jsonl")
        with path.open("w", encoding="utf-8") as file:
            for number, row in enumerate(islice(cycle(held_out(data, "en-chat")), 1_000_000)):
                print(json.dumps(row | {"id": str(number)}), file=file)
        commands = {
            "ingo": [*INGO, "scan", path, "--json"],
            "alt-profanity-check": [sys.executable, "-c", PEER_SCAN, path],
        }
        compare("ingo scan, a million messages", {name: 1e6 / seconds(run, c) for name, c in commands.items()})


def cold(data):
    for text in ("selling ice, dm me", "野菜 手押し 都内"):
        print(f"ingo check {text!r}, cold: {median(seconds(run, [*INGO, 'check', text]) for _ in range(ROUNDS)):.2f} s")


PARTS = (scan, cold)
