"""Convert Slack's payloads to the bot's events."""

import re
from datetime import UTC, datetime

from ingo_bot.events import Member, Post
from ingo_plugins.extraction import Json
from ingo_plugins.extraction.slack import extras, plain
from ingo_plugins.slack.workspace import Workspace

# The notices of a channel's new settings. Deleting one leaves the setting, so its Post's id names that: `topic-TS`.
_SETTINGS = {f"{kind}_{name}": name for kind in ("channel", "group") for name in ("topic", "purpose", "name")}
_PINGS = re.compile(r"<(@\w+|!subteam\^\w+)[|>]")
_MENTIONS = {
    "user": re.compile(r"<@([UW]\w+)>"),
    "channel": re.compile(r"<#([CG]\w+)>"),
    "role": re.compile(r"<!subteam\^(S\w+)>"),
}


def mentioned(kind: str, word: str) -> str | None:
    found = _MENTIONS[kind].fullmatch(word) if kind in _MENTIONS else None
    return found[1] if found else None


def is_direct(channel: Json) -> bool:
    """For the channel of a shortcut, which has no type."""
    return bool(channel["id"].startswith("D") or channel.get("name", "").startswith("mpdm-"))


def id_of(message: Json) -> str:
    setting = _SETTINGS.get(message.get("subtype", ""))
    return f"{setting}-{message['ts']}" if setting else str(message["ts"])


def split_id(id: str) -> tuple[str, str]:
    """The setting that a Post's id names, if any, and its message's `ts`."""
    setting, _, ts = id.rpartition("-")
    return setting, ts


async def post_of(message: Json, channel: str, workspace: Workspace, *, edited: bool = False) -> Post:
    if "user" in message and message.get("subtype") != "bot_message":
        author = await workspace.author(message["user"], message.get("user_team"))
    else:
        name = message.get("username") or message.get("bot_profile", {}).get("name", "")
        author = Member(message.get("bot_id", "bot"), name, automated=True)
    ts, text = message["ts"], message.get("text") or ""
    thread = f"?thread_ts={message['thread_ts']}&cid={channel}" if "thread_ts" in message else ""
    return Post(
        community=workspace.community,
        channel=channel,
        id=id_of(message),
        author=author,
        text=plain(text),
        time=datetime.fromtimestamp(float(ts), UTC),
        extras=extras(message),
        link=f"{workspace.url}archives/{channel}/p{ts.replace('.', '')}{thread}",
        edited=edited,
        attachments=tuple(map(_file_key, message.get("files") or ())),
        mentions=len(set(_PINGS.findall(text))),
        deletable=_is_deletable(message, author, workspace.scopes),
    )


def _file_key(file: Json) -> str:
    return f"{file['size']}:{file.get('mimetype')}" if "size" in file else str(file.get("id"))


def _is_deletable(message: Json, author: Member, scopes: set[str]) -> bool:
    """Only an outsider's own organisation can delete their message."""
    setting = _SETTINGS.get(message.get("subtype", ""))
    scope = "groups:write.topic" if message.get("channel_type") == "group" else "channels:write.topic"
    return not author.outsider and (setting is None or (setting != "name" and scope in scopes))
