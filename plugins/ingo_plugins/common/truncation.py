"""Shorten a card's text to a platform's limits, cutting the marked hits last."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import NamedTuple, TypeVar

from ingo_bot.cards import Field, Quote, Ref

T = TypeVar("T")
Span = tuple[int, int]

ELLIPSIS = "…"
_LIMITS = (4000, 3400, 2800, 2200, 1700, 1300, 1000, 800, 600, 450, 330, 240, 170, 120, 80, 50, 30, 20, 10)
# Control codes, direction overrides and half surrogates would change or break what stands around them.
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Run(NamedTuple):
    text: str
    marked: bool


def utf16_length(text: str) -> int:
    """Length in UTF-16 units, which is never less than a service's own count."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def shrink_to_fit(render: Callable[[int], T], fits: Callable[[T], bool], most: int = _LIMITS[0]) -> T:
    """Call `render` with ever smaller limits for each string, and return the first result that fits."""
    for limit in _LIMITS:
        if fits(rendered := render(min(limit, most))):
            break
    return rendered


def truncate(text: str, limit: int) -> str:
    """Replace unprintable characters, and cut the text to `limit` UTF-16 units with an ellipsis."""
    text = UNPRINTABLE.sub("\ufffd", text[: limit + 1])
    if utf16_length(text) <= limit:
        return text
    return text.encode("utf-16-le")[: 2 * (limit - 1)].decode("utf-16-le", "ignore") + ELLIPSIS


def field_parts(field: Field, limit: int) -> list[str | Ref]:
    """The parts of a field's value, cut to about `limit` characters. A reference is never cut in two."""
    kept: list[str | Ref] = []
    for part in (field.value,) if isinstance(field.value, str) else field.value:
        if limit <= 0:
            return [*kept, ELLIPSIS]
        if isinstance(part, Ref):
            kept.append(Ref(part.kind, part.id, truncate(part.label, min(limit, 100))))
            limit -= len(part.id) + min(len(part.label), 100) + 1
        elif part:
            kept.append(truncate(part, limit))
            limit -= len(part) + 1
    return kept


def excerpt(quote: Quote, limit: int) -> list[Run]:
    """The quote on one line, cut to about `limit` characters around its marks, as marked and unmarked runs."""
    text = UNPRINTABLE.sub("\ufffd", quote.text.replace("\r", " ")).replace("\n", "↵")
    wanted = [(max(start, 0), min(end, len(text))) for start, end in quote.marks]
    wanted = [(start, end) for start, end in wanted if start < end]
    marks = _merged(wanted)
    found: list[Run] = []
    shown = 0
    for left, right in _windows(len(text), wanted, limit):
        if left > shown:
            found.append(Run(ELLIPSIS, any(start < shown and left < end for start, end in marks)))
        inside = [(max(start, left), min(end, right)) for start, end in marks if start < right and left < end]
        edges = [left, *(edge for mark in inside for edge in mark), right]
        found += [Run(text[a:b], number % 2 == 1) for number, (a, b) in enumerate(pairwise(edges)) if a < b]
        shown = right
    if shown < len(text):
        found.append(Run(ELLIPSIS, False))
    return _joined(found)


def _windows(length: int, marks: list[Span], limit: int) -> list[Span]:
    """The spans to show: the marks in their order of importance, then equal context around each."""
    if length <= limit or not marks:
        return [(0, min(length, limit))]
    kept: list[Span] = []
    for start, end in dict.fromkeys(marks):
        if end - start <= limit:
            kept.append((start, end))
        elif limit >= 8:  # a hit that is itself too long keeps both its ends
            kept += [(start, start + limit // 2), (end - limit // 2, end)]
        else:
            break
        limit -= min(end - start + len(ELLIPSIS), limit)
    context = limit // (2 * len(kept) or 1)
    return _merged((max(start - context, 0), min(end + context, length)) for start, end in kept)


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _joined(found: list[Run]) -> list[Run]:
    joined: list[Run] = []
    for piece in found:
        if joined and joined[-1].marked == piece.marked:
            joined[-1] = Run(joined[-1].text + piece.text, piece.marked)
        else:
            joined.append(piece)
    return joined
