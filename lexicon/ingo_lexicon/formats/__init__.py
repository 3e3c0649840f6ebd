"""Lexicon files: CSV, plain word lists and Discord AutoMod's keyword lists."""

import io
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path, PurePath

from ingo_lexicon.errors import IngoError, say
from ingo_lexicon.formats.lists import format_list, one_line, read_list
from ingo_lexicon.formats.sheet import COLUMNS, format_sheet, read_sheet
from ingo_lexicon.formats.table import find_header, normalise
from ingo_lexicon.formats.text import BadFile, TextFile
from ingo_lexicon.matching import check_term
from ingo_lexicon.terms import CUSTOM, Mode, Severity, Term

__all__ = [
    "FORMATS",
    "LARGEST_LEXICON",
    "MOST_PATTERNS",
    "MOST_TERMS",
    "BadFile",
    "format_lexicon",
    "parse_lexicon",
    "read_lexicon",
]

FORMATS = {"csv": ".csv", "words": ".txt", "automod": ".txt"}  # and the suffix of each
LARGEST_LEXICON = 16 << 20  # bytes
MOST_TERMS = 250_000
MOST_PATTERNS = 1000  # each may have to be tried on every message

_MODES = {mode.value: mode for mode in Mode}
_SEVERITIES = {str(severity): severity for severity in Severity}


def read_lexicon(path: Path | str) -> list[Term]:
    with Path(path).open("rb") as file:
        return parse_lexicon(file.read(LARGEST_LEXICON + 1), str(path))


def parse_lexicon(data: bytes, name: str) -> list[Term]:
    """Parse the bytes of the file called `name` into terms. Raise BadFile at the first broken line."""
    if len(data) > LARGEST_LEXICON:
        raise BadFile(name, say("lexicon.too_large", limit=LARGEST_LEXICON >> 20))
    rows = list(islice(_rows(TextFile(io.BytesIO(data), name, LARGEST_LEXICON)), MOST_TERMS + 1))
    if len(rows) > MOST_TERMS:
        raise BadFile(name, say("lexicon.too_many_terms", limit=MOST_TERMS))
    if sum(Term(row["term"].strip()).is_regex for _, row in rows) > MOST_PATTERNS:
        raise BadFile(name, say("lexicon.too_many_patterns", limit=MOST_PATTERNS))
    terms: dict[tuple[str, bool], tuple[int, Term]] = {}
    for line, row in rows:
        try:
            term = _term(row)
        except IngoError as error:
            raise BadFile(name, error, line) from None
        first_line, first = terms.setdefault((term.text, term.mode is Mode.SEED), (line, term))
        if first.mode is not term.mode:
            reason = say(
                "lexicon.conflict", term=term.text, mode=term.mode, first_mode=first.mode, first_line=first_line
            )
            raise BadFile(name, reason, line)
    return [term for _, term in terms.values()]


def format_lexicon(terms: Iterable[Term], format: str = "csv") -> bytes:
    """A file from which `parse_lexicon` reads the same entries."""
    if format not in FORMATS:
        raise IngoError(f"{format!r} is not a lexicon format: use {', '.join(FORMATS)}")
    if format == "csv":
        return format_sheet(terms).encode("utf-8-sig")  # without the mark, Excel garbles Japanese
    return format_list(terms, ", " if format == "automod" else "\n").encode()


def _rows(file: TextFile) -> Iterator[tuple[int, Mapping[str, str]]]:
    header = find_header(file, COLUMNS)
    is_sheet = PurePath(file.name).suffix.lower() in (".csv", ".tsv")
    if header and (is_sheet or len(header.places) > max(1, len(header.headings) // 2)):
        return read_sheet(file, header)
    if file.head.lstrip().startswith(('{"', "{\n", "{\r", "[{", '["', "[\n", "[\r")):
        raise BadFile(file.name, say("lexicon.json"))
    return read_list(file, is_sheet)


def _term(row: Mapping[str, str]) -> Term:
    text, mode, severity = one_line(row["term"]), normalise(row.get("mode", "")), normalise(row.get("severity", ""))
    if not text:
        raise IngoError(say("lexicon.empty_term"))
    if mode and mode not in _MODES:
        raise IngoError(say("lexicon.bad_mode", value=row["mode"][:40]))
    if severity and severity not in _SEVERITIES:
        raise IngoError(say("lexicon.bad_severity", value=row["severity"][:40]))
    term = Term(
        text,
        normalise(row.get("category", "")) or CUSTOM,
        _MODES.get(mode, Mode.ALWAYS),
        _SEVERITIES.get(severity, Severity.MEDIUM),
        row.get("gloss", "").strip(),
    )
    check_term(term)
    return term
