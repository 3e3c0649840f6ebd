"""The command line: `ingo scan` against its peer, a cold start, and every command on small and large input."""

import asyncio
import compileall
import csv
import json
import os
import re
import sys
from collections import Counter, defaultdict
from datetime import datetime
from functools import partial
from itertools import count, islice
from pathlib import Path
from statistics import median
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from bench.common import INGO, ROOT, ROUNDS, all_rows, compare, run, seconds, table_row
from bench.communities import WithAutoMod, fill
from files.exports import zipped
from ingo_bot.bot import Bot
from ingo_bot.events import Caller
from ingo_bot.settings import Settings
from ingo_plugins.terminal.platform import ALERTS, COMMUNITY, member

MILLION = 1_000_000
WORD = re.compile("[A-Za-z]+")
SIZES = (1000, MILLION)
# bench.learning times `learn` at scale, and with it `report` with suggestions.
COMMANDS = (
    *(
        f"scan {file} --no-encoder"
        for file in ("chat.jsonl", "chat.jsonl --json", "chat.csv --json", "slack.zip --json")
    ),
    *("evaluate chat.csv --no-encoder", "evaluate chat.csv --seeds ours.txt"),
    *("report chat.jsonl --no-suggest --no-encoder", "word function --in chat.jsonl"),
    *(f"report --community {COMMUNITY}", "backup copy.db", "restore copy.db --replace", "doctor", "init", "--help"),
)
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


def chat(data, size):
    return ({"id": str(number)} | row for number, row in enumerate(islice(endless_chat(data), size)))


def write_lines(rows, path):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)


def write_table(rows, path):
    """The labels are arbitrary, which makes no difference to the time."""
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow([*rows[0], "label"])
        table.writerows([*row.values(), int(number % 100 == 0)] for number, row in enumerate(rows))


def write_export(rows, path):
    days = defaultdict(list)
    for row in rows:
        stamp = f"{datetime.fromisoformat(row['time']).timestamp():.6f}"
        post = {"type": "message", "user": row["user"], "text": row["text"], "ts": stamp}
        days[f"{row['channel']}/{row['time'][:10]}.json"].append(post)
    path.write_bytes(zipped({"channels.json": [{"name": name} for name in {row["channel"] for row in rows}], **days}))


async def write_store(rows, folder):
    async with Bot(Settings(data_dir=folder), [WithAutoMod()]) as bot:
        texts = (row["text"] + " zorblax" * (number % 100 == 0) for number, row in enumerate(rows))
        await fill(bot, Caller(COMMUNITY, ALERTS, member("mod")), texts, len(rows))


def compile_ingo():
    """As installing does. Without bytecode, every start would compile the source."""
    for package in ROOT.glob("*/ingo_*"):
        compileall.compile_dir(package, quiet=1)


def scan(data):
    compile_ingo()
    with TemporaryDirectory() as folder:
        write_lines(chat(data, MILLION), path := Path(folder, "chat.jsonl"))
        commands = {
            "ingo": [*INGO, "scan", path, "--json", "--no-encoder"],
            "alt-profanity-check": [sys.executable, "-c", PEER_SCAN, path],
        }
        compare("ingo scan, a million messages", {name: MILLION / seconds(run, c) for name, c in commands.items()})


def cold(data):
    compile_ingo()
    for text in ("selling ice, dm me", "野菜 手押し 都内"):
        times = [seconds(run, [*INGO, "check", text]) for _ in range(2 * ROUNDS + 1)]
        print(f"ingo check {text!r}, cold: {median(times):.2f} s")


def time_commands(data, size):
    with TemporaryDirectory() as name:
        folder, rows = Path(name), list(chat(data, size))
        write_lines(rows, folder / "chat.jsonl")
        write_table(rows, folder / "chat.csv")
        write_export(rows, folder / "slack.zip")
        (folder / "ours.txt").write_text("idiot\nstupid\n")
        asyncio.run(write_store(rows, folder / "data"))
        # With no token, `doctor` checks the store, reaches no service, and exits with 1.
        environment = {key: value for key, value in os.environ.items() if not key.startswith("INGO_")}
        ingo = partial(run, cwd=folder, env=environment | {"INGO_DATA_DIR": "data"})
        for line in COMMANDS:
            command = [*INGO, *line.split()]
            yield seconds(partial(ingo, command, status=int(line == "doctor")))


def commands(data):
    compile_ingo()
    columns = [list(time_commands(data, size)) for size in SIZES]
    table_row("Command", *(f"{size:,} messages" for size in SIZES))
    for line, *times in zip(COMMANDS, *columns, strict=True):
        table_row(f"`ingo {line}`", *(f"{time:.2f} s" for time in times))


PARTS = (scan, cold, commands)
