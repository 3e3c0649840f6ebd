"""Render a card as an embed with buttons."""

import re
from typing import Any

import discord

from ingo_bot.cards import Card, Field, Quote, Ref
from ingo_plugins.common.truncation import excerpt, field_parts, shrink_to_fit, truncate, utf16_length

BUTTON_PREFIX = "ingo:"
_BLANK = "\u200b"  # Discord refuses an empty field or embed
_SENDER = 100
_PINGS = 75  # as many mentions as fit into the 2,000 characters of a message
_COLOURS = {"plain": 0x5865F2, "good": 0x2EB67D, "warning": 0xF0B232, "danger": 0xDA373C}
_STYLES = {
    "plain": discord.ButtonStyle.secondary,
    "primary": discord.ButtonStyle.primary,
    "danger": discord.ButtonStyle.danger,
}
_MENTIONS = {"user": "<@{}>", "role": "<@&{}>", "channel": "<#{}>"}
# Inline markup; what makes a link, an invite or an emoji; and what starts a heading, a list or a quote.
_MARKUP = re.compile(r"[\\*_~`|<\[\]@]|:(?=\S)|(?<=\w)/|^ *(?:[#>+-]|\d+\.)", re.MULTILINE)


def escape(text: str) -> str:
    return _MARKUP.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", text)


def render(card: Card, server: int | None = None, sender: str = "") -> dict[str, Any]:
    """Arguments for `send` and `edit`. A direct message has no server, so it names one, as do its buttons."""
    view = discord.ui.View(timeout=None)
    prefix = f"{BUTTON_PREFIX}{server or ''}:"
    for button in card.buttons[:25]:
        label, style = truncate(button.label, 80), _STYLES[button.style]
        view.add_item(discord.ui.Button(label=label, style=style, custom_id=prefix + button.action))
    view.stop()  # clicks are routed by their id, so discord.py need not keep the view
    embed = shrink_to_fit(lambda limit: _embed(card, limit), _fits)
    if sender:
        embed.set_author(name=truncate(sender, _SENDER))
    return {"embed": embed, "view": view, "allowed_mentions": discord.AllowedMentions.none()}


def render_pings(card: Card, server: int) -> dict[str, Any]:
    """More arguments for `send`, which notify the card's `pings` and nobody else."""
    pings = [ref for ref in card.pings if ref.id.isdecimal() and int(ref.id) != server][:_PINGS]  # never @everyone
    users, roles = ([discord.Object(ref.id) for ref in pings if ref.kind == kind] for kind in ("user", "role"))
    return {
        "content": " ".join(_MENTIONS[ref.kind].format(ref.id) for ref in pings) or None,
        "allowed_mentions": discord.AllowedMentions(everyone=False, users=users, roles=roles, replied_user=False),
    }


def _embed(card: Card, limit: int) -> discord.Embed:
    lines = [escape(truncate(card.text, limit)), *(_quote(quote, limit) for quote in card.quotes[:25] if quote.text)]
    description = "\n\n".join(filter(None, lines)) or (None if card.title else _BLANK)
    embed = discord.Embed(title=_heading(card.title, limit), description=description, colour=_COLOURS[card.tone])
    for field in card.fields[:25]:
        value = _value(field, limit)
        embed.add_field(name=_heading(field.name, limit) or _BLANK, value=value, inline=_is_short(field))
    return embed.set_footer(text=truncate(card.footer, min(limit, 2048)) or None)  # a footer has no markup


def _fits(embed: discord.Embed) -> bool:
    strings = [embed.title, embed.description, embed.footer.text, *(f"{f.name}{f.value}" for f in embed.fields)]
    return (
        utf16_length(embed.description or "") <= 4096 and utf16_length("".join(filter(None, strings))) <= 6000 - _SENDER
    )


def _heading(text: str, limit: int) -> str | None:
    return (
        shrink_to_fit(
            lambda less: escape(truncate(text, less)), lambda shown: utf16_length(shown) <= 256, min(limit, 256)
        )
        or None
    )


def _quote(quote: Quote, limit: int) -> str:
    return "> " + "".join(
        f"**__{escape(text)}__**" if marked else escape(text) for text, marked in excerpt(quote, limit)
    )


def _value(field: Field, limit: int) -> str:
    value = shrink_to_fit(
        lambda less: " ".join(map(_part, field_parts(field, less))), lambda shown: utf16_length(shown) <= 1024, limit
    )
    return value.strip() or _BLANK


def _is_short(field: Field) -> bool:
    return sum(len(part) if isinstance(part, str) else 12 for part in field_parts(field, 100)) <= 32


def _part(part: str | Ref) -> str:
    if isinstance(part, str):
        return escape(part)
    if part.kind == "link":
        return f"[{escape(part.label)}]({part.id})" if part.label else part.id
    if not part.id.isdecimal():
        return escape(part.label or part.id)
    # A client shows a bare id for a user that it has not met, so the name goes too.
    name = f" ({escape(part.label)})" if part.kind == "user" and part.label else ""
    return _MENTIONS[part.kind].format(part.id) + name
