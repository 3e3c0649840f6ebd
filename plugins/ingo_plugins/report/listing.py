"""The flagged messages as the data that the page's script lists."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from ingo_bot.cards import Quote
from ingo_bot.views.parts import shorten
from ingo_bot.views.reasons import marked, reasons
from ingo_bot.wording import Wording
from ingo_plugins.common.truncation import UNPRINTABLE
from ingo_plugins.report.contents import Flag, Line, Report

NEIGHBOUR_CHARACTERS = 400  # set by hand; a flagged message is never cut
_LINE_END = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")


def printable(text: str) -> str:
    """The text with every kind of line end as a newline, and U+FFFD for what would disturb the page around it."""
    return text if text.isprintable() else UNPRINTABLE.sub("\ufffd", _LINE_END.sub("\n", text))


def pieces(quote: Quote) -> list[str]:
    """A quote in pieces, of which every second one is highlighted."""
    edges = [0, *(edge for span in quote.marks for edge in span), len(quote.text)]
    return [printable(quote.text[start:end]) for start, end in pairwise(edges)]


def list_flags(report: Report, wording: Wording) -> dict[str, Any]:
    """`flags`, gravest first; `lines`, the neighbours that they refer to by place; and the `authors`' names by id."""
    places: dict[Line, int] = {}
    has_clock = any(flag.line.time and flag.line.time.time() != flag.line.time.min.time() for flag in report.flags)

    def time(line: Line) -> str:
        return line.time.astimezone(report.zone).isoformat(" ")[: 19 if has_clock else 10] if line.time else ""

    def refer_to(lines: Sequence[Line]) -> list[int]:
        return [places.setdefault(line, len(places)) for line in lines]

    flags = [
        {
            "pieces": pieces(marked(flag.line.text, flag.evidence, len(flag.line.text))),
            "edits": list(map(printable, flag.edits)),
            "author": printable(flag.line.author),
            "time": time(flag.line),
            "id": printable(flag.id),
            "channel": printable(flag.channel),
            "categories": list(map(printable, flag.categories)),
            "severity": str(flag.severity),
            "score": round(flag.score, 4),
            "terms": list(map(printable, flag.terms)),
            "reason": printable(reasons(flag.evidence, wording)),
            "link": printable(flag.link) if flag.link.startswith(("https://", "http://")) else "",
            "status": flag.status or "",
            "help": flag.is_call_for_help,
            "before": refer_to(flag.before),
            "after": refer_to(flag.after),
        }
        for flag in _gravest_first(report.flags)
    ]
    lines = [
        (printable(shorten(line.text, NEIGHBOUR_CHARACTERS)), printable(line.author), time(line)) for line in places
    ]
    authors = {line.author for line in places} | {flag.line.author for flag in report.flags}
    names = [(printable(id), printable(report.names[id])) for id in sorted(authors & report.names.keys())]
    return {"flags": flags, "lines": lines, "authors": names}


def _gravest_first(flags: Iterable[Flag]) -> list[Flag]:
    return sorted(flags, key=lambda flag: (-flag.severity, -flag.score))
