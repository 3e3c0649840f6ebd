"""`ingo chat`: lines from the keyboard in, cards out."""

import signal
import sys
import unicodedata
from contextlib import suppress
from itertools import count
from pathlib import Path

from rich.console import Console

from ingo_bot.bot import Bot
from ingo_bot.cards import Card, Field, File, Reply
from ingo_bot.events import Language
from ingo_bot.settings import Settings
from ingo_plugins.common.truncation import truncate
from ingo_plugins.terminal import say
from ingo_plugins.terminal.platform import COMMUNITY, TerminalPlatform, resolve
from ingo_plugins.terminal.rendering import render
from ingo_plugins.terminal.session import terminal_bot

_RAIDERS = 12


async def converse(settings: Settings, folder: Path, console: Console) -> None:
    chat = Chat(console, settings.language)
    async with terminal_bot(settings, folder, chat.platform) as bot:
        chat.show("", chat.help)
        while True:
            await bot.idle()  # cards come before the next prompt
            line = _read(chat.prompt)
            if line is None or line.strip() in ("/quit", "/exit"):
                return
            if not sys.stdin.isatty():
                console.print(truncate(line, len(line) * 2 + 1), markup=False)
            await chat.take(bot, line.strip())


class Chat:
    def __init__(self, console: Console, language: Language) -> None:
        self.platform = TerminalPlatform(self.show)
        keys = {key: text for key, text in say.sentences(language).items() if key.startswith("help.")}
        self.help = Card("ingo chat", fields=tuple(Field(key.removeprefix("help."), keys[key]) for key in keys))
        self._console, self._language = console, language
        self._user, self._channel = "ann", "general"
        self._actions: list[str] = []
        self._newcomers = count(1)

    @property
    def prompt(self) -> str:
        return truncate(f"{self._user} #{self._channel}", 60) + "> "

    def show(self, where: str, card: Card) -> None:
        first = len(self._actions) + 1
        self._actions += [button.action for button in card.buttons]
        self._console.print(render(card, range(first, len(self._actions) + 1), truncate(where, 60)))

    async def take(self, bot: Bot, line: str) -> None:
        first, rest = [*line.split(maxsplit=1), "", ""][:2]
        word = unicodedata.normalize("NFKC", first).lower()
        caller = self.platform.caller(self._user, self._channel)
        here = [post for post in self.platform.posts.values() if post.channel == self._channel]
        own = [post for post in here if post.author.id == self._user]
        match word:
            case _ if word in {f"/{signature.root}" for signature in bot.signatures}:
                self._answer(await bot.command_line(caller, rest, resolve))
            case "/as" if name := rest.lstrip("@"):
                self._user = name
            case "/in" if name := rest.lstrip("#"):
                self._channel = name
            case "/attach" if rest:
                await self._post(bot, self._user, "", (rest,))
            case "/raid" if rest:
                for _ in range(_RAIDERS):
                    await self._post(bot, f"new{next(self._newcomers)}", rest)
            case "/edit" if own and rest:
                await bot.receive(self.platform.rewrite(own[-1].id, rest))
            case "/delete" if own:
                await bot.deleted(COMMUNITY, self._channel, [self.platform.posts.pop(own[-1].id).id])
            case "/report" if here:
                self._answer(await bot.report(caller, here[-1]))
            case "/delete" | "/report":
                self._complain("no_message")
            case "/edit" if rest:
                self._complain("no_message")
            case _ if word.startswith("/") and word[1:].isdecimal():
                if len(word) < 10 and 0 < int(word[1:]) <= len(self._actions):
                    self._answer(await bot.click(caller, self._actions[int(word[1:]) - 1]))
                else:
                    self._complain("no_button")
            case _ if word.startswith("/"):
                self.show("", self.help)
            case _ if line:
                await self._post(bot, self._user, line)

    async def _post(self, bot: Bot, user: str, text: str, files: tuple[str, ...] = ()) -> None:
        if user in self.platform.banned:
            self._complain("no_posting")
        else:
            await bot.receive(self.platform.write(user, self._channel, text, files))

    def _answer(self, reply: Reply) -> None:
        for card in reply.cards:
            self.show(self.platform.text("to", user=self._user), card)
        if reply.file:
            self._console.print(_save(reply.file), markup=False)

    def _complain(self, key: str) -> None:
        self._console.print(say(key).translate(self._language), style="red")


def _save(file: File) -> str:
    """Write a file to the current folder under a name that is free, and return a line that says where."""
    path, number = Path(file.name), 1
    while path.exists():
        path = Path(file.name).with_stem(f"{Path(file.name).stem}-{(number := number + 1)}")
    try:
        path.write_bytes(file.content)
    except OSError as error:
        return f"{path}: {error.strerror}"
    return f"→ {path.resolve()}"


def _read(prompt: str) -> str | None:
    """Read a line, or None to quit. It blocks the bot, which is idle, so that no card lands in a half-typed line."""
    with suppress(ImportError):
        import readline  # noqa: F401  gives `input` editing and history

    interrupt = signal.signal(signal.SIGINT, signal.default_int_handler)  # asyncio's would not end the read
    try:
        return input(prompt)
    except (EOFError, KeyboardInterrupt):
        print()
        return None
    finally:
        signal.signal(signal.SIGINT, interrupt)
