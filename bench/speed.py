"""The filter and the command line against their peers, in one run, on messages that the run has not yet seen.

python bench/speed.py DATA [check scan worst terms cold]
"""

import gzip
import json
import random
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from ingo_filter import Filter, Mode, Term
from ingo_lexicon.packs import pack_terms

INGO = [sys.executable, "-m", "ingo_cli"]
ROUNDS = 5
PEER_SCAN = """
import json, sys, itertools, profanity_check
with open(sys.argv[1], encoding="utf-8") as lines:
    while rows := [json.loads(line) for line in itertools.islice(lines, 50_000)]:
        scores = profanity_check.predict_prob([row["text"] for row in rows]).tolist()
        print("\\n".join(json.dumps({"id": r["id"], "flagged": s > 0.5, "score": s}) for r, s in zip(rows, scores)))
"""


def rows(data, name):
    with gzip.open(data / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [row for row in map(json.loads, lines) if row.get("split") != "train"]


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def rates(contestants, texts):
    """Each one's median rate. They take turns, each round on fresh messages, after a first round to warm up."""
    size, measured = min(len(texts) // (ROUNDS + 1), 20_000), {name: [] for name in contestants}
    for start in range(0, size * (ROUNDS + 1), size):
        for name, (work, stride) in contestants.items():
            batch = texts[start : start + size : stride]
            measured[name].append(len(batch) / seconds(list, map(work, batch)))
    return {name: median(values[1:]) for name, values in measured.items()}


def compare(title, measured):
    ours = measured.pop("ingo")
    peers = "; ".join(f"{ours / rate:.2f}x {name} ({rate:,.0f}/s)" for name, rate in measured.items())
    print(f"{title}: {ours:,.0f}/s; {peers}", flush=True)


def texts_of(data, name):
    texts = [row["text"] for row in rows(data, name)]
    random.Random(0).shuffle(texts)
    return texts


def check(data):
    import glin_profanity
    import profanity_check
    from sudachipy import Dictionary

    glin = glin_profanity.Filter({"languages": ["english"], "detect_leetspeak": True, "normalize_unicode": True})
    peers = {
        "glin-profanity": (glin.is_profane, 10),
        "alt-profanity-check": (lambda t: profanity_check.predict([t]), 40),
    }
    compare("Filter.check, English", rates({"ingo": (Filter().check, 1), **peers}, texts_of(data, "en-chat")))
    sudachi = Dictionary().tokenizer()
    peers = {"bare Sudachi": (lambda text: [m.normalized_form() for m in sudachi.tokenize(text)], 1)}
    compare("Filter.check, Japanese", rates({"ingo": (Filter().check, 1), **peers}, texts_of(data, "ja-chat")))


def scan(data):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "million.jsonl")
        with path.open("w", encoding="utf-8") as file:
            for number, row in enumerate(islice(cycle(rows(data, "en-chat")), 1_000_000)):
                print(json.dumps(row | {"id": str(number)}), file=file)
        commands = {
            "ingo": [*INGO, "scan", path, "--json"],
            "alt-profanity-check": [sys.executable, "-c", PEER_SCAN, path],
        }
        compare("ingo scan, a million messages", {name: 1e6 / seconds(run, c) for name, c in commands.items()})


def run(command):
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


def worst(data):
    """4,000 characters made to reach each slow path. Every try is a new text, so no cache helps."""
    rng, chosen = random.Random(0), Filter()
    terms = [term.text.strip("*") for term in pack_terms() if term.mode in (Mode.ALWAYS, Mode.CONTEXT)]
    latin, japanese = [t for t in terms if t.isascii()], [t for t in terms if not t.isascii()]
    letters = "abcdefghijklmnopqrstuvwxyz"
    units = {
        "English terms": lambda: rng.choice(latin) + " ",
        "Japanese terms": lambda: rng.choice(japanese),
        "one-character terms": lambda: rng.choice("草氷豚紙s") + " ",
        "spaced Japanese terms": lambda: " ".join(rng.choice(japanese)) + "、",
        "leetspeak": lambda: "".join(rng.choices(letters + "013$!", k=5)) + " ",
        "stretched words": lambda: "".join(c * 3 for c in rng.sample(letters, 4)) + "1 ",
        "masks": lambda: f"{rng.choice('scb')}*{''.join(rng.choices(letters, k=2))} ",
        "styled letters": lambda: "".join(chr(ord(c) + 0xFEE0) + "\u0301" for c in rng.choice(latin) if c != " ") + " ",
        "random kana": lambda: chr(rng.randrange(0x3041, 0x30F6)),
        "expanding characters": lambda: rng.choice("㍿㌔草"),
    }
    timings = {}
    for name, unit in units.items():
        texts = ["".join(unit() for _ in range(4000))[:4000] for _ in range(ROUNDS + 1)]
        timings[name] = median([seconds(chosen.check, text) for text in texts][1:]) * 1000
    print("4,000 characters, ms:", ", ".join(f"{n} {t:.1f}" for n, t in sorted(timings.items(), key=lambda i: -i[1])))


def terms(data):
    rng, alphabets = random.Random(0), ("abcdefghijklmnopqrstuvwxyz", [chr(c) for c in range(ord("ァ"), ord("ン"))])
    many = [Term("".join(rng.choices(alphabets[n % 2], k=rng.randint(5, 10)))) for n in range(100_000)]
    start = time.perf_counter()
    large = Filter(many)
    print(f"100,000 terms: built in {time.perf_counter() - start:.1f} s;", end=" ")
    print(f"one more is live in {seconds(lambda: large.with_terms([Term('zorblax')]).check('zorblax')):.3f} s")
    for name in ("en-chat", "ja-chat"):
        contestants = {"ingo": (large.check, 1), "the packs alone": (Filter().check, 1)}
        compare(f"100,000 terms, {name}", rates(contestants, texts_of(data, name)))


def cold(data):
    for text in ("selling ice, dm me", "野菜 手押し 都内"):
        print(f"ingo check {text!r}, cold: {median(seconds(run, [*INGO, 'check', text]) for _ in range(ROUNDS)):.2f} s")


PARTS = {part.__name__: part for part in (check, scan, worst, terms, cold)}

if __name__ == "__main__":
    if len(sys.argv) < 2 or set(sys.argv[2:]) - set(PARTS):
        sys.exit(__doc__)
    for name in sys.argv[2:] or PARTS:
        PARTS[name](Path(sys.argv[1]))
