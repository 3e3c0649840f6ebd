"""JSON Lines, tables and plain text."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import orjson

from ingo_lexicon.formats.table import Header, find_header, match_columns, read_table
from ingo_lexicon.formats.text import BadFile
from ingo_plugins.readers.json_stream import JsonStream
from ingo_plugins.readers.rows import COLUMNS
from ingo_plugins.readers.source import Reader, Row, Source

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_TABLE_SUFFIXES = (".csv", ".tsv")
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
_SURROGATE = re.compile("[\ud800-\udfff]")
_RECORD_ON_ONE_LINE = re.compile(r"\s*\{[ \t]*[^\s]")


def _is_json(source: Source) -> bool:
    return source.suffix in _JSON_SUFFIXES or bool(_JSON_START.match(source.text.head))


def _read_json(source: Source) -> Iterator[Row]:
    keys, renamed = list[str](), list[tuple[str, str]]()
    for line, record in _lines(source) if _RECORD_ON_ONE_LINE.match(source.text.head) else _values(source):
        if type(record) is not dict:
            raise BadFile(source.name, 'a message must be an object, like {"text": "hello"}', line)
        if "ts" in record and record.get("type") == "message":
            raise BadFile(source.name, "this is one day of a Slack export, perhaps of a DM: give the whole export")
        if [*record] != keys:
            keys, renamed = [*record], _renamed(*record)
        for field, key in renamed:
            record[field] = record[key]
        yield line, record


def _lines(source: Source) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(source.text.lines(), 1):
        try:
            yield number, orjson.loads(line)
        except orjson.JSONDecodeError:
            if text := line.strip().removeprefix("\ufeff"):
                yield number, _parse_leniently(source, text, number)


def _parse_leniently(source: Source, text: str, line: int) -> Any:
    """Parse JSON that may hold NaN, a raw tab or half an emoji, as other programs write it."""
    try:
        value = json.loads(text, strict=False, parse_constant=lambda _: None)
        return orjson.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    except RecursionError:
        raise BadFile(source.part, "the JSON is nested too deeply", line) from None
    except ValueError as error:
        reason = getattr(error, "msg", "a number has too many digits").removesuffix(" at")
        raise BadFile(source.part, f"this is not valid JSON ({reason})", line) from None


def _values(source: Source) -> Iterator[tuple[int, Any]]:
    """An array of records, or records spread over lines as jq prints them."""
    stream = JsonStream(source.name, source.text.blocks())
    for start in stream.items() if source.text.head.strip() else ():
        for line in stream.items() if stream.kind == "start_array" else [start]:
            yield line, stream.value()


@lru_cache(maxsize=64)
def _renamed(*keys: str) -> list[tuple[str, str]]:
    return [(field, keys[place]) for field, place in match_columns(keys, COLUMNS).items() if keys[place] != field]


def _header(source: Source) -> Header | None:
    header = find_header(source.text, COLUMNS)
    if header is None or source.suffix in _TABLE_SUFFIXES or len(header.places) > 1:
        return header
    # A line of chat can look like a header of one known column, so ask for more.
    opens_with_text = header.line == 1 and "text" in map(str.lower, header.headings)
    return header if opens_with_text and (len(header.headings) > 1 or not source.suffix) else None


def _is_table(source: Source) -> bool:
    return source.suffix in _TABLE_SUFFIXES or _header(source) is not None


def _read_table(source: Source) -> Iterator[Row]:
    if header := _header(source):
        return filter(_is_message, read_table(source.text, header))
    if source.text.head.strip():
        raise BadFile(source.name, "no column is headed `text` (or `message`, `content`, `本文`)")
    return iter(())


def _is_message(row: Row) -> bool:
    """A sheet may have a row of totals or units. An attachment has no text either, but it has an author or a time."""
    fields = row[1]
    return bool(fields["text"] or any(map(fields.get, ("user", "channel", "time", "date"))))


def _read_text(source: Source) -> Iterator[Row]:
    for number, line in enumerate(source.text.lines(), 1):
        if not line.isspace():
            yield number, {"text": line.rstrip("\r\n")}


JSON = Reader("JSON Lines", _is_json, _read_json)
TABLE = Reader("CSV", _is_table, _read_table)
TEXT = Reader("plain text", lambda source: True, _read_text)
