"""DiscordChatExporter's JSON: one channel's file, or a folder or zip of them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ingo_lexicon.formats.text import BadFile, TextFile
from ingo_plugins.readers.documents import Document
from ingo_plugins.readers.source import Reader, Row, Source

_DIRECT = ("DirectTextChat", "DirectGroupTextChat")
_NOTICES = re.compile("Recipient|Call|Channel|GuildMemberJoin|ThreadCreated")  # types whose text Discord wrote
_OTHER_FORMATS = re.compile(r'"?AuthorID"?[,;\t]"?Author"?[,;\t]|={20,}\s+Guild: |<!DOCTYPE html>.*?\.chatlog', re.S)


def _is_export(source: Source) -> bool:
    if source.archive is None:
        return _preamble(source.text) is not None or bool(_OTHER_FORMATS.match(source.text.head))
    return any(_preamble(file) for file in _files(source))


def _read(source: Source) -> Iterator[Row]:
    if source.archive is None:
        if (preamble := _preamble(source.text)) is None:
            raise BadFile(source.name, "of DiscordChatExporter's formats, only JSON is read: export with `-f Json`")
        if _is_direct(preamble):
            raise BadFile(source.name, "this is an export of direct messages, which ingo never reads")
        yield from _messages(source.text, preamble)
        return
    for file in _files(source):
        if (preamble := _preamble(file)) and not _is_direct(preamble):
            source.part = file.name
            yield from _messages(file, preamble)


def _files(source: Source) -> Iterator[TextFile]:
    assert source.archive
    for name in source.archive.names:
        with source.archive.open(name) as file:
            yield file


def _preamble(file: TextFile) -> dict[str, Any] | None:
    """What an export says of its server and channel; None for any other file."""
    document, found = Document(file.name, [file.head]), dict[str, Any]()
    with suppress(BadFile):  # the head may end anywhere
        for key in document.keys():  # noqa: SIM118
            found[str(key)] = None
            if {"guild", "channel", "messages"} <= found.keys() and key == "messages":
                break
            found[str(key)] = document.value()
    return found if "messages" in found and isinstance(found.get("channel"), dict) else None


def _is_direct(preamble: dict[str, Any]) -> bool:
    guild = preamble.get("guild")
    return preamble["channel"].get("type") in _DIRECT or (isinstance(guild, dict) and str(guild.get("id")) == "0")


def _messages(file: TextFile, preamble: dict[str, Any]) -> Iterator[Row]:
    channel = preamble["channel"].get("name") or preamble["channel"].get("id")
    document = Document(file.name, file.blocks())
    for key in document.keys():  # noqa: SIM118
        if key != "messages":
            document.value()
            continue
        for line, post in document.items():
            if not isinstance(post, dict) or "content" not in post or not isinstance(post.get("author", {}), dict):
                raise BadFile(file.name, "this is not a message as DiscordChatExporter writes it", line)
            if (text := post["content"]) and not _NOTICES.match(str(post.get("type"))):
                user, time = post.get("author", {}).get("id"), post.get("timestamp")
                yield line, {"text": text, "id": post.get("id"), "user": user, "channel": channel, "time": time}
    document.finish()


DISCORD = Reader("DiscordChatExporter", _is_export, _read, from_discord=True)
