"""Lexicon files: tables, workbooks, word lists and Discord AutoMod's keyword lists."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path, PurePath
from typing import NamedTuple

from ingo_lexicon.catalogue import Phrase
from ingo_lexicon.errors import IngoError, say
from ingo_lexicon.formats.sheets import XLS_START, ZIP_START, Sheet, format_csv, text_sheets, workbook_sheets
from ingo_lexicon.formats.table import Table, count_filled, find_table, heading_key, normalise
from ingo_lexicon.formats.term_lists import Line, format_list, has_settings, one_line, quote_cell, read_list
from ingo_lexicon.formats.term_tables import Entry, match_header, read_table
from ingo_lexicon.formats.text import BadFile, TextFile
from ingo_lexicon.formats.vocabulary import HEADINGS, MODES, REGEX_WORDS, SEVERITIES, Settings, list_settings
from ingo_lexicon.matching import check_term
from ingo_lexicon.terms import CUSTOM, Mode, Severity, Term

__all__ = [
    "FORMATS",
    "LARGEST_LEXICON",
    "MOST_PATTERNS",
    "MOST_TERMS",
    "BadFile",
    "Imported",
    "format_lexicon",
    "import_file",
    "import_lexicon",
    "parse_lexicon",
    "read_lexicon",
]

FORMATS = {"csv": ".csv", "words": ".txt", "automod": ".txt"}  # and the suffix of each
LARGEST_LEXICON = 16 << 20  # bytes
MOST_TERMS = 250_000
MOST_PATTERNS = 1000  # each may have to be tried on every message
MOST_CELLS = 5_000_000  # in a sheet, with the empty ones between them
MOST_NOTES = 8  # on how a file was read, so that they fit in a chat message

_JSON_START = ('{"', "{\n", "{\r", "[{", '["', "[\n", "[\r")


class Imported(NamedTuple):
    terms: list[Term]
    notes: list[Phrase]  # sentences that say how the file was read


def read_lexicon(path: Path | str) -> list[Term]:
    """The terms of a lexicon file."""
    return import_file(path).terms


def import_file(path: Path | str) -> Imported:
    """The terms of a lexicon file, and how they were read."""
    with Path(path).open("rb") as file:
        return import_lexicon(file.read(LARGEST_LEXICON + 1), str(path))


def parse_lexicon(data: bytes, name: str) -> list[Term]:
    """The terms in the bytes of the file called `name`."""
    return import_lexicon(data, name).terms


def import_lexicon(data: bytes, name: str) -> Imported:
    """Parse the bytes of the file called `name`, and say how they were read. Raise BadFile at the first broken line."""
    if len(data) > LARGEST_LEXICON:
        raise BadFile(name, say("lexicon.too_large", limit=LARGEST_LEXICON >> 20))
    notes: list[Phrase] = []
    read = _read_workbook if data.startswith((ZIP_START, XLS_START)) else _read_text
    entries = list(islice(read(data, name, notes), MOST_TERMS + 1))
    if len(entries) > MOST_TERMS:
        raise BadFile(name, say("lexicon.too_many_terms", limit=MOST_TERMS))
    if sum(Term(_term_text(entry)).is_regex for _, (_, entry) in entries) > MOST_PATTERNS:
        raise BadFile(name, say("lexicon.too_many_patterns", limit=MOST_PATTERNS))
    terms = _to_terms(entries)
    modes = Counter(term.mode for term in terms)
    total = say("import.total", count=len(terms), modes=", ".join(f"{modes[m]:,} {m}" for m in Mode if modes[m]) or "-")
    repeats = [say("import.repeats", count=len(entries) - len(terms))] if len(entries) > len(terms) else []
    return Imported(terms, [total, *list({str(note): note for note in notes}.values())[:MOST_NOTES], *repeats])


def format_lexicon(terms: Iterable[Term], format: str = "csv") -> bytes:
    """A file from which `parse_lexicon` reads the same entries."""
    if format not in FORMATS:
        raise IngoError(f"{format!r} is not a lexicon format: use {', '.join(FORMATS)}")
    if format == "csv":
        lines = format_csv([list(HEADINGS), *([*map(str, term)] for term in terms)])
        return "".join(lines).encode("utf-8-sig")  # without the mark, Excel garbles Japanese
    return format_list(terms, ", " if format == "automod" else "\n").encode()


def _read_text(data: bytes, name: str, notes: list[Phrase]) -> Iterator[tuple[str, Entry]]:
    file = TextFile(io.BytesIO(data), name, LARGEST_LEXICON)
    if file.head.lstrip().startswith(_JSON_START):
        raise BadFile(name, say("lexicon.json"))
    notes.append(say("import.text", encoding=file.encoding_name))
    is_sheet = PurePath(name.lower().removesuffix(".gz")).suffix in (".csv", ".tsv")
    table = find_table(text_sheets(file), match_header)
    if table and not _is_header(table, is_sheet):
        table = None
    lines = _at_most_lines(name, enumerate(file.lines(), 1))
    return ((name, entry) for entry in _read_entries(name, table, lines, is_sheet, notes))


def _is_header(table: Table, is_sheet: bool) -> bool:
    """In a list, a line of terms or a comment can look like a header."""
    above = [",".join(cells).strip() for line, cells in table.sheet.head if line <= table.line]
    width = count_filled(table.headings)
    if any(map(has_settings, above)) or (width == 1 and above[-1].startswith(("#", "["))):
        return False
    return is_sheet or width == 1 or len(table.fields) > max(1, width // 2) or table.fits_rows_below()


def _read_workbook(data: bytes, name: str, notes: list[Phrase]) -> Iterator[tuple[str, Entry]]:
    """Read the sheets that have a header or a name such as `allow`; if none has, the first."""
    sheets = [
        (sheet, find_table([sheet], match_header), list_settings(sheet.tab))
        for sheet in workbook_sheets(io.BytesIO(data), name, MOST_CELLS)
    ]
    has_header = any(table for _, table, _ in sheets)
    for index, (sheet, table, settings) in enumerate(sheets):
        if not table and settings is None and (index or has_header):
            notes.append(say("import.skipped_sheet", sheet=sheet.tab))
            continue
        notes.append(say("import.sheet", sheet=sheet.tab))
        for line, entry in _read_entries(sheet.name, table, _at_most_lines(name, _as_lines(sheet)), True, notes):
            yield sheet.name, (line, (settings or {}) | entry)


def _as_lines(sheet: Sheet) -> Iterator[Line]:
    for line, cells in sheet.rows_after(0):
        yield line, "\t".join(quote_cell(one_line(cell)) if re.search('[,;"\t\n]', cell) else cell for cell in cells)


def _at_most_lines(name: str, lines: Iterator[Line]) -> Iterator[Line]:
    """The lines that are not blank. A list is held whole, so one that is too long is refused before it is."""
    for count, line in enumerate((line for line in lines if line[1].strip()), 1):
        if count > 2 * MOST_TERMS:  # which leaves room for comments
            raise BadFile(name, say("lexicon.too_many_terms", limit=MOST_TERMS))
        yield line


def _read_entries(
    name: str, table: Table | None, lines: Iterator[Line], is_sheet: bool, notes: list[Phrase]
) -> Iterator[Entry]:
    if not table:
        return read_list(name, lines, is_sheet, notes)
    if table.title_rows:
        notes.append(say("import.title", count=table.title_rows))
    if count_filled(table.headings) > 1:
        return read_table(table, notes)
    heading = table.headings[table.fields["term"]].strip()
    notes.append(say("import.heading", line=table.line, heading=heading[:40]))
    entries = read_list(name, (line for line in lines if line[0] > table.line), is_sheet, notes)
    return ((line, (list_settings(heading) or {}) | entry) for line, entry in entries)


def _to_terms(entries: Iterable[tuple[str, Entry]]) -> list[Term]:
    """Check each entry, and keep the first of those with the same text."""
    terms: dict[tuple[str, bool], tuple[int, Term]] = {}
    for name, (line, entry) in entries:
        try:
            term = _to_term(entry)
        except IngoError as error:
            raise BadFile(name, error, line) from None
        first_line, first = terms.setdefault((term.text, term.mode is Mode.SEED), (line, term))
        if first.mode is not term.mode:
            reason = say("lexicon.conflict", term=term.text, mode=term.mode, other=first.mode, line=first_line)
            raise BadFile(name, reason, line)
    return [term for _, term in terms.values()]


def _term_text(entry: Settings) -> str:
    text = one_line(entry["term"])
    is_bare_pattern = entry.get("category", "").strip().lower() in REGEX_WORDS and not Term(text).is_regex
    return f"/{text}/" if text and is_bare_pattern else text


def _to_term(entry: Settings) -> Term:
    text, category = _term_text(entry), normalise(entry.get("category", ""))
    mode, severity = entry.get("mode", "").strip(), entry.get("severity", "").strip()
    if not mode and category in MODES:  # a column such as `type` may hold both
        mode, category = category, ""
    if not text:
        raise IngoError(say("lexicon.empty_term"))
    if mode and heading_key(mode) not in MODES:
        raise IngoError(say("lexicon.bad_mode", value=mode[:40]))
    if severity and heading_key(severity) not in SEVERITIES:
        raise IngoError(say("lexicon.bad_severity", value=severity[:40]))
    term = Term(
        text,
        category or CUSTOM,
        MODES[heading_key(mode)] if mode else Mode.ALWAYS,
        SEVERITIES[heading_key(severity)] if severity else Severity.MEDIUM,
        entry.get("gloss", "").strip(),
    )
    check_term(term)
    return term
