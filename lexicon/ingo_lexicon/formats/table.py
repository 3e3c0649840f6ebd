"""Find a sheet's header, and read the rows below it."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ingo_lexicon.errors import say
from ingo_lexicon.formats.sheets import Row, Sheet
from ingo_lexicon.formats.text import BadFile

Fields = dict[str, int]  # the index of each field's column
MatchHeader = Callable[[Sequence[str]], Fields]  # gives no fields for a row that is not a header

_NOT_A_LETTER = re.compile(r"[\W_]")
_REMARK = re.compile(r"(?<=\w)\s*\(.*\)$")


class Table(NamedTuple):
    sheet: Sheet
    line: int  # of the header, or 0 if there is none
    headings: list[str]
    fields: Fields

    @property
    def title_rows(self) -> int:
        """The number of rows above the header that are not blank."""
        return sum(1 for line, cells in self.sheet.head if line < self.line and count_filled(cells))

    def fits_rows_below(self) -> bool:
        """Whether rows follow the header, and most of the first ones have as many cells as it has."""
        widths = [len(cells) for line, cells in self.sheet.head if line > self.line and count_filled(cells)]
        return 2 * widths.count(len(self.headings)) > len(widths)

    def rows(self) -> Iterator[Row]:
        """The rows below the header, padded to its width, without blank ones and repeats of the header."""
        sheet, _, headings, fields = self
        width, needed = len(headings), next(iter(fields.values()))
        for line, cells in sheet.rows_after(self.line):
            if not "".join(cells).strip() or (cells == headings and width > 1):  # joined files repeat their header
                continue
            if len(cells) != width:
                if cells == ["```"]:  # the end of a table that was pasted from a chat
                    continue
                if len(cells) <= needed or "".join(cells[width:]).strip():
                    reason = say("table.width", header=width, row=len(cells), separator=sheet.separator)
                    raise BadFile(sheet.name, reason, line)
                cells = (cells + [""] * width)[:width]
            yield line, cells


def normalise(cell: str) -> str:
    """Undo the case, width, padding and full stop of a keyword: ` Ａlways.` is `always`."""
    return unicodedata.normalize("NFKC", cell).strip().rstrip(".。").lower()


def heading_key(heading: str) -> str:
    """The form in which headings are compared: `User ID`, `user_id` and `userId (optional)` are `userid`."""
    return _NOT_A_LETTER.sub("", _REMARK.sub("", normalise(heading[:100])))


def match_columns(headings: Iterable[str], columns: Mapping[str, Sequence[str]]) -> Fields:
    """Give each field the free column with the best of its heading keys, which `columns` lists best first."""
    free = {heading_key(heading): index for index, heading in reversed(list(enumerate(headings)))}
    return {
        field: free.pop(key)
        for field, keys in columns.items()
        if (key := next((key for key in keys if key in free), None))
    }


def count_filled(cells: Iterable[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def find_table(sheets: Iterable[Sheet], match: MatchHeader, *, any_title: bool = False) -> Table | None:
    """The table whose header names the most fields, among these readings of one file.

    A row is no header if the rows above it look like data, unless `any_title` is set.
    """
    tables = []
    for sheet in sheets:
        found: Table | None = None
        for index, (line, cells) in enumerate(sheet.head):
            above = [count_filled(row) for _, row in sheet.head[:index]]
            if found and count_filled(cells) <= max(above):  # only a title can give way to a later header
                continue
            fields = match(cells)
            if len(fields) > len(found.fields if found else ()) and (any_title or _is_title(above, cells, fields)):
                found = Table(sheet, line, cells, fields)
        tables += [found] if found else []
    return min(tables, key=lambda table: (-len(table.fields), table.line, -len(table.headings)), default=None)


def _is_title(above: list[int], header: list[str], fields: Fields) -> bool:
    """Whether the rows above a header, given as their counts of filled cells, are a title rather than data."""
    if not any(above):
        return True
    narrower, set_apart, width = max(above) < count_filled(header), not above[-1], count_filled(header)
    if width == 1:
        return set_apart and max(above) == 1
    return narrower + set_apart + (len(fields) > 1) >= 2 or (narrower and len(above) == 1)
