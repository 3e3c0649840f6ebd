import pytest

from ingo_plugins.extraction.slack import extras, plain


def rich(*elements):
    elements = [{"type": "text", "text": each} if isinstance(each, str) else each for each in elements]
    return {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": elements}]}


SECTION = {"type": "section", "text": {"text": "a &amp; b"}, "fields": [{"text": "c"}], "accessory": {"alt_text": "d"}}
SHARED = {
    "is_share": True,
    "fallback": "[date] ann: a b",
    "message_blocks": [{"message": {"blocks": [rich("a ", "b")]}}],
}
LINK = {"type": "link", "url": "https://example.com", "text": "here"}


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ({"text": "New post", "blocks": [SECTION]}, ["a & b\nc\nd"]),
        ({"text": "*co*coa", "blocks": [rich("co", "coa")]}, []),
        (
            {"text": "New post", "bot_id": "B1", "blocks": [rich("co", "coa ", LINK)]},
            ["cocoa [here](https://example.com)"],
        ),
        ({"blocks": [rich({"type": "user", "user_id": "U1"}, {"type": "emoji", "name": "x"})]}, ["<@U1>:x:"]),
        ({"attachments": [SHARED | {"text": "a b"}]}, ["a b"]),
        ({"attachments": [SHARED]}, ["a b"]),
        ({"attachments": [{"fallback": "a"}, {"blocks": [SECTION]}]}, ["a", "a & b\nc\nd"]),
        ({"attachments": [{"pretext": "a", "fields": [{"title": "b", "value": "c"}]}]}, ["a\nb\nc"]),
        ({"files": [{"name": "a.txt", "title": "a.txt", "preview": "b"}]}, ["a.txt", "b"]),
        ({"text": None, "attachments": 7, "blocks": [None, rich({"type": "user"})], "files": "a"}, []),
    ],
)
def test_extras(message, expected):
    assert list(extras(message)) == expected


def test_a_label_cannot_hide_an_address():
    assert plain("<http://example.com|example.com> <mailto:a@example.com|a@example.com>") == "example.com a@example.com"
    assert plain("<https://example.net/example.com|example.com>") == "[example.com](https://example.net/example.com)"
