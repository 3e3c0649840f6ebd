import pytest

from ingo_plugins.extraction.discord import extras

EMBED = {"title": "a", "url": "https://example.com", "fields": [{"name": "b", "value": "c"}], "footer": {"text": "d"}}
POLL = {"question": {"text": "a"}, "answers": [{"poll_media": {"text": "b", "emoji": {"name": "x"}}}]}


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ({"embeds": [EMBED | {"inlineEmojis": [{"name": "x"}]}]}, ["a\nb\nc\nd"]),
        ({"components": [{"type": 17, "components": [{"content": "a"}, {"label": "b"}]}]}, ["a\nb"]),
        ({"attachments": [{"filename": "a.png", "description": "b"}, {"fileName": "c.png"}]}, ["a.png", "b", "c.png"]),
        ({"sticker_items": [{"name": "a"}]}, ["a"]),
        ({"poll": POLL}, ["a\nb"]),
        ({"message_snapshots": [{"message": {"content": "a", "stickers": [{"name": "b"}]}}]}, ["a", "b"]),
        ({"forwardedMessage": {"content": "a", "embeds": [{"title": "b"}]}}, ["a", "b"]),
        ({"content": "a", "embeds": [{"title": "a"}], "referenced_message": {"content": "b"}}, []),
        ({"embeds": 7, "poll": "a", "message_snapshots": [None, {"message": 1}], "attachments": None}, []),
    ],
)
def test_extras(message, expected):
    assert list(extras(message)) == expected
