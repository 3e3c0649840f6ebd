"""How a command and a button are declared."""

import secrets
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from ingo_bot.cards import Button, Card, Reply
from ingo_bot.commands.call import Access, Call
from ingo_bot.commands.parameter import Parameter
from ingo_bot.domain.page import Page
from ingo_bot.errors import Refusal
from ingo_bot.signature import Arguments, Option, Signature
from ingo_bot.wording import phrase, translations

Handler = Callable[..., Awaitable[Reply]]

MAIN, SECOND = "ingo", "ingo-mod"  # the slash commands; Discord allows 25 names under each, and the first has them all


@dataclass(frozen=True)
class Command:
    name: str
    handler: Handler
    parameters: tuple[Parameter, ...] = ()
    access: Access = "moderator"
    root: str = MAIN

    @cached_property
    def signature(self) -> Signature:
        key, options = self.name.replace(" ", "_"), []
        for p in self.parameters:
            own = f"option.{key}_{p.name}"
            help = translations(own if own in phrase.sentences("en") else f"option.{p.name}")
            options.append(Option(p.name, help, p.kind, p.required, p.choices, p.complete is not None))
        menu = translations(f"menu.{key}") if f"menu.{key}" in phrase.sentences("en") else None
        return Signature(self.name, translations(f"help.{key}"), tuple(options), self.root, menu)

    @property
    def usage(self) -> str:
        names = ("|".join(p.choices) if 1 < len(p.choices) <= 4 else p.name for p in self.parameters)
        words = (name if p.required else f"[{name}]" for name, p in zip(names, self.parameters, strict=True))
        return " ".join([f"/{self.root}", self.name, *words])

    async def run(self, call: Call, arguments: Arguments) -> Reply:
        """Authorise the caller, convert the arguments, and call the handler."""
        call.require(self.access)
        values: dict[str, Any] = {}
        for parameter in self.parameters:
            given = arguments.get(parameter.name, "")
            if isinstance(given, bytes) or given.strip():
                values[parameter.name] = parameter.convert(given)
            elif parameter.required:
                raise Refusal("missing", option=parameter.name, usage=self.usage)
            if parameter.kind == "file" and (name := f"{parameter.name}_name") in arguments:
                values[name] = arguments[name]
        return await self.handler(call, **values)

    def shortcut(self, call: Call, label: str, /, **values: object) -> Button:
        """A button that calls the handler with these values, for whoever may. It lasts until a restart."""
        token = secrets.token_hex(8)
        call.services.shortcuts.put((call.community.id, token), partial(self._repeat, values))
        return Button(label, f"run:{token}")

    def paged(self, call: Call, card: Card, page: Page[Any], /, **values: object) -> Card:
        """The card of a page, with buttons that run this command for the pages beside it."""
        turns = ("button.previous", page.number - 1), ("button.next", page.number + 1)
        buttons = (self.shortcut(call, call.say(key), **values, page=to) for key, to in turns if 1 <= to <= page.last)
        return replace(card, buttons=(*card.buttons, *buttons))

    async def _repeat(self, values: dict[str, object], call: Call) -> Reply:
        call.require(self.access)
        return await self.handler(call, **values)


@dataclass(frozen=True)
class Click:
    """The handler of the buttons whose action is `kind:part:part...`, with a converter for each part."""

    kind: str
    handler: Handler
    converters: tuple[Callable[[str], Any], ...]
    access: Access

    async def run(self, call: Call, parts: Sequence[str]) -> Reply:
        """An action comes from the client, so nothing in it is trusted."""
        call.require(self.access)
        try:
            values = [convert(part) for convert, part in zip(self.converters, parts, strict=True)]
        except ValueError:
            raise Refusal("old_button") from None
        return await self.handler(call, *values)


def command(
    name: str, *parameters: Parameter, access: Access = "moderator", root: str = MAIN
) -> Callable[[Handler], Command]:
    """Declare `/ROOT NAME`. Its help is in the wording, under `help` and `option`, and any label under `menu`."""
    return lambda handler: Command(name, handler, parameters, access, root)


def click(kind: str, *converters: Callable[[str], Any], access: Access = "moderator") -> Callable[[Handler], Click]:
    """Declare a kind of button that works after a restart."""
    return lambda handler: Click(kind, handler, converters, access)
