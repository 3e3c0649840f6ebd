"""Cutting a card's text to a platform's limits, so that the hits are the last thing to go."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import NamedTuple, TypeVar

from ingo_bot.cards import Field, Quote, Ref

T = TypeVar("T")
Span = tuple[int, int]

GAP = "…"
_ROOMS = (4000, 3400, 2800, 2200, 1700, 1300, 1000, 800, 600, 450, 330, 240, 170, 120, 80, 50, 30, 20, 10)
# Control codes, direction overrides and half surrogates would change or break what stands around them.
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Piece(NamedTuple):
    text: str
    marked: bool


def width(text: str) -> int:
    """Length in UTF-16 units, which is never less than a service's own count."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def roomiest(render: Callable[[int], T], fits: Callable[[T], bool], most: int = _ROOMS[0]) -> T:
    """Render with ever less room for each string, until the whole fits."""
    for room in _ROOMS:
        if fits(rendered := render(min(room, most))):
            break
    return rendered


def clip(text: str, room: int) -> str:
    """Printable text, at most `room` wide."""
    text = UNPRINTABLE.sub("\ufffd", text[: room + 1])
    if width(text) <= room:
        return text
    return text.encode("utf-16-le")[: 2 * (room - 1)].decode("utf-16-le", "ignore") + GAP


def parts(field: Field, room: int) -> list[str | Ref]:
    """As much of a field's value as there is room for. A reference is never cut in two."""
    kept: list[str | Ref] = []
    for part in (field.value,) if isinstance(field.value, str) else field.value:
        if room <= 0:
            return [*kept, GAP]
        if isinstance(part, Ref):
            kept.append(Ref(part.kind, part.id, clip(part.label, min(room, 100))))
            room -= len(part.id) + min(len(part.label), 100) + 1
        elif part:
            kept.append(clip(part, room))
            room -= len(part) + 1
    return kept


def pieces(quote: Quote, room: int) -> list[Piece]:
    """The quote on one line, cut to about `room` characters around its marks, as marked and unmarked runs."""
    text = UNPRINTABLE.sub("\ufffd", quote.text.replace("\r", " ")).replace("\n", "↵")
    wanted = [(max(start, 0), min(end, len(text))) for start, end in quote.marks]
    wanted = [(start, end) for start, end in wanted if start < end]
    marks = _merged(wanted)
    found: list[Piece] = []
    shown = 0
    for left, right in _windows(len(text), wanted, room):
        if left > shown:
            found.append(Piece(GAP, any(start < shown and left < end for start, end in marks)))
        inside = [(max(start, left), min(end, right)) for start, end in marks if start < right and left < end]
        edges = [left, *(edge for mark in inside for edge in mark), right]
        found += [Piece(text[a:b], number % 2 == 1) for number, (a, b) in enumerate(pairwise(edges)) if a < b]
        shown = right
    if shown < len(text):
        found.append(Piece(GAP, False))
    return _joined(found)


def _windows(length: int, marks: list[Span], room: int) -> list[Span]:
    """What to show: the marks in their order of importance, then equal context around each."""
    if length <= room or not marks:
        return [(0, min(length, room))]
    kept: list[Span] = []
    for start, end in dict.fromkeys(marks):
        if end - start <= room:
            kept.append((start, end))
        elif room >= 8:  # a hit that is itself too long keeps both its ends
            kept += [(start, start + room // 2), (end - room // 2, end)]
        else:
            break
        room -= min(end - start + len(GAP), room)
    context = room // (2 * len(kept) or 1)
    return _merged((max(start - context, 0), min(end + context, length)) for start, end in kept)


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _joined(found: list[Piece]) -> list[Piece]:
    joined: list[Piece] = []
    for piece in found:
        if joined and joined[-1].marked == piece.marked:
            joined[-1] = Piece(joined[-1].text + piece.text, piece.marked)
        else:
            joined.append(piece)
    return joined
