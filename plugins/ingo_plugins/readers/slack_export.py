"""Slack's workspace exports, zipped or unpacked."""

import re
import unicodedata
from collections.abc import Iterator
from posixpath import basename, join, split
from typing import Any

from ingo_lexicon.formats.text import BadFile
from ingo_plugins.readers.archive import Archive
from ingo_plugins.readers.json_stream import JsonStream
from ingo_plugins.readers.source import Reader, Row, Source

# Only the folders that these list are read. Direct messages are listed in dms.json and mpims.json.
_CHANNEL_LISTS = ("channels.json", "groups.json")
_DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
# Subtypes whose text Slack wrote, or that repeat another message. A topic or purpose is a member's own text.
_NOTICES = re.compile(r"(channel|group)_(?!topic|purpose)|bot_(?!message)|message_|(un)?pinned_|tombstone|huddle_")


def _is_export(source: Source) -> bool:
    return bool(source.archive and any(basename(name) in _CHANNEL_LISTS for name in source.archive.names))


def _read(source: Source) -> Iterator[Row]:
    from ingo_plugins.slack.conversion import plain

    assert source.archive
    channels = set(_channel_folders(source, source.archive))
    for name in source.archive.names:
        folder, file = split(_composed(name))
        if folder not in channels or not _DAY.fullmatch(file):
            continue
        channel = basename(folder)
        for line, post in _records(source, source.archive, name):
            if (text := post.get("text")) and not _NOTICES.match(str(post.get("subtype"))):
                text, user, time = plain(str(text)), post.get("user") or post.get("bot_id"), post.get("ts")
                yield line, {"text": text, "id": f"{channel}/{time}", "user": user, "channel": channel, "time": time}


def _channel_folders(source: Source, archive: Archive) -> Iterator[str]:
    for name in archive.names:
        workspace, file = split(name)
        if file in _CHANNEL_LISTS:
            for _, channel in _records(source, archive, name):
                folder = str(channel.get("name"))
                if not (channel.get("is_im") or channel.get("is_mpim") or folder.startswith("mpdm-")):
                    yield _composed(join(workspace, folder))


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)  # macOS splits が into two characters


def _records(source: Source, archive: Archive, name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    with archive.open(name) as file:
        source.part = file.name
        stream = JsonStream(file.name, file.blocks())
        for start in stream.items():
            for line in stream.items() if stream.kind == "start_array" else [start]:
                if stream.kind != "start_map":
                    raise BadFile(file.name, "this is not a record of a Slack export", line)
                yield line, stream.value()


SLACK = Reader("Slack export", _is_export, _read)
