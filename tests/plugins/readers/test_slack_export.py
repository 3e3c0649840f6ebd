import json
import unicodedata

import pytest

from files.exports import SLACK, post, zipped
from files.reading import TIME, notes, records, refusal, texts
from ingo_plugins.readers import read_messages


def test_a_slack_export_is_read_without_its_direct_messages(saved, tmp_path):
    for name, content in SLACK.items():
        path = tmp_path / unicodedata.normalize("NFD", name)
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(content))
    for export in (saved("a.zip", zipped(SLACK)), saved("b.zip", zipped(SLACK, "Our export/")), tmp_path):
        assert texts(export) == ["salt & pepper <3", "second day", "private channel", "こんにちは"]
    first = next(read_messages(tmp_path))
    assert first[1:] == ("general/1706693400.000200", "U1", "general", TIME.replace(microsecond=200))
    assert "holds no export" in refusal(tmp_path / "D1")


def test_what_is_skipped_is_counted_and_named(saved):
    path = saved("a.zip", zipped(SLACK | {"mystery/2024-01-31.json": [post("unlisted")]}))
    assert notes(path) == (
        "Skipped conversations of direct messages, which ingo never reads: 2; system notices: 1; "
        "messages with no text: 1; "
        "folders that channels.json and groups.json do not list (mystery): 1."
    )


@pytest.mark.parametrize("folder", ["ゲーム", "ｹﾞｰﾑ", "ケ\u3099ーム", "ゲーム".encode().decode("cp437"), "C9"])
def test_a_channel_is_found_however_its_folder_is_spelt(saved, folder):
    export = {"channels.json": [{"id": "C9", "name": "ゲーム"}], f"{folder}/2024-01-31.json": [post("hi")]}
    assert [(record.channel, record.text) for record in records(saved("a.zip", zipped(export)))] == [("ゲーム", "hi")]


def test_a_message_has_its_attachments_author_and_link(saved):
    shared = post("look", attachments=[{"text": "shared"}], thread_ts="1706693000.000100")
    (record, *_) = records(saved("a.zip", zipped(SLACK | {"general/2024-01-31.json": [shared]})))
    assert (record.text, record.user, record.user_name) == ("look\nshared", "U1", "ann")
    assert record.link == "https://slack.com/archives/C1/p1706693400000200?thread_ts=1706693000.000100"


def test_an_export_with_no_readable_message_is_an_error(saved):
    path = saved("a.zip", zipped({"channels.json": [], "lost/2024-01-31.json": [post("hi")]}))
    assert "no message was found" in refusal(path)
    assert "(lost): 1" in refusal(path)
