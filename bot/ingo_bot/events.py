"""What a platform tells the bot. A community is `discord:<server id>`, `slack:<team id>` and so on."""

from dataclasses import dataclass
from datetime import datetime

from ingo_lexicon.catalogue import Locale

Language = Locale


@dataclass(frozen=True, slots=True)
class Member:
    id: str
    name: str = ""  # the display name; empty when unknown
    roles: frozenset[str] = frozenset()
    admin: bool = False  # has Manage Server, or is a workspace admin
    automated: bool = False  # a webhook or another bot: there is nobody to warn or time out
    outsider: bool = False  # of another organisation, in a shared channel: never a moderator, never collected
    permissions: frozenset[str] = frozenset()  # of "kick" and "ban", those that the platform lets them do
    created: datetime | None = None  # when the account was made, where the platform says
    joined: datetime | None = None  # when it joined the community, where the platform says


@dataclass(frozen=True, slots=True)
class Post:
    """A new or edited message. Never a direct message, and never the bot's own."""

    community: str
    channel: str
    id: str
    author: Member
    text: str  # what the author typed, with the platform's own escapes undone
    time: datetime  # when it was first posted, by the service's clock
    extras: tuple[str, ...] = ()  # all else that members see: titles, forwards, polls, embeds, file names
    parents: tuple[str, ...] = ()  # the channel (and category) whose settings it inherits, nearest first
    link: str = ""
    edited: bool = False
    attachments: tuple[str, ...] = ()  # a key for each file, equal for copies of it: its size and type, say
    mentions: int = 0  # how many distinct users and roles it pings
    deletable: bool = True  # False where the bot is known to be unable to delete it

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
