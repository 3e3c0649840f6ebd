"""What the bot says. A platform renders a card within its own limits, and adds no markup to any string in it."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Ref:
    """Something the platform shows natively, without pinging anyone."""

    kind: Literal["user", "role", "channel", "link"]
    id: str  # the URL of a link
    label: str = ""


@dataclass(frozen=True, slots=True)
class Quote:
    """A member's text, with half-open spans to mark. It never pings, links or formats."""

    text: str
    marks: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    value: str | tuple[str | Ref, ...]  # parts are joined with spaces


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    action: str  # at most 90 ASCII characters; comes back in Bot.click, also after a restart
    style: Literal["plain", "primary", "danger"] = "plain"


@dataclass(frozen=True, slots=True)
class Card:
    title: str = ""
    text: str = ""
    quotes: tuple[Quote, ...] = ()
    fields: tuple[Field, ...] = ()
    buttons: tuple[Button, ...] = ()
    footer: str = ""
    tone: Literal["plain", "good", "warning", "danger"] = "plain"
    pings: tuple[Ref, ...] = ()  # the users and roles to notify when it is posted; nothing else on a card pings


@dataclass(frozen=True, slots=True)
class File:
    name: str
    content: bytes


@dataclass(frozen=True, slots=True)
class Reply:
    """The answer to a command or a click, seen by the caller alone. It may be empty."""

    cards: tuple[Card, ...] = ()
    file: File | None = None
