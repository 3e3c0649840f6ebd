"""Render a card as a Rich panel. Every string is a `Text`, so Rich reads no markup in it."""

import sys
from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from ingo_bot.cards import Card, Field, Quote, Ref
from ingo_plugins.common.truncation import excerpt, field_parts, truncate

_LIMIT = 4000
_BORDERS = {"plain": "blue", "good": "green", "warning": "yellow", "danger": "red"}
_BUTTONS = {"plain": "reverse", "primary": "white on blue", "danger": "white on red"}
_SIGILS = {"user": "@", "role": "@", "channel": "#"}


def render(card: Card, numbers: Sequence[int] | None = None, note: str = "") -> Panel:
    """`numbers` are what to type for each of the buttons."""
    body: list[RenderableType] = [Text(_whole(card.title), "bold")] if card.title else []
    if card.text:
        body.append(Text(_whole(card.text)))
    body += [_quote(quote) for quote in card.quotes]
    if card.fields:
        fields = Table.grid(padding=(0, 2))
        fields.add_column(style="dim", max_width=28, overflow="fold")
        fields.add_column(overflow="fold")
        for field in card.fields:
            fields.add_row(Text(_whole(field.name)), _value(field))
        body.append(fields)
    if card.footer:
        body.append(Text(_whole(card.footer), "dim italic"))
    if card.buttons:
        labels = [f"{number} " for number in numbers] if numbers else [""] * len(card.buttons)
        buttons = [
            Text(f"[{label}{_whole(button.label)}]".replace(" ", "\xa0"), _BUTTONS[button.style])  # never wrapped
            for label, button in zip(labels, card.buttons, strict=True)
        ]
        body.append(Text(" ").join(buttons))
    return Panel(Group(*body), title=Text(note) or None, title_align="left", border_style=_BORDERS[card.tone])


def _whole(text: str) -> str:
    return truncate(text, sys.maxsize)


def _quote(quote: Quote) -> Text:
    line = Text().append("│ ", "dim")
    for text, marked in excerpt(quote, _LIMIT):
        line.append(f"【{text}】" if marked else text, "bold red" if marked else None)  # brackets survive a pipe
    return line


def _value(field: Field) -> Text:
    return Text(" ").join(
        _reference(part) if isinstance(part, Ref) else Text(part) for part in field_parts(field, _LIMIT)
    )


def _reference(ref: Ref) -> Text:
    return Text(_SIGILS.get(ref.kind, "") + _whole(ref.label or ref.id), "cyan")
