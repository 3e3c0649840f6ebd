"""Lexicons as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from ingo_lexicon.formats.table import Header, read_table
from ingo_lexicon.formats.text import TextFile
from ingo_lexicon.terms import Term

COLUMNS = {
    "term": ("term", "terms", "word", "words", "keyword", "keywords", "用語", "単語", "語句", "キーワード"),
    "category": ("category", "カテゴリ", "カテゴリー", "分類"),
    "mode": ("mode", "モード"),
    "severity": ("severity", "深刻度", "重大度"),
    "gloss": ("gloss", "meaning", "意味"),
}

# A leading apostrophe keeps a spreadsheet from running a cell. One that was there already gets another.
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")


def read_sheet(file: TextFile, header: Header) -> Iterator[tuple[int, dict[str, str]]]:
    for line, row in read_table(file, header):
        yield line, {field: cell.removeprefix("'") if _FORMULA.match(cell) else cell for field, cell in row.items()}


def format_sheet(terms: Iterable[Term]) -> str:
    sheet = io.StringIO()
    csv.writer(sheet).writerow(COLUMNS)
    for term in terms:
        cells = [f"'{cell}" if _FORMULA.match(cell) else cell for cell in map(str, term)]
        # Some countries' Excel starts a new cell at a semicolon or tab.
        splits = any(";" in cell or "\t" in cell for cell in cells)
        csv.writer(sheet, quoting=csv.QUOTE_ALL if splits else csv.QUOTE_MINIMAL).writerow(cells)
    return sheet.getvalue()
