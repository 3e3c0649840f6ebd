"""Rows of cells, from delimited text or from a workbook, and cells that are safe to write back."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import IO, Any, NamedTuple
from zipfile import ZipFile, ZipInfo

from ingo_lexicon.errors import IngoError, say
from ingo_lexicon.formats.text import ALWAYS_UNPACKED, LONGEST_LINE, BadFile, TextFile, check_compression

SEPARATORS = ",\t;|"
HEAD_ROWS = 40  # searched for the header; set by hand

ZIP_START, XLS_START = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# A leading apostrophe keeps a spreadsheet from running a cell. One that was there already gets another.
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>/]*>')

Row = tuple[int, list[str]]  # a line number and its cells


class Sheet(NamedTuple):
    name: str  # for errors
    tab: str  # its name within a workbook, or ""
    separator: str  # "" in a workbook
    head: list[Row]  # the first rows
    rows_after: Callable[[int], Iterator[Row]]  # the rows below a line; call it once


def text_sheets(file: TextFile) -> list[Sheet]:
    """One reading of the file for each separator that it might use."""
    lines = [line[:20_000] for line in islice(io.StringIO(file.head, newline=""), HEAD_ROWS)]
    sheets = []
    for separator in SEPARATORS:
        head = [(number, next(csv.reader([line], delimiter=separator), [])) for number, line in enumerate(lines, 1)]
        sheets.append(Sheet(file.name, "", separator, head, partial(_csv_rows, file, separator, head)))
    return sheets


def workbook_sheets(stream: IO[bytes], name: str, most_cells: int | None = None) -> Iterator[Sheet]:
    """The sheets of an Excel or OpenDocument workbook that are not empty, with every cell as text.

    `most_cells` sets a lower limit than calamine's own on the area of an .xlsx sheet, all of which is held in memory.
    """
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum

    try:
        stream.seek(0)
        if stream.read(4) == ZIP_START:
            archive = ZipFile(stream)
            check_compression(name, stream.seek(0, 2), sum(entry.file_size for entry in archive.infolist()))
            if most_cells and any(_area(archive, entry) > most_cells for entry in archive.infolist()):
                raise BadFile(name, say("file.too_many_cells", limit=most_cells))
        stream.seek(0)
        workbook = CalamineWorkbook.from_filelike(stream)
        for tab in (each.name for each in workbook.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet):
            sheet = workbook.get_sheet_by_name(tab, load_merged_cells=False)
            if sheet.start:
                head = list(islice(_workbook_rows(sheet, 0), HEAD_ROWS))
                yield Sheet(f"{name} [{tab}]", tab, "", head, partial(_workbook_rows, sheet))
    except PasswordError:
        raise BadFile(name, say("file.password")) from None
    except IngoError:
        raise
    except Exception as error:
        raise BadFile(name, say("file.bad_workbook", reason=str(error)[:100])) from None


def format_csv(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """The lines of a CSV file in which no spreadsheet finds a formula."""
    for row in rows:
        cells = [f"'{cell}" if _FORMULA.match(cell) else cell for cell in row]
        splits = any(";" in cell or "\t" in cell for cell in cells)  # some countries' Excel starts a new cell there
        csv.writer(line := io.StringIO(), quoting=csv.QUOTE_ALL if splits else csv.QUOTE_MINIMAL).writerow(cells)
        yield line.getvalue()


def unescape_formula(cell: str) -> str:
    """Remove the apostrophe that `format_csv` put in front of a cell."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _area(archive: ZipFile, entry: ZipInfo) -> int:
    """The cells from A1 to the last filled row and column of a workbook's part; for a huge part, its size."""
    if entry.file_size > ALWAYS_UNPACKED:
        return entry.file_size
    cells = _FILLED_CELL.findall(archive.read(entry))
    last = max({letters for letters, _ in cells}, key=lambda letters: (len(letters), letters), default=b"")
    columns = sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(last)))
    return columns * max((int(row) for _, row in cells), default=0)


def _workbook_rows(sheet: Any, after: int) -> Iterator[Row]:
    for number, row in islice(enumerate(sheet.iter_rows(), 1), after, None):
        yield number, [str(int(cell) if type(cell) is float and cell.is_integer() else cell) for cell in row]


def _csv_rows(file: TextFile, separator: str, head: list[Row], after: int) -> Iterator[Row]:
    start, size, latest = after + 1, 0, ""

    def lines() -> Iterator[str]:
        nonlocal size, latest
        for latest in islice(file.lines(), after, None):
            if (size := size + len(latest)) > LONGEST_LINE:
                raise BadFile(file.name, say("table.long_row", limit=LONGEST_LINE), start)
            yield latest

    headings = head[after - 1][1] if after else []
    padded = len(headings) > 1 and all(heading.startswith(" ") for heading in headings[1:])
    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=padded, strict=True)
    while True:
        try:
            yield start, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if "field limit" in str(error):
                raise BadFile(file.name, say("table.long_cell", limit=csv.field_size_limit()), start) from None
            if separator != "\t" or after + reader.line_num > start:
                raise BadFile(file.name, say("table.open_quote"), start) from None
            yield start, latest.rstrip("\r\n").split("\t")  # most programs write TSV with no quoting
        start, size = after + reader.line_num + 1, 0
