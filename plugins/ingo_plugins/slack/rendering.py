"""Render a card as Block Kit. Everything is rich text, whose `text` elements Slack never parses."""

import json
from collections.abc import Iterable, Iterator
from html import escape

from ingo_bot.cards import Button, Card, Field, Quote, Ref
from ingo_plugins.common.truncation import excerpt, field_parts, shrink_to_fit, truncate, utf16_length
from ingo_plugins.extraction import Json
from ingo_plugins.slack.workspace import Workspace

BUTTON_PREFIX = "ingo:"
_SIZE = 12_000  # of a message's blocks as JSON; Slack states no figure, and refuses somewhat more as too long
_LONGEST_TEXT = 3000
_BLOCKS = 50
_PINGS = 25  # set by hand
_EMOJI = {"good": "white_check_mark", "warning": "warning", "danger": "rotating_light"}


def render(card: Card, workspace: Workspace, block_id: str | None = None) -> Json:
    """Arguments for a message. Only an alert's first post has a `block_id`, and notifies the card's `pings`."""
    pings = _pings(card.pings[:_PINGS]) if block_id and card.pings else []
    blocks = shrink_to_fit(lambda limit: _blocks(card, limit, workspace) + pings, _fits, _LONGEST_TEXT)
    if block_id:
        blocks[0]["block_id"] = block_id
    # Notifications show this text. It must not ping or format either.
    return {
        "blocks": blocks,
        "text": escape(truncate(card.title or card.text, 150), quote=False) or "ingo",
        "mrkdwn": False,
    }


def render_together(cards: Iterable[Card], workspace: Workspace) -> list[Json]:
    """Render cards into as few messages as will hold them."""
    messages: list[Json] = []
    for message in (render(card, workspace) for card in cards):
        if messages and _fits(joined := [*messages[-1]["blocks"], {"type": "divider"}, *message["blocks"]]):
            messages[-1]["blocks"] = joined
        else:
            messages.append(message)
    return messages


def plain_text(text: str, limit: int) -> Json:
    return {"type": "plain_text", "text": truncate(text, limit) or " ", "emoji": False}


def _fits(blocks: list[Json]) -> bool:
    return len(blocks) <= _BLOCKS and utf16_length(json.dumps(blocks, ensure_ascii=False)) <= _SIZE - 100


def _blocks(card: Card, limit: int, workspace: Workspace) -> list[Json]:
    most = min(25, limit // 5)  # every element has its cost in JSON, however short its text
    title = [_text(truncate(card.title, min(limit, 150)), bold=True)] if card.title else []
    if card.tone in _EMOJI:
        title = [{"type": "emoji", "name": _EMOJI[card.tone]}, _text(" "), *title]
    text = [_text(truncate(card.text, limit))] if card.text else []
    head = _lines([title, text] if card.title else [title + text])
    tail = _lines(
        [
            *(list(_field(field, limit, workspace)) for field in card.fields[:most]),
            [_text(truncate(card.footer, limit), italic=True)] if card.footer else [],
        ]
    )
    sections = [
        {"type": "rich_text_section", "elements": head or [_text(" ")]},
        *({"type": "rich_text_quote", "elements": _quote(quote, limit)} for quote in card.quotes[:most]),
        {"type": "rich_text_section", "elements": tail},
    ]
    blocks: list[Json] = [{"type": "rich_text", "elements": [section for section in sections if section["elements"]]}]
    if card.buttons:
        blocks.append({"type": "actions", "elements": [_button(button) for button in card.buttons[:25]]})
    return blocks


def _pings(refs: Iterable[Ref]) -> list[Json]:
    kinds = {"user": "user", "role": "usergroup"}
    mentions = [{"type": kinds[ref.kind], f"{kinds[ref.kind]}_id": ref.id} for ref in refs]
    elements = [element for mention in mentions for element in (mention, _text(" "))]
    return [{"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": elements}]}]


def _lines(lines: list[list[Json]]) -> list[Json]:
    return [element for line in lines if line for element in (_text("\n"), *line)][1:]


def _text(text: str, **style: bool) -> Json:
    return {"type": "text", "text": text} | ({"style": style} if style else {})


def _quote(quote: Quote, limit: int) -> list[Json]:
    return [_text(text, bold=True, code=True) if marked else _text(text) for text, marked in excerpt(quote, limit)]


def _field(field: Field, limit: int, workspace: Workspace) -> Iterator[Json]:
    yield _text(f"{truncate(field.name, min(limit, 150))}:", bold=True)
    for part in field_parts(field, limit):
        yield from [_text(f" {part}")] if isinstance(part, str) else [_text(" "), _reference(part, workspace)]


def _reference(ref: Ref, workspace: Workspace) -> Json:
    """Slack has no silent mention, so a user is a link to their profile, and a group is plain text."""
    if ref.kind == "channel":
        return {"type": "channel", "channel_id": ref.id}
    if ref.kind == "link":
        return {"type": "link", "url": ref.id, "text": ref.label or ref.id}
    name = truncate(ref.label or workspace.name_of(ref.id) or ref.id, 100)
    if ref.kind == "user" and ref.id.startswith(("U", "W")):
        return {"type": "link", "url": f"{workspace.url}team/{ref.id}", "text": f"@{name}"}
    return _text(name)


def _button(button: Button) -> Json:
    element = {"type": "button", "text": plain_text(button.label, 75), "action_id": BUTTON_PREFIX + button.action}
    return element | ({} if button.style == "plain" else {"style": button.style})
