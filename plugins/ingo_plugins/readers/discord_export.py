"""Readers of Discord messages: DiscordChatExporter's JSON, the API's own JSON, and a member's data package."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from posixpath import basename, dirname, join
from typing import Any
from urllib.parse import unquote

from ingo_lexicon.formats.sheets import text_sheets
from ingo_lexicon.formats.table import heading_key
from ingo_lexicon.formats.text import BadFile, TextFile
from ingo_plugins.extraction import Json, objects
from ingo_plugins.extraction.discord import WRITTEN_TYPES, extras
from ingo_plugins.readers.archive import Archive, Folder
from ingo_plugins.readers.exports import DIRECT, NOTICES, export_files, full_text, has_export
from ingo_plugins.readers.generic import json_records, table_rows
from ingo_plugins.readers.json_documents import Outline, outline, read_objects
from ingo_plugins.readers.source import Reader, Row, Source

# Channel types as the API, the data package and DiscordChatExporter write them.
_DIRECT_TYPES = ("1", "3", "DM", "GROUP_DM", "DirectTextChat", "DirectGroupTextChat")
# DiscordChatExporter names the message types that it knows, and writes the number of any other.
_NOTICE_NAMES = re.compile("Recipient|Call|Channel|GuildMemberJoin|ThreadCreated|PollResult")
_UNREADABLE = re.compile(r"={20,}\s+Guild: |<!DOCTYPE html>.*?\.chatlog", re.S)  # its text and HTML formats
_PACKAGE_FILES = ("messages.json", "messages.csv")
_ATTACHMENT_NAME = re.compile(r"/([^/?\s]+)(?:\?\S*)?(?!\S)")
# The headings of the data package, of DiscordChatExporter's CSV, and of what bots log.
_TABLE_HEADINGS = ({"id", "timestamp", "contents", "attachments"}, {"authorid", "content", "attachments"}, {"guildid"})


def is_discord_row(row: Mapping[str, Any]) -> bool:
    """Whether a row of a table or of plain JSON shows that it came from Discord."""
    keys = {heading_key(heading) for heading in row}
    is_linked = str(row.get("link")).startswith("https://discord.com/channels/")
    return is_linked or any(headings <= keys for headings in _TABLE_HEADINGS)


def _is_exporter_file(found: Outline) -> bool:
    return "messages" in found.metadata and isinstance(found.metadata.get("channel"), dict)


def _is_message_file(found: Outline) -> bool:
    first = found.first
    is_message = (
        isinstance(first.get("author"), dict) and "content" in first and {"channel_id", "embeds"} & first.keys()
    )
    return _is_exporter_file(found) or bool(is_message)


def _accepts_messages(source: Source) -> bool:
    if _UNREADABLE.match(source.text.head):
        raise BadFile(source.name, "DiscordChatExporter's text and HTML are not read: export with `-f Json`")
    if source.path.name.startswith("Direct Messages - ") and source.suffix == ".csv":  # nothing in the file says so
        raise BadFile(source.name, "this is an export of direct messages, which ingo never reads")
    return has_export(source, _is_message_file)


def _read_messages(source: Source) -> Iterator[Row]:
    for file in export_files(source, _is_message_file):
        metadata = outline(file).metadata
        guild, channel = (next(iter(objects(metadata.get(key))), {}) for key in ("guild", "channel"))
        if str(channel.get("type")) in _DIRECT_TYPES or str(guild.get("id")) == "0":
            source.skipped[DIRECT] += 1
            continue
        rows = _message_rows(source, file, guild, channel)
        yield from rows if _is_exporter_file(outline(file)) else _oldest_first(rows)


def _message_rows(source: Source, file: TextFile, guild: Json, channel: Json) -> Iterator[Row]:
    for line, message in json_records(file):
        author, kind = message.get("author", {}), str(message.get("type", 0))
        if "content" not in message or not isinstance(author, dict):
            raise BadFile(file.name, "this is not a Discord message: it needs `content` and an `author` object", line)
        if str(message.get("channel_type")) in _DIRECT_TYPES:
            source.skipped["direct messages, which ingo never reads"] += 1
        elif (kind.isdecimal() and int(kind[:9]) not in WRITTEN_TYPES) or _NOTICE_NAMES.match(kind):
            source.skipped[NOTICES] += 1
        elif text := full_text(source, message["content"], extras(message)):
            channel_id = channel.get("id") or message.get("channel_id")
            row = {
                "id": message.get("id"),
                "time": message.get("timestamp"),
                "channel": channel.get("name") or channel_id,
                "user": author.get("id"),
                "user_name": next(filter(None, map(author.get, ("nickname", "global_name", "username", "name"))), None),
                "text": text,
                "link": _link(guild.get("id") or message.get("guild_id"), channel_id, message.get("id")),
            }
            yield line, row


def _package_files(source: Source) -> tuple[Archive, list[str]] | None:
    """The folder or zip of a data package, and its files of messages. One file counts if its channel.json is there."""
    is_part = source.archive is None and source.path.name in _PACKAGE_FILES
    archive = Folder(source.path.parent, depth=0) if is_part else source.archive
    names = set(archive.names if archive else ())
    wanted = [source.path.name] if is_part else _PACKAGE_FILES
    found = [n for n in sorted(names) if basename(n) in wanted and join(dirname(n), "channel.json") in names]
    if archive and found:
        with archive.open(found[0]) as file:
            if "Contents" in file.head[:1000] or file.head.strip() == "[]":
                return archive, found
    return None


def _read_package(source: Source) -> Iterator[Row]:
    archive, names = _package_files(source) or (None, [])
    assert archive
    owner = Json()
    for name in (name for name in archive.names if name.lower().endswith("account/user.json")):
        with suppress(BadFile), archive.open(name) as file:
            owner = outline(file).first
    for name in names:
        with archive.open(join(dirname(name), "channel.json")) as file:
            channel = next(read_objects(file), (0, {}))[1]
        if str(channel.get("type")) in _DIRECT_TYPES or channel.get("recipients"):
            source.skipped[DIRECT] += 1
            continue
        with archive.open(name) as file:
            source.part = file.name
            posts = read_objects(file) if name.endswith(".json") else table_rows(source, text_sheets(file))
            yield from _oldest_first(_package_rows(source, posts, channel, owner))


def _package_rows(source: Source, posts: Iterator[Row], channel: Json, owner: Json) -> Iterator[Row]:
    guild = next(iter(objects(channel.get("guild"))), {})
    for line, post in posts:
        if "Contents" not in post:
            raise BadFile(source.part, "this is not a message of a data package: it has no `Contents`", line)
        files = map(unquote, _ATTACHMENT_NAME.findall(str(post.get("Attachments") or "")[:20_000]))
        if text := full_text(source, post["Contents"], files):
            row = {
                "id": post.get("ID"),
                "time": _in_utc(post.get("Timestamp")),
                "channel": channel.get("name") or channel.get("id"),
                "user": owner.get("id"),
                "user_name": owner.get("global_name") or owner.get("username"),
                "text": text,
                "link": _link(guild.get("id"), channel.get("id"), post.get("ID")),
            }
            yield line, row


def _in_utc(time: object) -> object:
    """A package's times are in UTC, though the newer ones do not say so."""
    return f"{time}+00:00" if re.fullmatch(r"\d{4}-\d\d-\d\d[ T][\d:.]+", str(time)) else time


def _oldest_first(rows: Iterator[Row]) -> list[Row]:
    """Discord gives the newest message first, but context must come before a message. Ids grow with time."""
    return sorted(rows, key=lambda row: str(row[1]["id"]).zfill(20))


def _link(*ids: object) -> str | None:
    path = "/".join(map(str, ids))
    return f"https://discord.com/channels/{path}" if path.replace("/", "").isdecimal() else None


DISCORD = Reader("Discord messages", _accepts_messages, _read_messages, from_discord=True)
DISCORD_PACKAGE = Reader(
    "a Discord data package", lambda source: _package_files(source) is not None, _read_package, from_discord=True
)
