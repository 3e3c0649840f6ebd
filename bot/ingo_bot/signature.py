"""The name, help and options of a command, from which each platform builds its own."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ingo_bot.events import Language

# Numbers arrive as digits, users, roles and channels as their ids, and a file as its bytes.
Arguments = Mapping[str, str | bytes]


@dataclass(frozen=True, slots=True)
class Option:
    name: str
    help: Mapping[Language, str]
    kind: Literal["text", "number", "user", "role", "channel", "file"] = "text"
    required: bool = False
    choices: tuple[str, ...] = ()
    completes: bool = False  # Bot.complete offers values as the caller types


@dataclass(frozen=True, slots=True)
class Signature:
    name: str  # one word, or a group and a word: "status", "automod sync"
    help: Mapping[Language, str]
    options: tuple[Option, ...] = ()
    root: str = "ingo"  # the slash command that it stands under; a name is unique across all of them
    menu: Mapping[Language, str] | None = None  # its label in a member's menu, where it is run with them as `user`
