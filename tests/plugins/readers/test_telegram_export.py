import json

from files.exports import telegram, zipped
from files.reading import TIME, notes, records, refusal, texts
from ingo_lexicon.message import Message


def test_one_chat(saved):
    formatted = ["a ", {"type": "bold", "text": "b"}, {"type": "text_link", "text": "c", "href": "https://example.com"}]
    export = telegram("hi", formatted, "")
    export["messages"][-1]["poll"] = {"question": "which?", "answers": [{"text": "this", "voters": 1}]}
    for path in (
        saved("result.json", json.dumps(export, indent=1)),
        saved("sorted.json", json.dumps(export, sort_keys=True)),
        saved("a.zip", zipped({"ChatExport/result.json": export})),
    ):
        assert texts(path) == ["hi", "a b[c](https://example.com)", "which?\nthis"]
    first = records(path)[0]
    assert first.message == Message("hi", "2", "user7", "Town", TIME)
    assert (first.user_name, first.link) == ("Ann", "https://t.me/c/5/2")
    assert notes(path) == "Skipped system notices: 1."


def test_a_whole_account_is_read_without_direct_messages(saved):
    export = {
        "about": "Your data from Telegram.",
        "contacts": {"list": [{"first_name": "x" * 1000}] * 3000},
        "chats": {"list": [telegram("secret", "too", type="personal_chat"), telegram("hi", type="private_group")]},
        "left_chats": {"list": [telegram("bye")]},
    }
    path = saved("result.json", json.dumps(export, indent=1))
    assert [(record.id, record.text, bool(record.link)) for record in records(path)] == [
        ("5/2", "hi", False),
        ("5/2", "bye", True),
    ]
    assert "never reads: 1" in notes(path)


def test_a_direct_chat_alone_is_refused(saved):
    assert "never reads" in refusal(saved("result.json", json.dumps(telegram("secret", type="personal_chat"))))
