import gzip
import json
import unicodedata
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

import properties
from files.exports import SLACK, discord, post, zipped
from files.samples import RECORDS, SAMPLES, lines, table
from ingo_bot.hooks import installed_plugins
from ingo_lexicon.errors import IngoError
from ingo_lexicon.formats.text import HEAD_BYTES
from ingo_lexicon.message import Message
from ingo_plugins.readers import DateOrder, Reader, read_for_learning, read_labelled, read_messages
from ingo_plugins.readers.dates import parse_time
from ingo_plugins.readers.json_stream import JsonStream

TIME = datetime(2024, 1, 31, 9, 30, tzinfo=UTC)
MESSAGES = [Message(**record | {"time": TIME}) for record in RECORDS]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")

    def save(name, content):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / name

    return save


def texts(path):
    return [message.text for message in read_messages(path)]


def refusal(messages):
    with pytest.raises(IngoError) as error:
        list(messages)
    return str(error.value)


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
    assert texts(saved("a.tsv", 'id\ttext\n1\t"quoted" and more\n2\tnext\n')) == ['"quoted" and more', "next"]


@pytest.mark.parametrize(
    ("name", "content", "error"),
    [
        ("a.jsonl", lines() + '{"text": "cut', "a.jsonl, line 3: this is not valid JSON"),
        ("a.jsonl", lines() + '{"txt": "hi"}', "line 3: the record has no `text`"),
        ("a.jsonl", lines() + '"hi"', "line 3: a message must be an object"),
        ("a.jsonl", '{"text": ["hi"]}', "line 1: `text` must be text"),
        ("a.json", '[\n{"text": "a"},\n{"text": "b"}\n', "line 4: the JSON is cut short"),
        ("a.csv", table() + "c,cy,general,,hello, there\n", "line 5: the header has 5 cells, and this row 6"),
        ("a.csv", table() + "c,cy,general,noon,hi\n", "line 5: 'noon' is not a date"),
        ("a.csv", "a,b\n1,2\n", "no column is headed `text`"),
        ("a.csv", "text,time\nhi,01/02/2024\n", "line 2: '01/02/2024' could be 1 February 2024 or 2 January 2024"),
        ("a.txt", b"%1023d\n" % 0 * 2000 + b"\x83\x56\n", "line 2001: the file began as UTF-8"),
        ("a.txt", b"caf\xe9\n" + b"%1023d\n" % 0 * 2000 + b"\x81\n", "line 2002: the file began as Windows-1252"),
        ("a.json", ("[" + '{"text": "野菜"},\n' * 99_999).encode() + b"\xff", "line 100000: the file began as UTF-8"),
        ("a.txt", "hello there".encode("utf-16-le"), "UTF-16 with a byte-order mark"),
        ("a.gz", gzip.compress(b"hello\n" * 99)[:-9], "damaged or cut short"),
        ("a.zip", zipped(SLACK)[:-30], "damaged or cut short"),
        ("a.zip", zipped({"a.json": [post("hi")]}), "neither a Slack export"),
        ("a.zip", zipped(SLACK | {"staff/2024-01-31.json": b"[\n7]"}), "a.zip/staff/2024-01-31.json, line 2: "),
        ("a.xlsx", zipped({"[Content_Types].xml": b""}), "save it as CSV"),
        ("2024-01-31.json", json.dumps([post("perhaps direct")]), "give the whole export"),
        ("a.json", json.dumps(discord("hi", type="DirectTextChat")), "direct messages, which ingo never reads"),
        ("a.csv", "AuthorID,Author,Date,Content,Attachments,Reactions\n", "only JSON is read"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_broken_file_is_explained(saved, name, content, error):
    assert error in refusal(read_messages(saved(name, content)))


@pytest.mark.parametrize(
    "written",
    [
        *("2024-01-31 09:30", "2024/1/31 9:30", "1/31/2024 9:30 AM", "31.01.2024 09:30", "31 Jan 2024 09:30"),
        *("Wed, 31 Jan 2024 18:30:00 +0900", "2024-01-31 18:30 JST", "20240131T093000Z", " 2024-01-31 09:30 UTC "),
        *(
            "2024年1月31日 9時30分",
            "２０２４年１月３１日(水) ９:３０",
            "2024/1/31 午前9:30",
            "2024/1/31 午後6:30 +0900",
        ),
        *(1706693400, 1706693400000, "1706693400.000000", "45322.3958333"),
    ],
)
def test_dates(written):
    assert parse_time(written) == TIME


def test_the_order_of_a_date_can_be_given():
    days = [str(parse_time("01/02/03", order).date()) for order in DateOrder]
    assert days == ["2003-02-01", "2003-01-02", "2001-02-03"]
    assert parse_time("2024/1/2", DateOrder.DAY_FIRST).month == 1


@pytest.mark.parametrize("written", ["09:30", 7, "2024-13-45", "2024-01-31 09:30 IST", "2024/1/31 09:30 +9900"])
def test_no_date_is_guessed(written):
    with pytest.raises(IngoError):
        parse_time(written)


def test_the_day_and_the_time_may_have_a_column_each(saved):
    path = saved("a.csv", "date,time,text\n2024/1/31,9:30,a\n2024/1/31,2024-01-31 09:30,b\n2024/1/31 9:30,,c\n")
    assert [message.time for message in read_messages(path)] == [TIME] * 3


def test_labels(saved):
    path = saved("a.csv", "text,Label\na,1\nb,FALSE\nc,1.0\n")
    assert [label for _, label in read_labelled(path)] == [True, False, True]
    assert "line 2: 'spam' is not a label" in refusal(read_labelled(saved("a.csv", "text,label\na,spam\n")))
    assert "line 1: the message has no `label`" in refusal(read_labelled(saved("a.txt", "hello\n")))


def test_a_row_of_units_or_totals_is_no_message(saved):
    path = saved("a.csv", "id,user,text,label\n,,,0 or 1\n1,ann,hi,1\n2,bob,,0\nTotal,,,1\n")
    assert list(read_labelled(path)) == [(Message("hi", "1", "ann"), True), (Message("", "2", "bob"), False)]


def test_a_slack_export_is_read_without_its_direct_messages(saved, tmp_path):
    for name, content in SLACK.items():
        path = tmp_path / unicodedata.normalize("NFD", name)
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(content))
    for export in (saved("a.zip", zipped(SLACK)), saved("b.zip", zipped(SLACK, "Our export/")), tmp_path):
        assert texts(export) == ["salt & pepper <3", "second day", "private channel", "こんにちは"]
    first = next(read_messages(tmp_path))
    assert first[1:] == ("general/1706693400.000200", "U1", "general", TIME.replace(microsecond=200))
    assert "neither" in refusal(read_messages(tmp_path / "D1"))


def test_a_plugin_that_looks_at_the_head_leaves_exports_alone(saved, monkeypatch):
    theirs = Reader("theirs", lambda source: source.text.head.startswith("IRC"), lambda source: [(1, {"text": "hi"})])
    monkeypatch.setattr(installed_plugins(), "readers", lambda: [theirs])
    assert texts(saved("a.log", "IRC log")) == ["hi"]
    assert len(texts(saved("a.zip", zipped(SLACK)))) == 4


def test_discord_exports_need_permission_only_for_learning(saved):
    direct = discord("a direct message", type="DirectGroupTextChat")
    for export in (
        saved("a.json", json.dumps(discord("hi"), indent=2)),
        saved("renamed.txt.gz", gzip.compress(json.dumps(discord("hi"), sort_keys=True).encode("utf-16"))),
        saved("a.zip", zipped({"a.json": direct, "b.json": discord("hi")})),
    ):
        assert list(read_messages(export)) == [Message("hi", "100", "7", "general", TIME)]
        assert "INGO_DISCORD_TRAINING_PERMISSION" in refusal(read_for_learning(export, False))
        assert len(list(read_for_learning(export, True))) == 1
    assert list(read_for_learning(saved("a.jsonl", lines()), False)) == MESSAGES


def test_a_discord_export_larger_than_the_head(saved):
    posts = [f"{number} {'x' * 1000}" for number in range(3000)]
    assert texts(saved("a.json", json.dumps(discord(*posts)))) == posts


@given(st.lists(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")), min_size=1, max_size=5))
def test_any_text_comes_back(saved, posts):
    records = [{"user": str(number), "text": text} for number, text in enumerate(posts)]
    for name, text in (("a.csv", table(records)), ("a.tsv", table(records, "\t")), ("a.jsonl", lines(records))):
        assert texts(saved(name, text)) == posts


values = st.recursive(
    st.none()
    | st.integers(-(2**62), 2**62)
    | st.floats(allow_nan=False, allow_infinity=False, allow_subnormal=False)
    | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@given(st.lists(values, max_size=4), st.integers(1, 9))
def test_json_may_be_cut_anywhere(items, size):
    text = json.dumps(items, indent=1)
    stream = JsonStream("a", [text[at : at + size] for at in range(0, len(text), size)])
    assert [stream.value() for _ in stream.items() for _ in stream.items()] == items


@given(st.sampled_from(sorted(SAMPLES)), st.lists(st.tuples(st.floats(0, 1), st.integers(0, 3), st.binary(max_size=3))))
def test_damage_gives_messages_or_a_refusal(saved, name, edits):
    data = bytearray(SAMPLES[name])
    for where, length, replacement in edits:
        at = int(where * len(data))
        data[at : at + length] = replacement
    properties.a_file_gives_its_contents_or_a_refusal(saved(name, data))
