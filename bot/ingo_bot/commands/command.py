"""How a command is declared, and what its handler is given."""

import secrets
import unicodedata
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from ingo_bot.cards import Button, Card, Reply
from ingo_bot.community import Community
from ingo_bot.errors import Refusal
from ingo_bot.events import Caller
from ingo_bot.learning.material import history
from ingo_bot.signature import Arguments, Option, Signature
from ingo_bot.store.archive import Archive
from ingo_bot.store.records import Records
from ingo_bot.views.parts import shorten
from ingo_bot.wording import LANGUAGES, Wording, catalogue, translations

if TYPE_CHECKING:
    from ingo_bot.bot import Bot

T = TypeVar("T")
Access = Literal["anyone", "moderator", "admin"]
Handler = Callable[..., Awaitable[Reply]]


@dataclass(frozen=True)
class Call:
    """One command or click."""

    bot: "Bot"
    community: Community
    caller: Caller

    @property
    def user(self) -> str:
        return self.caller.member.id

    @property
    def say(self) -> Wording:
        """In the community's chosen language or, until it has one, the caller's own."""
        chosen = self.community.config.language or self.caller.language
        return Wording(chosen) if chosen else self.community.say

    def may(self, access: Access) -> bool:
        member = self.caller.member
        return access == "anyone" or (
            self.community.config.is_moderator(member) and (member.admin or access != "admin")
        )

    def require(self, access: Access) -> None:
        if not self.may(access):
            raise Refusal(f"only_{access}")

    async def read(self, query: Callable[[Records], T]) -> T:
        return await self.community.store.read(self.community.id, query)

    async def write(self, change: Callable[[Records], T]) -> T:
        return await self.community.store.write(self.community.id, change)

    async def history(self, limit: int) -> Archive:
        await self.bot.intake.messages.flush()
        return await self.read(lambda records: history(records, self.community.settings, limit))

    def done(self, key: str, /, *buttons: Button, **values: object) -> Reply:
        return Reply((Card(text=self.say(key, **values), buttons=buttons, tone="good"),))

    def shortcut(self, label: str, command: str, /, **arguments: object) -> Button:
        """A button that runs a command, for whoever clicks it and as far as they may. It lasts until a restart."""
        token = secrets.token_hex(8)
        given = {name: str(value) for name, value in arguments.items() if value is not None}
        self.bot.shortcuts.put((self.community.id, token), (command, given))
        return Button(self.say(label), f"run:{token}")


@dataclass(frozen=True)
class Page:
    number: int
    size: int
    total: int

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def offset(self) -> int:
        return (min(self.number, self.last) - 1) * self.size

    def of(self, items: Sequence[T]) -> Sequence[T]:
        return items[self.offset : self.offset + self.size]

    def footer(self, say: Wording) -> str:
        return say("page", number=min(self.number, self.last), last=self.last, total=self.total)

    def buttons(self, call: Call, command: str, **arguments: object) -> tuple[Button, ...]:
        number = min(self.number, self.last)
        turns = ("button.previous", number - 1), ("button.next", number + 1)
        return tuple(call.shortcut(label, command, **arguments, page=to) for label, to in turns if 1 <= to <= self.last)


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Literal["text", "number", "user", "role", "channel", "file"] = "text"
    required: bool = False
    choices: tuple[str, ...] = ()
    most: int = 4000  # the largest number, or the longest text
    spaced: bool = False  # on a typed line, it may be several words without quotes
    complete: Callable[[Call], Awaitable[Iterable[str]]] | None = None

    def convert(self, given: str | bytes) -> str | bytes | int:
        if isinstance(given, bytes):
            return given
        if self.choices:
            if (choice := self.choice(given)) is None:
                raise Refusal("bad_choice", option=self.name, value=shorten(given), choices=", ".join(self.choices))
            return choice
        if self.kind == "number":
            digits = plain(given).removeprefix("#")
            if not (digits.isdecimal() and len(digits) < 19 and 1 <= int(digits) <= self.most):
                raise Refusal("bad_number", option=self.name, most=self.most)
            return int(digits)
        if len(given) > self.most:
            raise Refusal("too_long", option=self.name, most=self.most)
        return given.strip()

    def choice(self, given: str) -> str | None:
        """The choice that a word stands for: its own name, or what the cards call it in either language."""
        for choice in self.choices:
            names = (Wording(language).name(self.name, choice) for language in LANGUAGES)
            if plain(given) in (choice, *map(plain, names)):
                return choice
        return None


PAGE = Parameter("page", "number", most=10**6)


@dataclass(frozen=True)
class Command:
    name: str
    handler: Handler
    parameters: tuple[Parameter, ...] = ()
    access: Access = "moderator"

    @cached_property
    def signature(self) -> Signature:
        key = self.name.replace(" ", "_")
        options = []
        for p in self.parameters:
            own = f"option.{key}_{p.name}"
            help = translations(own if own in catalogue("en") else f"option.{p.name}")
            options.append(Option(p.name, help, p.kind, p.required, p.choices, p.complete is not None))
        return Signature(self.name, translations(f"help.{key}"), tuple(options))

    @property
    def usage(self) -> str:
        names = ("|".join(p.choices) if 1 < len(p.choices) <= 4 else p.name for p in self.parameters)
        words = (name if p.required else f"[{name}]" for name, p in zip(names, self.parameters, strict=True))
        return " ".join(["/ingo", self.name, *words])

    async def run(self, call: Call, arguments: Arguments) -> Reply:
        call.require(self.access)
        return await self.handler(call, **self._bind(arguments))

    def _bind(self, arguments: Mapping[str, str | bytes]) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for parameter in self.parameters:
            given = arguments.get(parameter.name, "")
            if isinstance(given, bytes) or given.strip():
                values[parameter.name] = parameter.convert(given)
            elif parameter.required:
                raise Refusal("missing", option=parameter.name, usage=self.usage)
            if parameter.kind == "file" and (name := f"{parameter.name}_name") in arguments:
                values[name] = arguments[name]
        return values


def command(name: str, *parameters: Parameter, access: Access = "moderator") -> Callable[[Handler], Command]:
    """Declare `/ingo NAME`. Its help is in the wording catalogue, under `help` and `option`."""
    return lambda handler: Command(name, handler, parameters, access)


def plain(word: str) -> str:
    """Without the differences of width and case that come from typing with a Japanese keyboard."""
    return unicodedata.normalize("NFKC", word).strip().lower()
