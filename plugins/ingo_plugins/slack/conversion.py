"""Convert Slack's payloads to the bot's events."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from ingo_bot.events import Member, Post
from ingo_plugins.payloads import Json, strings_under

if TYPE_CHECKING:  # the reader of exports uses this module, and needs no SDK
    from ingo_plugins.slack.workspace import Workspace

# The other subtypes are Slack's own notices.
WRITTEN = {
    *(None, "thread_broadcast", "file_share", "me_message", "bot_message"),
    *("channel_topic", "channel_purpose", "channel_name", "group_topic", "group_purpose", "group_name"),
}
_BRACKETS = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
_MENTIONS = {
    "user": re.compile(r"<@([UW]\w+)>"),
    "channel": re.compile(r"<#([CG]\w+)>"),
    "role": re.compile(r"<!subteam\^(S\w+)>"),
}
_ATTACHMENT_TEXT = {"pretext", "author_name", "title", "text", "value", "footer"}
_BLOCK_TEXT = {"text", "alt_text"}


def plain(text: str) -> str:
    """What members see. A mention stays one word, without the name that Slack may add to it."""
    if "<" in text:
        text = _BRACKETS.sub(_shown, text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def mentioned(kind: str, word: str) -> str | None:
    found = _MENTIONS[kind].fullmatch(word) if kind in _MENTIONS else None
    return found[1] if found else None


def is_direct(channel: Json) -> bool:
    """For the channel of a shortcut, which has no type."""
    return bool(channel["id"].startswith("D") or channel.get("name", "").startswith("mpdm-"))


async def post_of(message: Json, channel: str, workspace: "Workspace", *, edited: bool = False) -> Post:
    if "user" in message and message.get("subtype") != "bot_message":
        author = await workspace.author(message["user"], message.get("user_team"))
    else:
        name = message.get("username") or message.get("bot_profile", {}).get("name", "")
        author = Member(message.get("bot_id", "bot"), name, automated=True)
    ts, text = message["ts"], plain(message.get("text") or "")
    thread = f"?thread_ts={message['thread_ts']}&cid={channel}" if "thread_ts" in message else ""
    return Post(
        community=workspace.community,
        channel=channel,
        id=ts,
        author=author,
        text=text,
        time=datetime.fromtimestamp(float(ts), UTC),
        extras=tuple(extra for extra in dict.fromkeys(_extras(message)) if extra and extra != text),
        link=f"{workspace.url}archives/{channel}/p{ts.replace('.', '')}{thread}",
        edited=edited,
    )


def _shown(found: re.Match[str]) -> str:
    target, label = found.groups()
    if target[0] in "@#" or target.startswith("!subteam^"):
        return f"<{target}>"
    if target[0] == "!":
        return label or f"@{target[1:]}"
    # Slack itself links a typed `example.com` as <http://example.com|example.com>.
    return f"{label} ({target})" if label and not target.endswith(label) else label or target


def _extras(message: Json) -> Iterator[str]:
    for attachment in message.get("attachments") or ():  # forwards, link previews and apps' cards
        yield plain("\n".join(dict.fromkeys(strings_under(attachment, _ATTACHMENT_TEXT))))
    for block in message.get("blocks") or ():  # an app's blocks are shown instead of its text; a person's repeat it
        if block["type"] != "rich_text" or "bot_id" in message or "app_id" in message:
            yield plain(" ".join(strings_under(block, _BLOCK_TEXT)))
    for file in message.get("files") or ():
        yield from (plain(file.get(key) or "") for key in ("name", "title", "alt_txt", "preview"))
