import json

from files.commands import ingo, verdicts
from files.exports import SLACK, zipped


def test_json(tmp_path):
    (tmp_path / "ours.csv").write_text("term,category,mode\nquuxel,drugs,always\n")
    piped = '{"id": "x", "text": "buy ＱＵＵＸＥＬ"}\n{"text": "cocaine"}\n'.encode()
    first, second = verdicts(ingo("scan", "-", "--json", "--no-packs", "--lexicon", tmp_path / "ours.csv", stdin=piped))
    assert (first["id"], first["flagged"]) == ("x", True)
    assert first["evidence"][0].items() >= {"signal": "term", "term": "quuxel", "start": 4, "end": 10}.items()
    assert second == {"id": "2", "flagged": False, "score": 0, "evidence": []}


def test_the_list_marks_hits_and_keeps_text_as_text(tmp_path):
    (tmp_path / "ours.txt").write_text("quuxel\n")
    piped = json.dumps({"text": "[red]\x1b[2J quuxel\n" + "x" * 500, "channel": "a\x1bb"}) + '\n{"text": "hello"}\n'
    shown = ingo("scan", "-", "--lexicon", tmp_path / "ours.txt", stdin=piped.encode()).stdout
    assert "[red]\ufffd[2J 【quuxel】 xxx" in shown
    assert "\x1b" not in shown
    assert shown.endswith("x…\n\n1 of 2 messages flagged (50.00%)\nCategories: custom 1\nCommonest terms: quuxel 1\n")


def test_a_zip_on_standard_input():
    assert len(verdicts(ingo("scan", "-", "--json", stdin=zipped(SLACK)))) == 4


def test_an_ambiguous_date_needs_the_option():
    piped = b"text,date\nhello,01/02/2024\n"
    assert "standard input, line 2: '01/02/2024' could be" in ingo("scan", "-", stdin=piped).stderr
    assert ingo("scan", "-", "--dates", "day-first", stdin=piped).stdout == "0 of 1 message flagged\n"
