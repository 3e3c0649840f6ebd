"""Pieces that several cards share."""

from collections.abc import Iterable, Sequence
from typing import Any

from ingo_bot.backtest import Backtest
from ingo_bot.cards import Field, Quote, Ref
from ingo_bot.domain.page import Page
from ingo_bot.wording import Wording
from ingo_learning.results import Example
from ingo_lexicon.terms import Mode, Term

QUOTED_CHARACTERS = 900
EXAMPLE_CHARACTERS = 200
_BARS = "▁▂▃▄▅▆▇█"


def quote(text: str, spans: Iterable[tuple[int, int]] = (), limit: int = QUOTED_CHARACTERS) -> Quote:
    """A text with its spans marked. A long one is cut around the first span, so that padding cannot hide it."""
    spans = list(spans)
    first, last = spans[0] if spans else (0, 0)
    start = max(0, min(first - max(0, limit - (last - first)) // 2, len(text) - limit))
    end = start + limit
    lead = "…" if start else ""
    marks: list[tuple[int, int]] = []
    for left, right in sorted(spans):
        left, right = (min(max(at, start), end) - start + len(lead) for at in (left, right))
        if marks and left <= marks[-1][1]:
            marks[-1] = marks[-1][0], max(right, marks[-1][1])
        elif left < right:
            marks.append((left, right))
    return Quote(lead + text[start:end] + ("…" if end < len(text) else ""), tuple(marks))


def examples(found: Iterable[Example]) -> tuple[Quote, ...]:
    return tuple(quote(example.text, [(example.start, example.end)], EXAMPLE_CHARACTERS) for example in found)


def shorten(text: str, limit: int = 60) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def sparkline(counts: Sequence[int]) -> str:
    return "".join(_BARS[-(-count * (len(_BARS) - 1) // (max(counts) or 1))] for count in counts)


def page_footer(page: Page[Any], say: Wording) -> str:
    return say("page", number=page.number, last=page.last, total=page.total) if page.total else ""


def actor(user: str | None, say: Wording) -> str | Ref:
    return Ref("user", user) if user else say("case.by_rule")


def describe(term: Term, say: Wording) -> str:
    """An entry's category, mode, severity and gloss on one line."""
    parts = [say.name("category", term.category), say.name("mode", term.mode)]
    if term.mode in (Mode.ALWAYS, Mode.CONTEXT):
        parts.append(say("term.severity", severity=say.name("severity", term.severity)))
    return " · ".join([*parts, shorten(term.gloss)] if term.gloss else parts)


def backtest_field(result: Backtest | None, say: Wording) -> Field:
    if not result or not result.messages:
        return Field(say("backtest.name"), say("backtest.no_history"))
    period = say("duration.days", count=result.days)
    text = say("backtest.result", count=result.flagged, period=period, uses=result.uses, messages=result.messages)
    return Field(say("backtest.name"), text)
