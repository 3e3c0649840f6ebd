import json
import re

from files.commands import ingo
from files.exports import discord
from ingo_cli.tour import sample_chat
from plugins.report.browser import said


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
    ingo("report", "-", stdin=b"hello there\n" * 100, cwd=tmp_path)
    assert "too few messages with known codewords" in (tmp_path / "ingo-report.html").read_text("utf-8")


def test_a_discord_export_is_scanned_but_not_learned_from(tmp_path):
    ingo("report", "-", stdin=json.dumps(discord("hello")).encode(), cwd=tmp_path)
    assert "Discord forbids training" in (tmp_path / "ingo-report.html").read_text("utf-8")


def test_the_input_cannot_be_overwritten(tmp_path):
    (tmp_path / "chat.txt").write_text("hello\n")
    assert "name an .html file" in ingo("report", "chat.txt", "--out", "chat.txt", cwd=tmp_path).stderr
    assert (tmp_path / "chat.txt").read_text() == "hello\n"
