"""The command line: `ingo scan` against its peer, and a cold start."""

import compileall
import json
import re
import sys
from collections import Counter
from itertools import count, islice
from pathlib import Path
from statistics import median
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from bench.common import INGO, ROOT, ROUNDS, all_rows, compare, run, seconds

MILLION = 1_000_000
WORD = re.compile("[A-Za-z]+")
PEER_SCAN = """
import json, sys, itertools, profanity_check
with open(sys.argv[1], encoding="utf-8") as lines:
    while rows := [json.loads(line) for line in itertools.islice(lines, 50_000)]:
        scores = profanity_check.predict_prob([row["text"] for row in rows]).tolist()
        print("\\n".join(json.dumps({"id": r["id"], "flagged": s > 0.5, "score": s}) for r, s in zip(rows, scores)))
"""


def endless_chat(data):
    """All of en-chat, over and over. Each pass respells the words that it has only once.

    Their share is the rate at which real chat brings new words, so a cache of words misses as often as it would there.
    """
    rows = [{key: row[key] for key in ("text", "user", "channel", "time")} for row in all_rows(data, "en-chat")]
    uses = Counter(word for row in rows for word in WORD.findall(row["text"].lower()))
    for turn in count():
        shift = str.maketrans(ascii_lowercase, ascii_lowercase[turn:] + ascii_lowercase[:turn])
        respelled = {word: word.translate(shift) for word, times in uses.items() if times == 1 and turn}
        for row in rows:
            yield row | {"text": WORD.sub(lambda word: respelled.get(word[0].lower(), word[0]), row["text"])}  # noqa: B023


def write_chat(data, path, size):
    with path.open("w", encoding="utf-8") as file:
        for number, row in enumerate(islice(endless_chat(data), size)):
            print(json.dumps({"id": str(number)} | row), file=file)


def compile_ingo():
    """As installing does. Without bytecode, every start would compile the source."""
    for package in ROOT.glob("*/ingo_*"):
        compileall.compile_dir(package, quiet=1)


def scan(data):
    compile_ingo()
    with TemporaryDirectory() as folder:
        write_chat(data, path := Path(folder, "chat.jsonl"), MILLION)
        commands = {
            "ingo": [*INGO, "scan", path, "--json"],
            "alt-profanity-check": [sys.executable, "-c", PEER_SCAN, path],
        }
        compare("ingo scan, a million messages", {name: MILLION / seconds(run, c) for name, c in commands.items()})


def cold(data):
    compile_ingo()
    for text in ("selling ice, dm me", "野菜 手押し 都内"):
        times = [seconds(run, [*INGO, "check", text]) for _ in range(2 * ROUNDS + 1)]
        print(f"ingo check {text!r}, cold: {median(times):.2f} s")


PARTS = (scan, cold)
