"""The text of a Slack message, as events and exports give it."""

import re
from collections.abc import Iterator

from ingo_plugins.extraction import Json, distinct, objects, strings_under

# The other subtypes are Slack's own notices.
WRITTEN_SUBTYPES = frozenset(
    {
        *(None, "thread_broadcast", "file_share", "me_message", "bot_message"),
        *("file_comment", "reply_broadcast", "slackbot_response", "reminder_add"),
        *("channel_topic", "channel_purpose", "channel_name", "group_topic", "group_purpose", "group_name"),
    }
)

_BRACKETS = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
_SCHEME = re.compile(r"^(https?://|mailto:|tel:)")
_ATTACHMENT_TEXT = ("pretext", "author_name", "title", "text", "value", "footer")
_FILE_TEXT = ("name", "title", "alt_txt", "preview", "plain_text")
_PARAGRAPHS = ("rich_text_section", "rich_text_quote", "rich_text_preformatted")
_INLINE = {"user": "<@{user_id}>", "channel": "<#{channel_id}>", "emoji": ":{name}:", "broadcast": "@{range}"}


def plain(text: str) -> str:
    """Undo Slack's escapes and links. A mention stays one word, without the name that Slack may add to it."""
    if "<" in text:
        text = _BRACKETS.sub(lambda found: _bracketed(*found.groups()), text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def extras(message: Json) -> tuple[str, ...]:
    """All that members see besides `text`: shared messages, link previews, apps' cards and blocks, and files."""
    if message.keys().isdisjoint(("attachments", "blocks", "files", "file")):
        return ()
    text = plain(str(message.get("text") or ""))
    parts = [_attachment_text(attachment) for attachment in objects(message.get("attachments"))]
    # An app's blocks are shown instead of its text, whereas a person's repeat it.
    repeats_text = text and "bot_id" not in message and "app_id" not in message
    for block in objects(message.get("blocks")):
        if not (repeats_text and block.get("type") == "rich_text"):
            parts.append("\n".join(_block_lines(block)))
    for file in objects(message.get("files") or message.get("file")):
        parts += (plain(str(file.get(key) or "")) for key in _FILE_TEXT)
    return distinct(parts, text)


def _bracketed(target: str, label: str | None) -> str:
    if target[0] in "@#" or target.startswith("!subteam^"):
        return f"<{target}>"
    if target[0] == "!":
        return label or f"@{target[1:]}"
    return _link(target, label)


def _link(url: str, label: str | None) -> str:
    """A link as Markdown, so that a label cannot hide its address. Slack itself labels a typed `example.com`."""
    return label or url if not label or label in (url, _SCHEME.sub("", url)) else f"[{label}]({url})"


def _attachment_text(attachment: Json) -> str:
    own = {key: value for key, value in attachment.items() if key not in ("blocks", "message_blocks", "files")}
    lines = [*map(plain, strings_under(own, _ATTACHMENT_TEXT)), *_block_lines(attachment.get("blocks"))]
    if not attachment.get("text"):  # which a shared message's blocks would repeat
        lines += _block_lines(attachment.get("message_blocks"))
    lines += map(plain, strings_under(attachment.get("files"), _FILE_TEXT))
    return "\n".join(dict.fromkeys(lines)) or plain(str(attachment.get("fallback") or ""))


def _block_lines(node: object) -> Iterator[str]:
    """The text of Block Kit blocks. A paragraph of rich text is one line, so that a bold letter splits no word."""
    for item in node if isinstance(node, list) else ():
        yield from _block_lines(item)
    if isinstance(node, dict) and node.get("type") in _PARAGRAPHS:
        yield "".join(map(_inline_text, objects(node.get("elements"))))
    elif isinstance(node, dict):
        for key, value in node.items():
            if not isinstance(value, str):
                yield from _block_lines(value)
            elif key in ("text", "alt_text"):
                yield plain(value)


def _inline_text(element: Json) -> str:
    kind, text = str(element.get("type")), str(element.get("text") or "")
    if kind == "link":
        return _link(str(element.get("url") or ""), text)
    try:
        return _INLINE[kind].format_map(element) if kind in _INLINE else text
    except KeyError:
        return text
