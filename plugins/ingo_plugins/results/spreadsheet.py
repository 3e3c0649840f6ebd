"""Write flagged messages as CSV or Excel: the verdict's columns, and then the input's own."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import IO

import orjson

from ingo_lexicon.errors import IngoError
from ingo_lexicon.formats.sheets import format_csv
from ingo_plugins.results.flags import Flag

# Excel's own limits.
MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
LONGEST_CELL = 32_767  # UTF-16 code units
_LONG_NUMBER = re.compile(r"\d{16,}|0\d+")  # which Excel rounds or shortens when it opens a CSV file

_VERDICT_COLUMNS = {"ingo_id": 20, "ingo_severity": 14, "ingo_score": 12, "ingo_categories": 18, "ingo_terms": 20}
_TEXT_WIDTH, _OTHER_WIDTH = 70, 20  # characters

Cell = str | float


def check_destination(path: Path, source: Path) -> None:
    """Raise IngoError unless flags from `source` can be written to `path`. A scan may take minutes."""
    if path.suffix.lower() not in (".csv", ".xlsx") or not path.parent.is_dir() or path.is_dir():
        raise IngoError(f"--out {path}: name a .csv or .xlsx file in a folder that exists")
    if path.exists() and source.exists() and path.samefile(source):
        raise IngoError(f"--out {path} would overwrite the messages")


def write_flags(path: Path, flags: Sequence[Flag]) -> list[str]:
    """Replace the file, whole or not at all, and for its owner's eyes alone. Returns warnings."""
    headings = list(dict.fromkeys(key for flag in flags for key in flag.record.row if key not in _VERDICT_COLUMNS))
    rows: list[list[Cell]] = [[*_VERDICT_COLUMNS, *headings], *(_row(flag, headings) for flag in flags)]
    text_headings = {flag.record.layout.text for flag in flags}
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            if path.suffix.lower() == ".csv":
                warnings = list(_write_csv(file, rows))
            else:
                warnings = list(_write_workbook(file, rows, [key in text_headings for key in headings]))
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)
    return warnings


def _row(flag: Flag, headings: Sequence[str]) -> list[Cell]:
    record, evidence = flag.record, flag.verdict.evidence
    return [
        record.id,
        str(evidence[0].severity),
        round(flag.verdict.score, 4),
        ", ".join(dict.fromkeys(each.category for each in evidence)),
        ", ".join(dict.fromkeys(each.term for each in evidence if each.term)),
        *(
            _cell(record.time if key == record.layout.time and _is_count(record.row[key]) else record.row.get(key))
            for key in headings
        ),
    ]


def _is_count(time: object) -> bool:
    """Whether a time is a count of seconds, which nobody can read."""
    return bool(re.fullmatch(r"\d{9,}(\.\d*)?", str(time)))


def _cell(value: object) -> str:
    if isinstance(value, list | dict | bool):
        return orjson.dumps(value, default=str).decode()
    return value.isoformat(" ", "seconds") if isinstance(value, datetime) else "" if value is None else str(value)


def _write_csv(file: IO[bytes], rows: Sequence[Sequence[Cell]]) -> Iterator[str]:
    file.write("\ufeff".encode())  # without the mark, Excel garbles Japanese
    file.writelines(line.encode(errors="replace") for line in format_csv([*map(str, row)] for row in rows))
    if any(_LONG_NUMBER.fullmatch(str(cell)) for row in rows for cell in row):
        yield "Excel changes long ids and leading zeros when it opens a CSV file; an .xlsx file keeps them."


def _write_workbook(file: IO[bytes], rows: Sequence[Sequence[Cell]], is_text: Sequence[bool]) -> Iterator[str]:
    from xlsxwriter import Workbook  # type: ignore[import-untyped]

    if len(rows) > MOST_ROWS or len(rows[0]) > MOST_COLUMNS:
        raise IngoError(f"a sheet holds {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns at most: write a .csv file")
    cut = 0
    with Workbook(file, {"in_memory": True}) as workbook:  # and so leaves no message in a temporary file
        sheet = workbook.add_worksheet("Flagged")
        # In the format Text, a cell stays text even after it is edited.
        styles = ({"bold": True}, {"num_format": "@"}, {"num_format": "@", "text_wrap": True}, {"num_format": "0.00"})
        bold, plain, wrapped, number = (workbook.add_format(style | {"valign": "top"}) for style in styles)
        formats = [plain] * len(_VERDICT_COLUMNS) + [wrapped if each else plain for each in is_text]
        widths = [*_VERDICT_COLUMNS.values(), *(_TEXT_WIDTH if each else _OTHER_WIDTH for each in is_text)]
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows) - 1, len(widths) - 1)
        for line, row in enumerate(rows):
            for column, cell in enumerate(row):
                if not isinstance(cell, str):
                    sheet.write_number(line, column, cell, number)
                    continue
                text = cell.encode("utf-16-le", "replace")[: 2 * LONGEST_CELL].decode("utf-16-le", "ignore")
                cut += len(text) < len(cell)
                style = formats[column] if line else bold
                if text.startswith("<r>") and text.endswith("</r>"):  # which XlsxWriter would take for its own XML
                    sheet.write_rich_string(line, column, text[0], text[1], text[2:], style)
                elif text:
                    sheet.write_string(line, column, text, style)
    if cut:
        yield f"{cut:,} of the cells were cut to Excel's limit of {LONGEST_CELL:,} characters; a .csv file keeps them."
