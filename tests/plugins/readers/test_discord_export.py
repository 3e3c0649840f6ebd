import gzip
import json
from zoneinfo import ZoneInfo

import pytest

from files.exports import discord, workbook, zipped
from files.reading import TIME, notes, records, refusal, texts
from files.samples import lines
from ingo_lexicon.errors import IngoError
from ingo_lexicon.message import Message
from ingo_plugins.readers import open_file, read_messages

PACKAGE_CSV = (
    "ID,Timestamp,Contents,Attachments\n12,2024-01-31 09:31:00+00:00,second,\n11,2024-01-31 09:30:00+00:00,first,\n"
)
PACKAGE = {
    "Account/user.json": {"id": "7", "username": "ann"},
    "Messages/index.json": {"2": "general in Ours"},
    "Messages/c2/channel.json": {"id": "2", "type": "GUILD_TEXT", "name": "general", "guild": {"id": "1"}},
    "Messages/c2/messages.json": [
        {
            "ID": 1200000000000000002,
            "Timestamp": "2024-01-31 09:31:00",
            "Contents": "",
            "Attachments": "https://example.com/1/a%20b.png?ex=0",
        },
        {"ID": 1200000000000000001, "Timestamp": "2024-01-31 09:30:00", "Contents": "hi", "Attachments": ""},
    ],
    "Messages/c3/channel.json": {"id": "3", "type": 0},
    "Messages/c3/messages.csv": PACKAGE_CSV.encode(),
    "Messages/c4/channel.json": {"id": "4", "type": "DM", "recipients": ["7", "8"]},
    "Messages/c4/messages.csv": PACKAGE_CSV.encode(),
}


def api(id, content, **more):
    author = {"id": "7", "username": "ann", "global_name": "Ann"}
    return {"id": id, "type": 0, "content": content, "channel_id": "2", "author": author, "timestamp": str(TIME)} | more


def test_the_exporter_s_json_is_read_without_direct_messages(saved):
    direct = discord("a direct message", type="DirectGroupTextChat")
    for export in (
        saved("a.json", json.dumps(discord("hi"), indent=2)),
        saved("renamed.txt.gz", gzip.compress(json.dumps(discord("hi"), sort_keys=True).encode("utf-16"))),
        saved("a.zip", zipped({"a.json": direct, "b.json": discord("hi"), "sticker.json": {"v": 5}})),
    ):
        assert list(read_messages(export)) == [Message("hi", "100", "7", "general", TIME)]
    assert records(export)[0].link == "https://discord.com/channels/1/2/100"
    assert "never reads: 1; system notices: 1; JSON files in another format: 1" in notes(export)


def test_a_forward_is_read(saved):
    export = discord("")
    export["messages"][1] |= {"forwardedMessage": {"content": "passed on", "embeds": [{"title": "card"}]}}
    assert texts(saved("a.json", json.dumps(export))) == ["passed on\ncard"]


def test_a_discord_export_larger_than_the_head(saved):
    posts = [f"{number} {'x' * 1000}" for number in range(3000)]
    assert texts(saved("a.json", json.dumps(discord(*posts)))) == posts


@pytest.mark.parametrize(
    "write", [json.dumps, lines, lambda posts: json.dumps({"messages": [[each] for each in posts]}, indent=1)]
)
def test_the_api_s_messages_are_read_oldest_first(saved, write):
    posts = [api("11", "", embeds=[{"description": "card"}]), api("10", "", type=7), api("9", "hi", guild_id="1")]
    first, second = records(saved("a.json", write(posts)))
    assert (first.message, first.user_name) == (Message("hi", "9", "7", "2", TIME), "Ann")
    assert (first.link, second.link, second.text) == ("https://discord.com/channels/1/2/9", None, "card")


def test_a_data_package_is_read_without_direct_messages(saved):
    path = saved("package.zip", zipped(PACKAGE))
    found = records(path, timezone=ZoneInfo("Asia/Tokyo"))
    assert [record.text for record in found] == ["hi", "a b.png", "first", "second"]
    assert found[0].message == Message("hi", "1200000000000000001", "7", "general", TIME)
    assert (found[0].user_name, found[0].link) == ("ann", "https://discord.com/channels/1/2/1200000000000000001")
    assert notes(path) == "Skipped conversations of direct messages, which ingo never reads: 1."


def test_one_file_of_a_package_is_refused_if_its_channel_is_direct(tmp_path):
    (tmp_path / "messages.csv").write_text(PACKAGE_CSV)
    assert texts(tmp_path / "messages.csv") == ["second", "first"]
    (tmp_path / "channel.json").write_text('{"id": "4", "type": 1}')
    assert "never reads" in refusal(tmp_path / "messages.csv")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps(discord("hi"))),
        ("a.json", json.dumps([api("1", "hi")])),
        ("a.jsonl", lines([api("1", "hi")])),
        ("a.jsonl", lines([{"guildId": "1", "content": "hi"}])),
        ("a.zip", zipped(PACKAGE)),
        ("a.json", json.dumps(PACKAGE["Messages/c2/messages.json"])),
        ("a.csv", PACKAGE_CSV.replace(",", ";")),
        ("a.xlsx", workbook(Sheet=[line.split(",") for line in PACKAGE_CSV.splitlines()])),
        ("a.csv", "AuthorID,Author,Date,Content,Attachments,Reactions\n7,ann,2024-01-31,hi,,\n"),
        ("a.csv", "text,link\nhi,https://discord.com/channels/1/2/3\n"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_every_discord_format_needs_permission_for_learning(saved, name, content):
    with open_file(saved(name, content)) as file:
        with pytest.raises(IngoError, match="INGO_DISCORD_TRAINING_PERMISSION"):
            file.check_may_learn(False)
        file.check_may_learn(True)
        assert list(file.messages())


def test_other_files_need_none(saved):
    with open_file(saved("a.jsonl", lines())) as file:
        assert file.may_learn(False)
