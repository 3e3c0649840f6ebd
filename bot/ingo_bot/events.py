"""What a platform tells the bot. A community is `discord:<server id>`, `slack:<team id>` and so on."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Language = Literal["en", "ja"]


@dataclass(frozen=True, slots=True)
class Member:
    id: str
    name: str = ""  # the display name; empty when unknown
    roles: frozenset[str] = frozenset()
    admin: bool = False  # has Manage Server, or is a workspace admin
    automated: bool = False  # a webhook or another bot: there is nobody to warn or time out
    outsider: bool = False  # of another organisation, in a shared channel: never a moderator, never collected


@dataclass(frozen=True, slots=True)
class Post:
    """A new or edited message. Never a direct message, and never the bot's own."""

    community: str
    channel: str
    id: str
    author: Member
    text: str  # what the author typed, with the platform's own escapes undone
    time: datetime
    extras: tuple[str, ...] = ()  # all else that members see: titles, forwards, polls, embeds, file names
    parents: tuple[str, ...] = ()  # the channel (and category) whose settings it inherits, nearest first
    link: str = ""
    edited: bool = False

    @property
    def channels(self) -> tuple[str, ...]:
        return (self.channel, *self.parents)


@dataclass(frozen=True, slots=True)
class Caller:
    """Who ran a command or clicked a button, and where."""

    community: str
    channel: str
    member: Member
    language: Language | None = None  # of their client, where the platform says
