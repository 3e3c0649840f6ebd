"""Find the messages in JSON: in an array, one after another, or under an export's `messages` key."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from ingo_lexicon.formats.text import BadFile, TextFile
from ingo_plugins.extraction import Json
from ingo_plugins.readers.json_stream import JsonStream

_CHAT_LISTS = {("chats", "start_map"), ("left_chats", "start_map"), ("list", "start_array")}  # as Telegram nests them


class Outline(NamedTuple):
    """The start of a JSON file, from which its format is told. Both are empty for any other file."""

    metadata: Json  # the top-level fields of an export, `messages` among them
    first: Json  # its first message


@lru_cache(maxsize=1)  # each reader asks in turn
def outline(file: TextFile) -> Outline:
    stream, fields, first = JsonStream(file.name, [file.head]), Json(), None
    with suppress(BadFile):  # the head may end anywhere
        next(stream.items(), None)
        if stream.kind == "start_array":
            first = next(_array_items(stream), (0, None))[1]
        for key in stream.keys() if stream.kind == "start_map" and first is None else ():
            fields[key] = None
            if (key, stream.kind) != ("messages", "start_array"):
                fields[key] = stream.value()
                continue
            fields[key] = []
            for _, message in _array_items(stream):
                first = first or message
                if "type" in fields or {"guild", "channel"} <= fields.keys():  # nothing of use follows
                    return Outline(fields, first if isinstance(first, dict) else {})
    is_export = "text" not in fields and (fields.get("messages") == [] or {"about", "chats"} & fields.keys())
    return Outline(fields if is_export else {}, first if isinstance(first, dict) else {} if is_export else fields)


def read_objects(file: TextFile) -> Iterator[tuple[int, Json]]:
    """The objects of top-level arrays, or that stand at the top level themselves, each with its line."""
    stream = JsonStream(file.name, file.blocks())
    for start in stream.items() if file.head.strip() else ():
        for line, value in _array_items(stream) if stream.kind == "start_array" else [(start, stream.value())]:
            yield line, as_object(file.name, line, value)


def read_export(file: TextFile) -> Iterator[tuple[int, Json, Json]]:
    """Each object under a `messages` key, with its line and the simple fields that stand before that key."""
    stream = JsonStream(file.name, file.blocks())
    for _ in stream.items():
        yield from _walk(stream, depth=0)


def as_object(name: str, line: int, value: object) -> Json:
    if not isinstance(value, dict):
        raise BadFile(name, 'a message must be an object, like {"text": "hello"}', line)
    return value


def _walk(stream: JsonStream, depth: int) -> Iterator[tuple[int, Json, Json]]:
    if stream.kind != "start_map":
        raise BadFile(stream.name, "an export must be an object", stream.line)
    chat = Json()
    for key in stream.keys():  # noqa: SIM118
        if (key, stream.kind) == ("messages", "start_array"):
            yield from ((line, chat, as_object(stream.name, line, value)) for line, value in _array_items(stream))
        elif (key, stream.kind) in _CHAT_LISTS and depth < 2:
            for _ in stream.items() if key == "list" else [stream.line]:
                yield from _walk(stream, depth + 1)
        elif stream.kind.startswith("start_"):
            stream.skip()
        else:
            chat[key] = stream.value()


def _array_items(stream: JsonStream) -> Iterator[tuple[int, Any]]:
    """The items of the current array. One that is itself an array, such as a page of results, is flattened."""
    for start in stream.items():
        for line in stream.items() if stream.kind == "start_array" else [start]:
            yield line, stream.value()
