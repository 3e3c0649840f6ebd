"""Tables as spreadsheets save them: any separator, a title above the header, blank rows."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from ingo_lexicon.errors import say
from ingo_lexicon.formats.text import LONGEST_LINE, BadFile, TextFile

Columns = Mapping[str, Sequence[str]]  # each field's headings, best first; only the first field is needed

SEPARATORS = ",\t;|"
TITLE_LINES = 30
_NOT_A_LETTER = re.compile(r"[\W_]")


class Header(NamedTuple):
    line: int
    separator: str
    headings: list[str]
    places: dict[str, int]  # the column of each field


def normalise(cell: str) -> str:
    """Undo the case, width, padding and full stop of a keyword: ` Ａlways.` is `always`."""
    return unicodedata.normalize("NFKC", cell).strip().rstrip(".。").lower()


def match_columns(headings: Iterable[str], columns: Columns) -> dict[str, int]:
    """The index of each field's column. `User ID`, `user_id` and `userId` are one heading."""
    keys = [_NOT_A_LETTER.sub("", normalise(heading[:100])) for heading in headings]
    return {
        field: keys.index(name)
        for field, names in columns.items()
        if (name := next((name for name in names if name in keys), None))
    }


def find_header(file: TextFile, columns: Columns) -> Header | None:
    """The first of the opening lines that names the most fields, the needed one among them."""
    headers = []
    for number, line in enumerate(islice(io.StringIO(file.head, newline=""), TITLE_LINES), 1):
        for separator in SEPARATORS:
            headings = next(csv.reader([line[:20_000]], delimiter=separator), [])
            if next(iter(columns)) in (places := match_columns(headings, columns)):
                headers.append(Header(number, separator, headings, places))
    return min(headers, key=lambda header: (-len(header.places), header.line, -len(header.headings)), default=None)


def read_table(file: TextFile, header: Header) -> Iterator[tuple[int, dict[str, str]]]:
    """The line and the fields of each row below the header that is not blank. Other columns share the key ""."""
    width, needed = len(header.headings), next(iter(header.places.values()))
    fields = {place: field for field, place in header.places.items()}
    keys = [fields.get(place, "") for place in range(width)]
    for line, cells in _records(file, header):
        if not "".join(cells).strip() or cells == header.headings:  # joined files repeat their header
            continue
        if len(cells) != width and (len(cells) <= needed or "".join(cells[width:]).strip()):
            reason = say("table.width", header=width, row=len(cells), separator=header.separator)
            raise BadFile(file.name, reason, line)
        yield line, dict(zip(keys, cells))  # noqa: B905 (a row may stop short)


def _records(file: TextFile, header: Header) -> Iterator[tuple[int, list[str]]]:
    start, size, latest = header.line + 1, 0, ""

    def lines() -> Iterator[str]:
        nonlocal size, latest
        for latest in islice(file.lines(), header.line, None):
            if (size := size + len(latest)) > LONGEST_LINE:
                raise BadFile(file.name, say("table.long_row", limit=LONGEST_LINE), start)
            yield latest

    padded = len(header.headings) > 1 and all(heading.startswith(" ") for heading in header.headings[1:])
    reader = csv.reader(lines(), delimiter=header.separator, skipinitialspace=padded, strict=True)
    while True:
        try:
            yield start, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if "field limit" in str(error):
                raise BadFile(file.name, say("table.long_cell", limit=csv.field_size_limit()), start) from None
            if header.separator != "\t" or header.line + reader.line_num > start:
                raise BadFile(file.name, say("table.open_quote"), start) from None
            yield start, latest.rstrip("\r\n").split("\t")  # most programs write TSV with no quoting
        start, size = header.line + reader.line_num + 1, 0
