"""The steps of `ingo demo`. Every verdict and figure that it shows comes from the bot."""

import time
import tomllib
from dataclasses import replace
from datetime import timedelta
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.panel import Panel
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from ingo_bot.bot import Bot
from ingo_bot.cards import Card
from ingo_bot.events import Language
from ingo_bot.settings import Settings
from ingo_cli.common import err, out
from ingo_lexicon.errors import IngoError
from ingo_plugins.terminal.platform import ALERTS, TerminalPlatform
from ingo_plugins.terminal.rendering import render
from ingo_plugins.terminal.session import terminal_bot

_SAMPLES = files("ingo_cli") / "samples"
_BEAT = 1.5  # seconds between the steps, to read by
_SPAN = timedelta(days=14)


def sample_chat(language: Language) -> list[list[str]]:
    """Each message's channel, user and text."""
    lines = (_SAMPLES / f"{language}.tsv").read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def script(language: Language) -> dict[str, Any]:
    return dict(tomllib.loads((_SAMPLES / "tour.toml").read_text(encoding="utf-8"))[language])


class Tour:
    def __init__(self, language: Language, console: Console = out, *, encoder: bool | Path = False) -> None:
        # The default settings, whatever the environment says.
        self._settings = Settings.model_construct(language=language, encoder=encoder)
        self._language, self._script, self._console = language, script(language), console
        self._platform = TerminalPlatform()
        self._moderator = self._platform.caller("mod", ALERTS)
        self._steps = enumerate(self._script["steps"], 1)

    async def give(self) -> None:
        words = self._script
        self._print(Panel(Group(Text(words["title"], "bold"), Text(words["about"], "dim")), border_style="magenta"), 0)
        with TemporaryDirectory() as folder:
            async with terminal_bot(self._settings, Path(folder), self._platform) as bot:
                await bot.command(self._moderator, "collect", {"state": "on"})
                self._step()
                await self._post(bot, "known")
                await self._post(bot, "known_literal")
                self._step()
                await self._feed(bot)
                await self._post(bot, "unlisted", passed=words["slipped"].format(word=words["word"]))
                self._step()
                suggestion = await self._retrain(bot)
                self._step()
                await self._approve(bot, suggestion)
                self._step()
                await self._post(bot, "coded")
                await self._post(bot, "literal")
        commands = Table.grid(padding=(0, 3))
        for command, purpose in words["commands"]:
            commands.add_row(Text(command, "bold cyan"), Text(purpose))
        self._heading(Text(words["next"], "bold"))
        self._print(Group(commands, Text(), Text(words["rule"], "dim")))

    async def _post(self, bot: Bot, message: str, passed: str = "") -> None:
        channel, user, text = self._script[message]
        before = set(self._platform.cards)
        await bot.receive(self._platform.write(user, channel, text))
        await bot.idle()
        cards = self._cards_since(before)
        self._print(Text.assemble((f"#{channel} ", "dim"), (f"{user}: ", "bold"), text))
        if cards:
            self._print(Text(f"⚑ {self._script['flagged']}", "bold red"), 4)
        else:
            self._print(Text(f"… {passed}", "yellow") if passed else Text(f"✓ {self._script['passed']}", "green"), 4)
        for card in cards:
            self._print(render(card, note=f"#{ALERTS}"), 4)

    async def _feed(self, bot: Bot) -> None:
        chat, cases = sample_chat(self._language), bot.counts["cases"]
        for number, (channel, user, text) in enumerate(chat):
            post = self._platform.write(user, channel, text)
            await bot.receive(replace(post, time=post.time - _SPAN * (1 - number / len(chat))))
        await bot.idle()
        people, cases = len({user for _, user, _ in chat}), bot.counts["cases"] - cases
        self._print(Text(self._script["fed"].format(messages=len(chat), people=people, cases=cases)))

    async def _retrain(self, bot: Bot) -> Card:
        before, start = set(self._platform.cards), time.monotonic()
        self._print(Text.assemble((f"#{ALERTS} ", "dim"), ("mod: ", "bold"), ("/ingo retrain", "cyan")))
        with err.status(self._script["training"]):
            await bot.command(self._moderator, "retrain", {})
            await bot.idle()
        cards = self._cards_since(before)
        suggestions = [card for card in cards if card.buttons]
        figures = {"messages": bot.counts["collected"], "suggestions": len(suggestions)}
        wanted = next((card for card in suggestions if card.title.endswith(self._script["word"])), None)
        if not wanted:
            for card in cards:
                self._print(render(card), 4)
            raise IngoError(f"Retraining did not suggest {self._script['word']}, so the demo cannot go on.")
        self._print(Text(self._script["trained"].format(seconds=time.monotonic() - start, **figures)), 4)
        self._print(render(wanted, note=f"#{ALERTS}"), 4)
        for other in suggestions:
            if other is not wanted:
                self._print(Text(f"+ {other.title}", "dim"), 4)
        return wanted

    async def _approve(self, bot: Bot, suggestion: Card) -> None:
        button = suggestion.buttons[0]
        self._print(Text.assemble(("mod ", "bold"), self._script["pressed"].format(button=button.label)))
        for card in (await bot.click(self._moderator, button.action)).cards:
            self._print(render(card), 4)

    def _cards_since(self, before: set[str]) -> list[Card]:
        return [card for id, card in self._platform.cards.items() if id not in before]

    def _step(self) -> None:
        number, title = next(self._steps)
        if self._console.is_terminal:
            time.sleep(_BEAT)
        self._heading(Text.assemble((f" {number} ", "bold white on magenta"), (f" {title}", "bold")))

    def _heading(self, title: Text) -> None:
        self._console.line()
        self._print(Rule(title, align="left", style="magenta"), 0)

    def _print(self, content: RenderableType, indent: int = 2) -> None:
        self._console.print(Padding(content, (0, 0, 0, indent)), width=min(self._console.width, 100))
