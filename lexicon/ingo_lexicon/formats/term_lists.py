"""Read and write a lexicon as a list: a term a line, or several with separators between them, as in AutoMod.

A heading such as `# category: drugs; mode: context` or `[allow]` applies to the terms below it.
"""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from urllib.parse import quote, unquote

from ingo_lexicon.catalogue import Phrase
from ingo_lexicon.errors import say
from ingo_lexicon.formats.sheets import unescape_formula
from ingo_lexicon.formats.table import count_filled
from ingo_lexicon.formats.term_tables import Entry, guess_fields, has_known_heading, read_rows
from ingo_lexicon.formats.text import BadFile
from ingo_lexicon.formats.vocabulary import HEADINGS, Settings, list_settings
from ingo_lexicon.terms import Term

Line = tuple[int, str]

_FIELDS = Term._fields[1:]
_SEPARATORS = "\t;；,，、､"
_COMMENT = re.compile(r"#+(\s|$)")  # but #word is a hashtag
_SETTING = re.compile(rf"[#;]\s*({'|'.join(_FIELDS)})\s*:([^;]*)", re.IGNORECASE)
_SECTION = re.compile(rf"\[([\w -]+)\]|[■□◆◇▼]\s*(\w.*)|(\w[^:：{_SEPARATORS}]*)[:：]")  # [a], ■a and a:
_INLINE_HEADING = re.compile(r"(\w[\w ]{0,30})(?::\s|：)\s*(.+)")  # allow: nitro boost
_BULLET = re.compile(r"(?:[-*•]|\d{1,4}[.)])\s+(?=\S)|・(?=\w)")
_CELL = re.compile(rf' *(?:"((?:[^"]|"")*+)" *|(?!")([^{_SEPARATORS}]*+))(?:[{_SEPARATORS}]|$)')
_END_COMMENT = re.compile(r'(?<=\S)\s+#\s[^"]*$')
_NO_TERMS = re.compile(rf"[\s{_SEPARATORS}]*|sep=.?|```\w*")  # an empty row, Excel's hint, or a chat's code fence
_QUOTED = re.compile(r'"[^"]*"')
_NEEDS_QUOTES = re.compile(rf'[{_SEPARATORS}|]|^["#\[{{【`]|^sep=|\s#')


def has_settings(line: str) -> bool:
    """Whether a line is a heading such as `# mode: allow`, which only a list has."""
    return bool(_COMMENT.match(line) and _SETTING.search(line))


def read_list(name: str, lines: Iterable[Line], is_sheet: bool, notes: list[Phrase]) -> Iterator[Entry]:
    """The entries of a list, or of a table with no header. How it was read is added to `notes`."""
    for settings, block in _sections(lines, notes):
        entries = _read_as_table(name, block, is_sheet, notes) or _read_as_terms(name, block, notes)
        for number, entry in entries:
            yield number, settings | entry | ({"term": unescape_formula(entry["term"])} if is_sheet else {})


def format_list(terms: Iterable[Term], separator: str) -> str:
    """Terms between separators, grouped under headings that hold their other fields."""
    blocks = []
    for heading, group in groupby(sorted(terms, key=_format_heading), _format_heading):
        members = list(group)
        words = [one_line(term.text) for term in members if not term.is_regex]
        if not heading and any(list_settings(word) is not None for word in words):
            heading = "mode: always"  # or the first line might be taken for a table's header
        patterns = (one_line(term.text) for term in members if term.is_regex)
        lines = [heading and f"# {heading}", separator.join(map(_quote_if_needed, words)), *patterns]
        blocks.append("".join(f"{line}\n" for line in lines if line))
    return "\n".join(blocks)


def one_line(text: str) -> str:
    """Replace line breaks and no-break spaces with a space, as matching does."""
    return re.sub("[\r\n\xa0]+", " ", text).strip()


def quote_cell(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _sections(lines: Iterable[Line], notes: list[Phrase]) -> Iterator[tuple[Settings, list[Line]]]:
    """The runs of lines between headings and comments, each with the settings that apply to it."""
    stated, named, block = Settings(), Settings(), list[Line]()
    for number, raw in lines:
        if _NO_TERMS.fullmatch(line := raw.strip()):
            continue
        is_comment = bool(_COMMENT.match(line))
        section = None if is_comment else _section_settings(line)
        inline = _inline_heading(line)
        if not (is_comment or inline or section is not None):
            row = raw.rstrip().lstrip(" \u3000")  # a tab in front is an empty cell
            block.append((number, row if Term(line).is_regex else _END_COMMENT.sub("", row)))
            continue
        if block:
            yield stated | named, block
            block = []
            named = named if inline else {}  # so that `# allow` does not run on past `# more spam`
        if inline:
            yield stated | inline[0], [(number, inline[1])]
        elif has_settings(line):
            stated, named = {field.lower(): unquote(value) for field, value in _SETTING.findall(line)}, {}
        elif section is not None:
            stated, named = section, {}
            notes.append(say("import.heading", line=number, heading=line[:40]))
        elif "mode" in (settings := list_settings(line) or {}):
            named = settings
    if block:
        yield stated | named, block


def _section_settings(line: str) -> Settings | None:
    """What a line such as `[allow]`, `Drugs:` or `Blocked words` says of the terms below; None for any other line."""
    if match := _SECTION.fullmatch(line):
        return list_settings(match[match.lastindex or 0]) or {}
    if line.startswith("【") and line.endswith("】"):  # 【拡散希望】 is a term
        return list_settings(line)
    if len(line) < 30 and line.lower().endswith(("list", "words", "terms", "リスト", "ワード", "一覧")):
        return None if _NEEDS_QUOTES.search(line) or line in HEADINGS["term"] else list_settings(line, bare=False)
    return None


def _inline_heading(line: str) -> tuple[Settings, str] | None:
    """Split a line such as `allow: nitro boost` into its settings and its terms."""
    match = _INLINE_HEADING.fullmatch(line)
    settings = list_settings(match[1]) if match else None
    return (settings, match[2]) if match and settings is not None else None


def _read_as_table(name: str, block: Sequence[Line], is_sheet: bool, notes: list[Phrase]) -> Iterator[Entry] | None:
    """The block's entries if its lines are rows, such as `weed;drugs`, or else None."""
    unquoted = "\n".join(_QUOTED.sub("", line) for _, line in block if not Term(line).is_regex)
    for separator in filter(unquoted.__contains__, _SEPARATORS + "|"):
        rows = [(number, _split_row(line, separator)) for number, line in block]
        widths = {count_filled(cells) for _, cells in rows}
        is_grid = len(rows) > 1 and len(widths) == 1
        # Any other separator usually stands between terms, so the cells must show that they are columns.
        is_terse = separator in ",|" and ", " not in unquoted
        is_tabular = separator in "\t;" or (is_sheet and (is_terse or (separator == "," and len(rows) > 1)))
        has_header = len(rows) > 1 and (is_grid or is_tabular) and has_known_heading(rows[0][1])
        fields = guess_fields(rows := rows[has_header:])
        if not fields and is_grid and (has_header or (is_tabular and widths == {2})):
            fields = {"term": 0, "gloss": 1}
        if fields and (is_grid or is_tabular or (is_terse and "mode" in fields)):
            notes += [say("import.heading", line=block[0][0], heading=block[0][1][:40])] * has_header
            return read_rows(rows, fields, notes)
        if is_grid and is_tabular and separator != ";":
            raise BadFile(name, say("lexicon.no_header"), block[0][0])
    return None


def _split_row(line: str, separator: str) -> list[str]:
    if Term(line).is_regex:
        return [line]
    return next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))


def _read_as_terms(name: str, block: Sequence[Line], notes: list[Phrase]) -> Iterator[Entry]:
    """Split lines into terms. A comma separates only where every line has one: elsewhere it may belong to a phrase."""
    alone, with_comma, split = False, 0, 0
    for number, line in block:
        line = line[bullet.end() :] if (bullet := _BULLET.match(line := line.strip())) else line
        if Term(line).is_regex:
            yield number, {"term": line}
            continue
        cells = _split_terms(name, (number, line))
        alone |= len(cells) == 1 and not line.endswith(",")
        if len(cells) > 1:
            split += 1
            with_comma = with_comma or number * ("," in line)
        if alone and with_comma:
            raise BadFile(name, say("lexicon.one_or_several"), with_comma)
        yield from ((number, {"term": cell}) for cell in cells)
    if split:
        notes.append(say("import.split", count=split))


def _split_terms(name: str, line: Line) -> list[str]:
    (number, text), cells, position = line, [], 0
    while position < len(text):
        if not (cell := _CELL.match(text, position)):
            raise BadFile(name, say("lexicon.bad_quotes"), number)
        cells.append(cell[2] if cell[1] is None else cell[1].replace('""', '"'))
        position = cell.end()
    return [cell for cell in cells if cell.strip()]


def _format_heading(term: Term) -> str:
    usual = Term(term.text)
    settings = [f"{f}: {_escape(str(getattr(term, f)))}" for f in _FIELDS if getattr(term, f) != getattr(usual, f)]
    return "; ".join(settings)


def _escape(value: str) -> str:
    return re.sub(r"[%;#\r\n]", lambda match: quote(match[0]), value)


def _quote_if_needed(text: str) -> str:
    is_special = _NEEDS_QUOTES.search(text) or _BULLET.match(text) or _INLINE_HEADING.match(f"{text} x")
    return quote_cell(text) if is_special or _section_settings(text) is not None else text
