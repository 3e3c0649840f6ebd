"""Readers of JSON, tables, workbooks and plain text."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import orjson

from ingo_lexicon.formats.sheets import Sheet, text_sheets, workbook_sheets
from ingo_lexicon.formats.table import Table, count_filled, find_table, heading_key, match_columns
from ingo_lexicon.formats.text import BadFile, TextFile
from ingo_plugins.extraction import Json
from ingo_plugins.readers.json_documents import as_object, outline, read_export, read_objects
from ingo_plugins.readers.records import HEADINGS, match_fields, no_column
from ingo_plugins.readers.source import Reader, Row, Source

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_TABLE_SUFFIXES = (".csv", ".tsv")
_JSON_START = re.compile(r'\s*(\[\s*){0,2}\{\s*"')
_RECORD_ON_ONE_LINE = re.compile(r"\s*\{[ \t]*[^\s]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_WEB_PAGE = re.compile(r"\s*<(!doctype html|html)", re.IGNORECASE)


def json_records(file: TextFile) -> Iterator[tuple[int, Json]]:
    """The objects of JSON Lines, of an array or under a `messages` key, each with its line."""
    if "messages" in outline(file).metadata:
        return ((line, message) for line, _, message in read_export(file))
    return _json_lines(file) if _RECORD_ON_ONE_LINE.match(file.head) else read_objects(file)


def table_rows(source: Source, sheets: Sequence[Sheet]) -> Iterator[Row]:
    """The rows of the table among these readings of a file, by heading."""
    if table := _find_table(source, sheets):
        return _rows(source, table)
    first = max((next((cells for _, cells in sheet.head if count_filled(cells)), []) for sheet in sheets), key=len)
    if first:
        raise BadFile(sheets[0].name, no_column("text", first, source.options.columns))
    return iter(())


def _is_json(source: Source) -> bool:
    return source.suffix in _JSON_SUFFIXES or bool(_JSON_START.match(source.text.head))


def _read_json(source: Source) -> Iterator[Row]:
    first = outline(source.text).first
    if "ts" in first and first.get("type") == "message":
        raise BadFile(source.name, "this is one day of a Slack export, perhaps of a DM: give the whole export")
    return json_records(source.text)


def _json_lines(file: TextFile) -> Iterator[tuple[int, Json]]:
    for number, line in enumerate(file.lines(), 1):
        try:
            value = orjson.loads(line)
        except orjson.JSONDecodeError:
            if not (text := line.strip().removeprefix("\ufeff")):
                continue
            value = _parse_leniently(file.name, text, number)
        yield number, value if type(value) is dict else as_object(file.name, number, value)


def _parse_leniently(name: str, text: str, line: int) -> Any:
    """Parse JSON that may hold NaN, a raw tab or half an emoji, as other programs write it."""
    try:
        value = json.loads(text, strict=False, parse_constant=lambda _: None)
        return orjson.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))
    except RecursionError:
        raise BadFile(name, "the JSON is nested too deeply", line) from None
    except ValueError as error:
        reason = getattr(error, "msg", "a number has too many digits").removesuffix(" at")
        raise BadFile(name, f"this is not valid JSON ({reason})", line) from None


def _find_table(source: Source, sheets: Sequence[Sheet]) -> Table | None:
    named = source.options.columns
    if not named.get("text", "").isdecimal():
        return find_table(sheets, partial(match_fields, named=named), any_title="text" in named)
    # With columns given by number, the first row is a header only if it has a usual heading.
    sheet = max(sheets, key=lambda sheet: sum(len(cells) > 1 for _, cells in sheet.head))
    line, first = next(((line, cells) for line, cells in sheet.head if count_filled(cells)), (0, []))
    if not match_columns(first, HEADINGS):
        line, first = 0, [str(number) for number in range(1, len(first) + 1)]
    return Table(sheet, line, first, fields) if (fields := match_fields(first, named)) else None


def _is_table(source: Source) -> bool:
    if source.suffix in _TABLE_SUFFIXES or source.options.columns:
        return True
    table = _find_table(source, text_sheets(source.text))
    if table is None:
        return False
    if len(table.fields) > 1:
        return not table.title_rows or table.fits_rows_below()
    # A line of chat can look like a header of one known column, so ask for more.
    opens_with_text = table.line == 1 and heading_key(table.headings[table.fields["text"]]) == "text"
    return opens_with_text and (len(table.headings) > 1 or not source.suffix)


def _rows(source: Source, table: Table) -> Iterator[Row]:
    for field, name in source.options.columns.items():
        if name and field not in table.fields:
            raise BadFile(table.sheet.name, no_column(field, table.headings, source.options.columns), table.line)
    source.skipped["rows above the header"] += table.title_rows
    keys, fields = _unique(table.headings), table.fields
    # A sheet may have a row of totals or units. An attachment has no text either, but it has an author or a time.
    text, signs = fields["text"], [fields[field] for field in ("user", "channel", "time", "date") if field in fields]
    for line, cells in table.rows():
        if cells[text] or any(cells[index] for index in signs):
            yield line, dict(zip(keys, cells))  # noqa: B905 (the row is padded)
        else:
            source.skipped["rows with no text, author, channel or time"] += 1


def _unique(headings: Sequence[str]) -> list[str]:
    """Number the headings that are empty or repeated, so that no column is lost."""
    counts = Counter[str]()
    keys = []
    for number, heading in enumerate(map(str.strip, headings), 1):
        counts[heading] += 1
        keys.append(heading if heading and counts[heading] == 1 else f"{heading} #{number}".strip())
    return keys


def _read_workbook(source: Source) -> Iterator[Row]:
    assert source.binary
    sheets, wanted = list(workbook_sheets(source.binary, source.name)), source.options.sheet
    chosen = [sheet for sheet in sheets if not wanted or sheet.tab.casefold() == wanted.casefold()]
    if wanted and not chosen:
        raise BadFile(
            source.name, f"it has no sheet {wanted!r} with cells, only {', '.join(repr(s.tab) for s in sheets)}"
        )
    readable = [sheet for sheet in chosen if _find_table(source, [sheet])] or chosen[:1]  # for the latter's error
    source.skipped.update(f"sheets with no column of text ({sheet.tab})" for sheet in chosen if sheet not in readable)
    for sheet in readable:
        source.part, source.id_prefix = sheet.name, f"{sheet.tab}!" * (len(readable) > 1)
        yield from table_rows(source, [sheet])


def _read_text(source: Source) -> Iterator[Row]:
    if _WEB_PAGE.match(source.text.head):
        raise BadFile(source.name, "this is a web page: export the messages as JSON or CSV")
    for number, line in enumerate(source.text.lines(), 1):
        if not line.isspace():
            yield number, {"text": line.rstrip("\r\n")}


WORKBOOK = Reader("a workbook", lambda source: source.binary is not None and not source.archive, _read_workbook)
JSON = Reader("JSON", _is_json, _read_json)
TABLE = Reader("a table", _is_table, lambda source: table_rows(source, text_sheets(source.text)))
TEXT = Reader("plain text", lambda source: True, _read_text)
