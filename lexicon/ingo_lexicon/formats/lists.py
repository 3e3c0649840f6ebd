"""Lexicons as lists: a term a line, or separated by commas as in Discord's AutoMod.

A list has no columns, so a heading such as `# category: drugs; mode: context` applies to the terms below it.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from urllib.parse import quote, unquote

from ingo_lexicon.errors import say
from ingo_lexicon.formats.text import BadFile, TextFile
from ingo_lexicon.terms import Mode, Term

_FIELDS = Term._fields[1:]
_COMMENT = re.compile(r"#+(\s|$)")  # but #word is a hashtag
_SETTING = re.compile(rf"[#;]\s*({'|'.join(_FIELDS)})\s*:([^;]*)", re.IGNORECASE)
_NEEDS_QUOTES = re.compile(r'[,;|\t]|^["#\[{]')
_ROW = re.compile(rf'[^",;|\t]+([,;|\t])(?!\s)[^,;|\t]*\1({"|".join(Mode)})(\1|$)', re.IGNORECASE)  # weed,drugs,always


def read_list(file: TextFile, is_sheet: bool) -> Iterator[tuple[int, dict[str, str]]]:
    settings: dict[str, str] = {}
    lines = ((number, line.strip()) for number, line in enumerate(file.lines(), 1) if line.strip())
    for is_comment, block in groupby(lines, lambda line: bool(_COMMENT.match(line[1]))):
        if is_comment:
            for _, comment in block:
                settings = {name.lower(): unquote(value) for name, value in _SETTING.findall(comment)} or settings
        else:
            yield from ((number, settings | {"term": text}) for number, text in _split(file.name, block, is_sheet))


def format_list(terms: Iterable[Term], separator: str) -> str:
    blocks = []
    for heading, group in groupby(sorted(terms, key=_heading), _heading):
        members = list(group)
        words = separator.join(_quoted(one_line(term.text)) for term in members if not term.is_regex)
        lines = [heading and f"# {heading}", words, *(one_line(term.text) for term in members if term.is_regex)]
        blocks.append("".join(f"{line}\n" for line in lines if line))
    return "\n".join(blocks)


def one_line(text: str) -> str:
    """Replace line breaks and no-break spaces with a space, as matching does."""
    return re.sub("[\r\n\xa0]+", " ", text).strip()


def _split(name: str, block: Iterable[tuple[int, str]], is_sheet: bool) -> Iterator[tuple[int, str]]:
    """A comma separates terms only where every line has one: elsewhere it may belong to a phrase."""
    alone, several = False, 0
    for number, line in block:
        if Term(line).is_regex:
            yield number, line
            continue
        try:
            cells = [c for c in next(csv.reader([line], skipinitialspace=True, strict=True)) if c.strip()]
        except csv.Error:
            raise BadFile(name, say("lexicon.bad_quotes"), number) from None
        if (is_sheet and len(cells) > 1) or _ROW.match(line):
            raise BadFile(name, say("lexicon.no_header"), number)
        alone |= len(cells) == 1 and not line.endswith(",")
        several = several or number * (len(cells) > 1)
        if alone and several:
            raise BadFile(name, say("lexicon.one_or_several"), several)
        yield from ((number, cell) for cell in cells)


def _heading(term: Term) -> str:
    usual = Term(term.text)
    settings = [f"{f}: {_escaped(str(getattr(term, f)))}" for f in _FIELDS if getattr(term, f) != getattr(usual, f)]
    return "; ".join(settings)


def _escaped(value: str) -> str:
    return re.sub(r"[%;#\r\n]", lambda match: quote(match[0]), value)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
