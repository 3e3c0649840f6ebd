"""The report with 20,000 flags: its size, and the time that Chromium takes to open and to search it."""

import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import orjson

from bench.common import INGO, all_rows, run
from plugins.report.browser import chromium, visit

FLAGS = 20_000
SPACING = 5  # every fifth message is flagged, so that hardly any two share a neighbour
TERM = "quuxel"


def opening(data):
    """By the clock, and by the CPU time of the page's process, which other work on the machine distorts less."""
    with TemporaryDirectory() as name, chromium() as browser:
        folder, rows = Path(name), islice(cycle(all_rows(data, "en-chat")), FLAGS * SPACING)
        marked = (row | {"text": f"{row['text']} {TERM}"} if n % SPACING == 0 else row for n, row in enumerate(rows))
        (folder / "chat.jsonl").write_bytes(b"\n".join(map(orjson.dumps, marked)))
        (folder / "ours.txt").write_text(TERM)
        run([*INGO, "report", "chat.jsonl", "--lexicon", "ours.txt", "--no-packs", "--no-suggest"], cwd=folder)
        path, rounds = folder / "ingo-report.html", []
        for _ in range(3):
            start = time.perf_counter()
            with visit(browser, path) as page:
                page.wait_for_selector(".flag")
                opened, session = time.perf_counter(), page.context.new_cdp_session(page)
                session.send("Performance.enable")
                cpu = process_seconds(session)
                page.fill("[name=search]", "help")
                rounds.append((opened - start, cpu, time.perf_counter() - opened, process_seconds(session) - cpu))
        figures = "opens in {:.2f} s ({:.2f} of CPU); the first search takes {:.2f} s ({:.2f} of CPU)"
        print(
            f"{FLAGS:,} flags, {path.stat().st_size / 1e6:.0f} MB:",
            figures.format(*map(median, zip(*rounds, strict=True))),
        )


def process_seconds(session):
    return next(m["value"] for m in session.send("Performance.getMetrics")["metrics"] if m["name"] == "ProcessTime")


PARTS = [opening]
