import gzip
import json
from datetime import date, time

import pytest
from hypothesis import given
from hypothesis import strategies as st

import properties
from files.exports import SLACK, discord, post, workbook, zipped
from files.reading import TIME, notes, records, refusal, texts
from files.samples import RECORDS, SAMPLES, lines, table
from ingo_bot.hooks import installed_plugins
from ingo_lexicon.formats.text import HEAD_BYTES
from ingo_lexicon.message import Message
from ingo_plugins.readers import Reader, read_messages

MESSAGES = [Message(**record | {"time": TIME}) for record in RECORDS]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsonl", lines()),
        ("a.jsonl", "\n" + lines().replace("}\n", "}\r\n\r\n")),
        ("a.json", json.dumps(RECORDS)),
        ("a.json", lines(indent=2)),
        ("a.jsonl", lines().replace('"text"', '"Content"').replace('"user"', '"user_id"')),
        ("A.CSV", table()),
        ("a.csv", "Chat log,,\r\n\r\n" + table(separator=";", heading=str.title) + ";;;;\r\n"),
        ("a.tsv", table(separator="\t")),
        ("a.txt", table(separator="\t")),
        ("no-suffix", table()),
        ("no-suffix", lines()),
        ("a.json", json.dumps({"count": 2, "messages": RECORDS})),
    ],
)
def test_every_form_gives_the_same_messages(saved, name, text, encoding):
    assert list(read_messages(saved(name, text.encode(encoding)))) == MESSAGES
    assert list(read_messages(saved(f"{name}.gz", gzip.compress(text.encode(encoding))))) == MESSAGES


def test_plain_text_is_a_message_a_line(saved):
    path = saved("a.txt", "message, please\r\n\r\n text\n[ann] {hi}")
    assert list(read_messages(path)) == [
        Message("message, please", "1"),
        Message(" text", "3"),
        Message("[ann] {hi}", "4"),
    ]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("co\u200bca\u2060ine", "utf-8"), ("⛄", "utf-8"), ("paid £10", "utf-8"), ("un café, déjà vu", "cp1252")],
)
def test_short_or_messy_text_keeps_its_encoding(saved, text, encoding):
    assert texts(saved("a.txt", text.encode(encoding))) == [text]


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "utf-16"])
def test_a_character_may_straddle_the_head(saved, encoding):
    rows = ["a", *["野菜を買いました" * 100] * (HEAD_BYTES // 1500)]
    assert texts(saved("a.txt", "\n".join(rows).encode(encoding))) == rows


def test_a_line_end_may_straddle_the_head(saved):
    rows = ["a" * 1023, *["b" * 1022] * 1100]
    assert list(read_messages(saved("a.txt", "\r\n".join(rows))))[-1] == Message(rows[-1], str(len(rows)))


def test_what_other_programs_write(saved):
    path = saved(
        "a.jsonl", '{"text": "cut \\ud83d", "id": 7.0, "user": NaN, "time": NaN}\n{"text": null}\n{"text": 420}\n'
    )
    assert list(read_messages(path)) == [Message("cut \ufffd", "7"), Message("", "2"), Message("420", "3")]
    assert texts(saved("a.json", json.dumps([{"text": 'a": NaN,', "user": float("nan")}]))) == ['a": NaN,']
    assert texts(saved("a.tsv", 'id\ttext\n1\t"quoted" and more\n2\tnext\n')) == ['"quoted" and more', "next"]


@pytest.mark.parametrize(
    ("name", "content", "error"),
    [
        ("a.jsonl", lines() + '{"text": "cut', "a.jsonl, line 3: this is not valid JSON"),
        ("a.jsonl", lines() + '{"txt": "hi"}', "line 3: there is no column `text`"),
        ("a.jsonl", lines() + '"hi"', "line 3: a message must be an object"),
        ("a.jsonl", '{"text": ["hi"]}', "line 1: `text` must be text"),
        ("a.json", '[\n{"text": "a"},\n{"text": "b"}\n', "line 4: the JSON is cut short"),
        ("a.csv", table() + "c,cy,general,,hello, there\n", "line 5: the header has 5 cells, and this row 6"),
        ("a.csv", table() + "c,cy,general,noon,hi\n", "line 5: 'noon' is not a date"),
        ("a.csv", "a,b\n1,2\n", "among 'a', 'b': name it with --text-column"),
        ("a.csv", "text,time\nhi,01/02/2024\n", "line 2: '01/02/2024' could be 1 February 2024 or 2 January 2024"),
        ("a.txt", b"%1023d\n" % 0 * 2000 + b"\x83\x56\n", "line 2001: the file was read as UTF-8"),
        ("a.txt", b"caf\xe9\n" + b"%1023d\n" % 0 * 2000 + b"\x81\n", "line 2002: the file was read as Windows-1252"),
        (
            "a.json",
            ("[" + '{"text": "野菜"},\n' * 99_999).encode() + b"\xff",
            "line 100000: the file was read as UTF-8",
        ),
        ("a.txt", "hello there".encode("utf-16-le"), "UTF-16 with a byte-order mark"),
        ("a.gz", gzip.compress(b"hello\n" * 99)[:-9], "damaged or cut short"),
        ("a.zip", zipped(SLACK)[:-30], "damaged or cut short"),
        ("a.zip", zipped({"a.json": [post("hi")]}), "holds no export of Slack"),
        ("a.zip", zipped(SLACK | {"staff/2024-01-31.json": b"[\n7]"}), "a.zip/staff/2024-01-31.json, line 2: "),
        ("a.xlsx", zipped({"[Content_Types].xml": b""}), "cannot be read as a workbook"),
        ("2024-01-31.json", json.dumps([post("perhaps direct")]), "give the whole export"),
        ("a.json", json.dumps(discord("hi", type="DirectTextChat")), "direct messages, which ingo never reads"),
        ("a.txt", "=" * 62 + "\nGuild: Ours\n", "export with `-f Json`"),
        ("Direct Messages - ann [1].csv", "AuthorID,Content\n7,hi\n", "direct messages, which ingo never reads"),
        ("messages.html", "<!DOCTYPE html>\n<p>hi", "this is a web page"),
        ("a.csv", "user,text\n", "no message was found"),
        ("a.json", "[]", "no message was found"),
        ("a.csv", "who,what\nann,hi\nbob,message\ncy,bye\n", "name it with --text-column"),
        ("a.csv", "who,what\nann,hi\nuser,message\ncy,bye\n", "name it with --text-column"),
        ("a.csv", "hi\ntext\nbye\n", "name it with --text-column"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_broken_file_is_explained(saved, name, content, error):
    assert error in refusal(saved(name, content))


def test_a_plugin_that_looks_at_the_head_leaves_exports_alone(saved, monkeypatch):
    theirs = Reader("theirs", lambda source: source.text.head.startswith("IRC"), lambda source: [(1, {"text": "hi"})])
    monkeypatch.setattr(installed_plugins(), "readers", lambda: [theirs])
    assert texts(saved("a.log", "IRC log")) == ["hi"]
    assert len(texts(saved("a.zip", zipped(SLACK)))) == 4


@given(st.lists(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")), min_size=1, max_size=5))
def test_any_text_comes_back(saved, posts):
    records = [{"user": str(number), "text": text} for number, text in enumerate(posts)]
    for name, text in (("a.csv", table(records)), ("a.tsv", table(records, "\t")), ("a.jsonl", lines(records))):
        assert texts(saved(name, text)) == posts


@given(st.sampled_from(sorted(SAMPLES)), st.lists(st.tuples(st.floats(0, 1), st.integers(0, 3), st.binary(max_size=3))))
def test_damage_gives_messages_or_a_refusal(saved, name, edits):
    data = bytearray(SAMPLES[name])
    for where, length, replacement in edits:
        at = int(where * len(data))
        data[at : at + length] = replacement
    properties.a_file_gives_its_contents_or_a_refusal(saved(name, data))


def test_an_empty_file_has_no_messages(saved):
    assert [texts(saved(name, " \n")) for name in ("a.txt", "a.csv", "a.json")] == [[], [], []]


def test_a_row_of_data_is_never_the_header(saved):
    assert texts(saved("a.csv", "who,text\nann,hi\nuser,message\n")) == ["hi", "message"]
    assert texts(saved("a.txt", "hi\nuser,message\nbye\n")) == ["hi", "user,message", "bye"]


def test_a_column_of_text_that_is_always_empty_is_noted(saved):
    assert "The column 'text' is empty" in notes(saved("a.csv", "user,text\nann,\nbob,\n"))


def test_titles_units_and_totals_are_counted(saved):
    path = saved("a.csv", "Chat log\n\nid,user,text,label\n,,,0 or 1\n1,ann,hi,1\n2,bob,,0\nTotal,,,1\n")
    assert list(read_messages(path)) == [Message("hi", "1", "ann"), Message("", "2", "bob")]
    assert notes(path) == "Skipped rows with no text, author, channel or time: 2; rows above the header: 1."


def test_an_encoding_that_was_guessed_is_named_and_can_be_given(saved):
    assert "Read as Shift_JIS" in notes(saved("a.txt", "野菜を買った".encode("cp932")))
    assert texts(saved("a.txt", "I’m".encode("cp1252")), encoding="cp1252") == ["I’m"]


def test_a_workbook(saved):
    first = [["Chat log"], [], ["", "id", "date", "time", "text"], ["", 7, date(2024, 1, 31), time(9, 30), 420]]
    second = [["日時", "本文"], [TIME.replace(tzinfo=None), "野菜\nです"]]
    path = saved("a.xlsx", workbook(Notes=[["Read me"]], January=first, Empty=[], February=second))
    assert list(read_messages(path)) == [Message("420", "7", time=TIME), Message("野菜\nです", "February!2", time=TIME)]
    assert "sheets with no column of text (Notes): 1" in notes(path)
    assert [record.id for record in records(path, sheet="february")] == ["2"]
    assert "no sheet 'March' with cells, only 'Notes', 'January'" in refusal(path, sheet="March")
