import json
import re
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from files.commands import ingo
from files.exports import discord
from ingo_cli.tour import sample_chat
from ingo_filter import Evidence, Verdict
from ingo_learning import run
from ingo_plugins.readers import ReadOptions, open_file
from ingo_plugins.readers.records import to_records
from ingo_plugins.report.file import FlagCollector, report_file
from ingo_plugins.scanning import FilterSpec, Judged
from plugins.report.browser import said


def report_on(tmp_path, rows, *options):
    """The words of the page, and the data of its list."""
    (tmp_path / "ours.txt").write_text("quuxel\n")
    done = ingo("report", "-", "--lexicon", "ours.txt", "--no-suggest", *options, stdin=rows.encode(), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    page = (tmp_path / "ingo-report.html").read_text("utf-8")
    return said(page), json.loads(re.search('id="data">(.*?)</script>', page)[1])


def test_neighbours_come_from_the_same_channel_across_batches():
    texts = ["a1", "b1", "a2", "a3", "A4", "B2", "A5", "a6", "a7", "a8"]
    rows = [(line, {"text": text, "channel": text[0].lower()}) for line, text in enumerate(texts)]
    flags, verdict = FlagCollector(), Verdict(True, 1, (Evidence("term", "a", "drugs", 0, 1, 1),))
    for record in to_records(rows, SimpleNamespace(options=ReadOptions(), id_prefix="")):
        flags.add(Judged([record], [1], {0: verdict} if record.text.isupper() else {}))
    around = [" ".join(line.text for line in (*flag.before, flag.line, *flag.after)) for flag in flags.found]
    assert around == ["a2 a3 A4 A5 a6", "b1 B2", "a3 A4 A5 a6 a7"]


@pytest.mark.parametrize(
    ("options", "zone", "time", "day"),
    [
        ((), "UTC+09:00", "2024-01-02 01:30:00", "2 Jan 2024"),
        (("--timezone", "America/New_York"), "America/New_York", "2024-01-01 11:30:00", "1 Jan 2024"),
    ],
)
def test_times_and_days_are_in_the_zone_that_the_page_names(tmp_path, options, zone, time, day):
    text, data = report_on(tmp_path, "text,time\nquuxel,2024-01-02T01:30+09:00\n", *options)
    assert f"{day} Times are in {zone}" in text
    assert data["flags"][0]["time"] == time


def test_a_secret_is_masked_in_its_own_card_and_beside_another(tmp_path):
    (tmp_path / "chat.txt").write_text("my card is 4539 1488 0343 6467\nyou stupid idiot\n")
    assert ingo("report", "chat.txt", "--no-suggest", cwd=tmp_path).returncode == 0
    page = (tmp_path / "ingo-report.html").read_text("utf-8")
    assert page.count("my card is ") >= 2
    assert "0343 6467" not in page


def test_anonymous(tmp_path):
    text, data = report_on(tmp_path, "text,user,channel\nhello,zelda,a\nquuxel @zelda,yorick,a\n", "--anonymous")
    assert "Authors are left out" in text
    assert not re.search("zelda|yorick", text + str(data))


def test_a_files_labels_give_precision(tmp_path):
    (tmp_path / "ours.txt").write_text("quuxel\n")
    rows = "text,label,date\nhello,0,2024-01-01\nquuxel a,1,2024-01-02\nquuxel b,0,2024-01-03\nquuxel c,,\n"
    done = ingo("report", "-", "--lexicon", "ours.txt", stdin=rows.encode(), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    text = said((tmp_path / "ingo-report.html").read_text("utf-8"))
    for expected in (
        "Messages 4",
        "1 Jan 2024 – 3 Jan 2024",
        "having no time: 1",
        "quuxel 3 1 1 50%",
        "too few messages",
    ):
        assert expected in text


def test_a_files_suggestions(tmp_path):
    chat = sample_chat("en")
    renamed = [(channel, user, re.sub("weed|ganja|cocaine", "blorp", text)) for channel, user, text in chat]
    rows = [("channel", "user", "text"), *chat, *(row for row in renamed if "blorp" in row[2] and row[0] == "market")]
    (tmp_path / "chat.tsv").write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    assert ingo("report", "chat.tsv", cwd=tmp_path).returncode == 0
    assert "<h3><bdi>blorp</bdi></h3>" in (tmp_path / "ingo-report.html").read_text("utf-8")


def test_a_file_with_no_known_term_is_not_called_free_of_codewords(tmp_path):
    (tmp_path / "ours.txt").write_text("zorblax")  # the packs' own examples would stand in for their terms
    ingo("report", "-", "--no-packs", "--lexicon", "ours.txt", stdin=b"hello there\n" * 100, cwd=tmp_path)
    assert "too few messages with known codewords" in (tmp_path / "ingo-report.html").read_text("utf-8")


@pytest.mark.parametrize("permitted", [False, True])
def test_nothing_is_fitted_to_a_discord_export_without_permission(tmp_path, monkeypatch, permitted):
    monkeypatch.setattr(run, "learn", learn := Mock(wraps=run.learn))
    (tmp_path / "export.json").write_text(json.dumps(discord("hello")))
    with open_file(tmp_path / "export.json") as file:
        spec = FilterSpec.of(packs=False)
        report_file(file, spec, suggest=True, discord_permitted=permitted, executor=None, progress=Mock())
    assert learn.call_args.kwargs["frozen"] is not permitted


def test_the_input_cannot_be_overwritten(tmp_path):
    (tmp_path / "chat.txt").write_text("hello\n")
    assert "name an .html file" in ingo("report", "chat.txt", "--out", "chat.txt", cwd=tmp_path).stderr
    assert (tmp_path / "chat.txt").read_text() == "hello\n"
