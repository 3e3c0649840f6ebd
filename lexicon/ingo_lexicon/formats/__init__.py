"""Lexicon files: CSV, plain word lists and Discord AutoMod's keyword lists."""

import io
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path, PurePath

from ingo_lexicon.errors import IngoError
from ingo_lexicon.formats.lists import format_list, one_line, read_list
from ingo_lexicon.formats.sheet import COLUMNS, format_sheet, read_sheet
from ingo_lexicon.formats.table import find_header, plain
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
    """Every entry of the file called `name`, or else BadFile with a broken line."""
    if len(data) > LARGEST_LEXICON:
        raise BadFile(
            name,
            f"a lexicon may hold {LARGEST_LEXICON >> 20} MB at most",
            japanese=f"上限の {LARGEST_LEXICON >> 20} MB を超えています",
        )
    rows = list(islice(_rows(TextFile(io.BytesIO(data), name, LARGEST_LEXICON)), MOST_TERMS + 1))
    patterns = [row for _, row in rows if Term(row["term"].strip()).is_regex]
    for found, most, english, japanese in (
        (rows, MOST_TERMS, "terms", "語"),
        (patterns, MOST_PATTERNS, "/patterns/", "パターン"),
    ):
        if len(found) > most:
            reason = f"a lexicon may hold {most:,} {english} at most"
            raise BadFile(name, reason, japanese=f"上限の {most:,} {japanese}を超えています")
    terms: dict[tuple[str, bool], tuple[int, Term]] = {}
    for line, row in rows:
        try:
            term = _term(row)
        except IngoError as error:
            raise BadFile(name, str(error), line, japanese=error.japanese) from None
        first_line, first = terms.setdefault((term.text, term.mode is Mode.SEED), (line, term))
        if first.mode is not term.mode:
            raise BadFile(
                name,
                f"{term.text!r} is {term.mode} here, but {first.mode} on line {first_line}",
                line,
                japanese=f"「{term.text}」はここでは {term.mode} ですが、{first_line} 行目では {first.mode} です",
            )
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
        raise BadFile(
            file.name,
            "this is JSON; a lexicon is a CSV file or a list of words",
            japanese="JSON は読めません。CSV か語の一覧にしてください",
        )
    return read_list(file, is_sheet)


def _term(row: Mapping[str, str]) -> Term:
    text, mode, severity = one_line(row["term"]), plain(row.get("mode", "")), plain(row.get("severity", ""))
    if not text:
        raise IngoError("the term is empty", japanese="語が空です")
    if mode and mode not in _MODES:
        raise IngoError(
            f"{row['mode'][:40]!r} is not a mode: use {', '.join(_MODES)}",
            japanese=f"「{row['mode'][:40]}」というモードはありません。{'、'.join(_MODES)} から選んでください",
        )
    if severity and severity not in _SEVERITIES:
        raise IngoError(
            f"{row['severity'][:40]!r} is not a severity: use {', '.join(_SEVERITIES)}",
            japanese=f"「{row['severity'][:40]}」という重大度はありません。{'、'.join(_SEVERITIES)} から選んでください",
        )
    term = Term(
        text,
        plain(row.get("category", "")) or CUSTOM,
        _MODES.get(mode, Mode.ALWAYS),
        _SEVERITIES.get(severity, Severity.MEDIUM),
        row.get("gloss", "").strip(),
    )
    check_term(term)
    return term
