import pytest

from files.exports import workbook
from files.reading import TIME, notes, records, refusal
from files.samples import lines, table
from ingo_lexicon.message import Message
from ingo_plugins.readers import read_messages


def test_the_day_and_the_time_may_have_a_column_each(saved):
    path = saved("a.csv", "date,time,text\n2024/1/31,9:30,a\n2024/1/31,2024-01-31 09:30,b\n2024/1/31 9:30,,c\n")
    assert [message.time for message in read_messages(path)] == [TIME] * 3


def test_labels(saved):
    path = saved("a.csv", "text,Label\na,1\nb,FALSE\nc,1.0\n")
    assert [record.label for record in records(path, labelled=True)] == [True, False, True]
    assert "line 2: 'spam' is not a label" in refusal(saved("a.csv", "text,label\na,spam\n"), labelled=True)
    assert "line 1: the message has no `label`" in refusal(saved("a.txt", "hello\n"), labelled=True)


@pytest.mark.parametrize(
    "header",
    [
        "Message ID,Sender Name,Channel Name,Sent At,Message Content",
        "メッセージID,発言者,チャンネル名,送信日時,投稿内容",
        "ＩＤ,名前,ルーム,日時（UTC）,コメント",
    ],
)
def test_usual_headings(saved, header):
    (record,) = records(saved("a.csv", f"{header}\nm1,ann,general,2024-01-31 09:30,hi\n"))
    assert record.message == Message("hi", "m1", "ann", "general", TIME)


def test_a_record_keeps_its_other_columns(saved):
    path = saved("a.csv", "user,username,text,team,team,,link\n7,Ann,hi,red,blue,x,javascript:alert(1)\n")
    (record,) = records(path)
    assert (record.user, record.user_name, record.link) == ("7", "Ann", None)
    assert record.other_columns == {"team": "red", "team #5": "blue", "#6": "x"}


def test_a_time_without_a_date_is_kept_as_a_column(saved):
    path = saved("a.csv", "time,text\n09:30,hi\n,there\n")
    assert (records(path)[0].time, records(path)[0].other_columns) == (None, {"time": "09:30"})
    assert "1 of the times have no full date" in notes(path)


@pytest.mark.parametrize(
    ("name", "content", "columns"),
    [
        ("a.csv", "Who,Remarks,text\nann,hi,other\n", {"text": "remarks", "user": "Who"}),
        ("a.txt", "Who\tRemarks\nann\thi\n", {"text": "Remarks", "user": "1"}),
        ("a.csv", "ann;hi\n", {"text": "2", "user": "1"}),
        ("a.csv", "user,what,time\nann,hi,soon\n", {"text": "2", "time": ""}),
        ("a.jsonl", '{"who": {"name": "ann"}, "said": "hi"}', {"text": "said", "user": "who"}),
        ("a.xlsx", workbook(Sheet=[["誰", "何"], ["ann", "hi"]]), {"text": "何", "user": "誰"}),
    ],
    ids=lambda value: str(value)[:20],
)
def test_columns_can_be_named(saved, name, content, columns):
    assert [(record.user, record.text) for record in records(saved(name, content), columns=columns)] == [("ann", "hi")]


@pytest.mark.parametrize(("name", "content"), [("a.csv", table()), ("a.jsonl", lines())], ids=["csv", "jsonl"])
@pytest.mark.parametrize("field", ["text", "user"])
def test_a_named_column_must_exist(saved, name, content, field):
    assert f"no column 'who' for --{field}-column, only 'id', " in refusal(saved(name, content), columns={field: "who"})
