"""The time and memory of `ingo learn` on ja-chat and on ten times as much, and of `ingo word`.

The tenfold chat is ja-chat, then nine retellings of it, each with users, channels and dates of its own. In each message
of a retelling, one run of kanji or katakana gives way to another, drawn from the chat or, once in twenty, coined. A
message with no such run gains one. So messages, pairs of words and the vocabulary all keep growing.
"""

import json
import os
import random
import re
import subprocess
import sys
import time
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from bench.common import INGO, all_rows, run, seconds

KNOWN = "りんご", "みかん", "メロン", "柿"  # common enough that every stage has work to do
RUN = re.compile("[ァ-ー]{2,}|[一-鿿]{2,}")
KATAKANA = "カキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモラリルレロガギグゲゴザジズゼゾバビブベボ"
COINAGES, COINED_SHARE = 100_000, 0.05


def retellings(rows, count):
    rng = random.Random(0)
    runs = [word for row in rows for word in RUN.findall(row["text"])]
    coinages = ["".join(rng.choices(KATAKANA, k=5)) for _ in range(COINAGES)]
    for number in range(1, count + 1):
        for row in rows:
            text, word = row["text"], rng.choice(coinages if rng.random() < COINED_SHARE else runs)
            start, end = rng.choice([match.span() for match in RUN.finditer(text)] or [(0, 0)])
            when = row.get("time") and (datetime.fromisoformat(row["time"]) + timedelta(days=365 * number)).isoformat()
            names = {field: f"{row[field]}-{number}" for field in ("id", "user", "channel")}
            yield names | {"text": text[:start] + word + text[end:], "time": when}


def write(path, *parts):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for part in parts for row in part)
    return path


def watch(command):
    """Its seconds, its CPU seconds, and the most resident memory that its processes had together, in gigabytes."""
    start, before, peak = time.perf_counter(), os.times(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
            time.sleep(0.05)
    if process.returncode:
        sys.exit(process.returncode)
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - start, cpu, peak / 1e9


def tenfold(data):
    rows = list(all_rows(data, "ja-chat"))
    print("Target: ten times the messages in at most 12x the time, and under 4 GB")
    with TemporaryDirectory() as folder:
        lexicon, took = Path(folder, "known.csv"), {}
        lexicon.write_text("term,category,mode\n" + "".join(f"{word},drugs,always\n" for word in KNOWN), "utf-8")
        for times in (1, 10):
            chat = write(Path(folder, "chat.jsonl"), rows, retellings(rows, times - 1))
            took[times], cpu, peak = watch([*INGO, "learn", chat, "--json", "--lexicon", lexicon, "--out", folder])
            figures = f"{took[times]:.0f} s ({took[times] / took[1]:.1f}x), {cpu:.0f} s of CPU, {peak:.2f} GB"
            print(f"ingo learn, {times * len(rows):,} messages: {figures}", flush=True)


def word(data):
    with TemporaryDirectory() as folder:
        for size in (1_000, 50_000):
            chat = write(Path(folder, "chat.jsonl"), islice(all_rows(data, "ja-chat"), size))
            print(f"ingo word, {size:,} messages: {seconds(run, [*INGO, 'word', '野菜', '映画', '--in', chat]):.1f} s")


PARTS = (tenfold, word)
