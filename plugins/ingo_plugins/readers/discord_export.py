"""DiscordChatExporter's JSON: one channel's file, or a folder or zip of them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ingo_lexicon.formats.text import BadFile, TextFile
from ingo_plugins.readers.json_stream import JsonStream
from ingo_plugins.readers.source import Reader, Row, Source

_DIRECT = ("DirectTextChat", "DirectGroupTextChat")
_NOTICES = re.compile("Recipient|Call|Channel|GuildMemberJoin|ThreadCreated")  # types whose text Discord wrote
_OTHER_FORMATS = re.compile(r'"?AuthorID"?[,;\t]"?Author"?[,;\t]|={20,}\s+Guild: |<!DOCTYPE html>.*?\.chatlog', re.S)


def _is_export(source: Source) -> bool:
    if source.archive is None:
        return _metadata(source.text) is not None or bool(_OTHER_FORMATS.match(source.text.head))
    return any(_metadata(file) for file in _files(source))


def _read(source: Source) -> Iterator[Row]:
    if source.archive is None:
        if (metadata := _metadata(source.text)) is None:
            raise BadFile(source.name, "of DiscordChatExporter's formats, only JSON is read: export with `-f Json`")
        if _is_direct(metadata):
            raise BadFile(source.name, "this is an export of direct messages, which ingo never reads")
        yield from _messages(source.text, metadata)
        return
    for file in _files(source):
        if (metadata := _metadata(file)) and not _is_direct(metadata):
            source.part = file.name
            yield from _messages(file, metadata)


def _files(source: Source) -> Iterator[TextFile]:
    assert source.archive
    for name in source.archive.names:
        with source.archive.open(name) as file:
            yield file


def _metadata(file: TextFile) -> dict[str, Any] | None:
    """An export's top-level fields other than its messages; None for any other file."""
    stream, found = JsonStream(file.name, [file.head]), dict[str, Any]()
    with suppress(BadFile):  # the head may end anywhere
        next(stream.items())
        for key in stream.keys() if stream.kind == "start_map" else ():
            found[key] = None
            if {"guild", "channel", "messages"} <= found.keys() and key == "messages":
                break
            found[key] = stream.value()
    return found if "messages" in found and isinstance(found.get("channel"), dict) else None


def _is_direct(metadata: dict[str, Any]) -> bool:
    guild = metadata.get("guild")
    return metadata["channel"].get("type") in _DIRECT or (isinstance(guild, dict) and str(guild.get("id")) == "0")


def _messages(file: TextFile, metadata: dict[str, Any]) -> Iterator[Row]:
    channel = metadata["channel"].get("name") or metadata["channel"].get("id")
    stream = JsonStream(file.name, file.blocks())
    for key in (key for _ in stream.items() for key in stream.keys()):  # noqa: SIM118
        if key != "messages" or stream.kind != "start_array":
            stream.value()
            continue
        for line in stream.items():
            post = stream.value()
            if not isinstance(post, dict) or "content" not in post or not isinstance(post.get("author", {}), dict):
                raise BadFile(file.name, "this is not a message as DiscordChatExporter writes it", line)
            if (text := post["content"]) and not _NOTICES.match(str(post.get("type"))):
                user, time = post.get("author", {}).get("id"), post.get("timestamp")
                yield line, {"text": text, "id": post.get("id"), "user": user, "channel": channel, "time": time}


DISCORD = Reader("DiscordChatExporter", _is_export, _read, from_discord=True)
