import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from files.commands import ingo, verdicts
from files.exports import SLACK, zipped
from ingo_cli.app import build_app
from ingo_lexicon.errors import IngoError

CHAT = """id,time,channel,user,username,text,team
a,2024-01-30 10:00,general,1,Ann,quuxel,red
b,2024-01-31 16:00+00:00,random,2,Bob,you glorp,blue
c,2024-01-31 10:00,general,2,Bob,hello,blue
d,2024-01-29 10:00,general,2,Bob,more quuxel,blue
"""


@pytest.fixture
def scan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("chat.csv").write_text(CHAT)
    Path("ours.csv").write_text("term,category,severity\nquuxel,drugs,low\nglorp,insult,high\n")
    command = ["scan", "chat.csv", "--no-packs", "--lexicon", "ours.csv"]
    return lambda line="": CliRunner().invoke(build_app("scan"), [*command, *line.split()], catch_exceptions=False)


def test_json(tmp_path):
    (tmp_path / "ours.csv").write_text("term,category,mode\nquuxel,drugs,always\n")
    piped = '{"id": "x", "text": "buy ＱＵＵＸＥＬ"}\n{"text": "cocaine"}\n'.encode()
    first, second = verdicts(ingo("scan", "-", "--json", "--no-packs", "--lexicon", tmp_path / "ours.csv", stdin=piped))
    assert (first["id"], first["flagged"]) == ("x", True)
    assert first["evidence"][0].items() >= {"signal": "term", "term": "quuxel", "start": 4, "end": 10}.items()
    assert second == {
        "id": "2",
        "flagged": False,
        "score": 0,
        "evidence": [],
        "user": None,
        "channel": None,
        "time": None,
    }


def test_the_list_marks_hits_and_keeps_text_as_text(tmp_path):
    (tmp_path / "ours.txt").write_text("quuxel\n")
    piped = json.dumps({"text": "[red]\x1b[2J quuxel\n" + "x" * 500, "channel": "a\x1bb"}) + '\n{"text": "hello"}\n'
    shown = ingo("scan", "-", "--lexicon", tmp_path / "ours.txt", stdin=piped.encode()).stdout
    assert "[red]\ufffd[2J 【quuxel】 xxx" in shown
    assert "\x1b" not in shown
    assert "x…\n\n1 of 2 messages flagged (50.00%)\nCategories: custom 1\nCommonest terms: quuxel 1\n" in shown


def test_a_zip_on_standard_input():
    assert len(verdicts(ingo("scan", "-", "--json", stdin=zipped(SLACK)))) == 4


def test_an_ambiguous_date_needs_the_option():
    piped = b"text,date\nhello,01/02/2024\n"
    assert "standard input, line 2: '01/02/2024' could be" in ingo("scan", "-", stdin=piped).stderr
    assert ingo("scan", "-", "--dates", "day-first", stdin=piped).stdout == "0 of 1 message flagged\n"


def test_json_keeps_every_column(scan):
    done = scan("--json")
    first, _, clean, _ = map(json.loads, done.stdout.splitlines())
    assert first["text"] == "quuxel"
    assert clean == {
        **{"id": "c", "flagged": False, "score": 0, "evidence": [], "user": "2", "user_name": "Bob"},
        **{"channel": "general", "time": "2024-01-31T10:00:00+00:00", "columns": {"team": "blue"}},
    }
    assert done.stderr.startswith("ours.csv: Read 2 terms (2 always).")


@pytest.mark.parametrize(
    ("options", "listed", "lines"),
    [
        ("", "bad", "abcd"),
        ("--sort time", "dab", "dab"),
        ("--sort file --limit 2", "ab", "ab"),
        ("--limit 0", "", ""),
        ("--category drugs", "ad", "ad"),
        ("--category 薬物 --category Insult", "bad", "bad"),
        ("--min-score 0.5", "bad", "bad"),
        ("--channel #General", "ad", "acd"),
        ("--author bob --channel general", "d", "cd"),
        ("--author 1", "a", "a"),
        ("--since 2024-01-30 --until 2024/1/31", "ba", "abc"),
        ("--since 2024-02-01 --timezone Asia/Tokyo", "b", "b"),
    ],
)
def test_messages_are_chosen_and_sorted(scan, options, listed, lines):
    assert "".join(re.findall(r"^(\w)  2024", scan(options).stdout, re.M)) == listed
    assert "".join(json.loads(line)["id"] for line in scan(f"--json {options}").stdout.splitlines()) == lines


def test_the_summary(scan):
    assert scan("--limit 0").stdout.splitlines() == [
        "3 of 4 messages flagged (75.00%)",
        "Categories: drugs 2, insult 1",
        "Commonest terms: quuxel 2, glorp 1",
        "Authors: Bob (2) 2 of 3, Ann (1) 1 of 1",
        "Channels: #general 2 of 3, #random 1 of 1",
    ]
    assert "No message has the channel" in scan("--channel nowhere").stdout


def test_flags_are_saved_with_their_columns(scan):
    assert "Wrote 1 row." in scan("--out flags.csv --author Ann").stderr
    header, row = Path("flags.csv").read_text("utf-8-sig").splitlines()
    assert header.endswith("ingo_terms," + CHAT.splitlines()[0])
    assert row.endswith(",drugs,quuxel," + CHAT.splitlines()[1])


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ("--out chat.csv", "would overwrite the messages"),
        ("--out flags.txt", "name a .csv or .xlsx file"),
        ("--category drgus", "no such category"),
        ("--since 2024-02-01 --until 2024-01-01", "--since is after --until"),
        ("--timezone Tokyo", "no such time zone"),
        ("--encoding zip", "no such encoding"),
    ],
)
def test_a_wrong_option_is_refused(scan, options, error):
    with pytest.raises(IngoError, match=error):
        scan(options)
