"""`ingo chat`: lines from the keyboard in, cards out."""

import signal
import sys
import unicodedata
from contextlib import suppress
from pathlib import Path

from rich.console import Console

from ingo_bot.bot import Bot
from ingo_bot.cards import Card, Field, File, Reply
from ingo_bot.settings import Settings
from ingo_plugins.fitting import clip
from ingo_plugins.terminal.platform import COMMUNITY, TerminalPlatform, resolve
from ingo_plugins.terminal.rendering import render
from ingo_plugins.terminal.session import terminal_bot

_KEYS = {
    "TEXT": ("Post a message. Try: selling weed, dm me", "メッセージを投稿します。例: 野菜 手押し 都内"),
    "/as NAME": ("Be someone else. mod and mod2 are moderators.", "別の人になります。mod と mod2 はモデレーターです。"),
    "/in CHANNEL": ("Go to another channel.", "別のチャンネルに移ります。"),
    "/ingo help": ("List the bot's commands that you may use.", "使えるコマンドを表示します。"),
    "/1, /2 …": ("Press the button with that number.", "その番号のボタンを押します。"),
    "/edit TEXT, /delete": ("Change or delete your last message.", "自分の最後のメッセージを編集、削除します。"),
    "/report": ("Report this channel's last message.", "このチャンネルの最後のメッセージを報告します。"),
    "/quit": ("Leave.", "終了します。"),
}
_NO_MESSAGE = ("There is no such message yet.", "該当するメッセージがまだありません。")
_NO_BUTTON = ("No button has that number.", "その番号のボタンはありません。")


async def converse(settings: Settings, folder: Path, console: Console) -> None:
    chat = Chat(console, japanese=settings.language == "ja")
    async with terminal_bot(settings, folder, chat.platform) as bot:
        chat.show("", chat.help)
        while True:
            await bot.idle()  # cards come before the next prompt
            line = _read(chat.prompt)
            if line is None or line.strip() in ("/quit", "/exit"):
                return
            if not sys.stdin.isatty():
                console.print(clip(line, len(line) * 2 + 1), markup=False)
            await chat.take(bot, line.strip())


class Chat:
    def __init__(self, console: Console, *, japanese: bool) -> None:
        self.platform = TerminalPlatform(self.show)
        self.help = Card("ingo chat", fields=tuple(Field(keys, about[japanese]) for keys, about in _KEYS.items()))
        self._console, self._japanese = console, japanese
        self._user, self._channel = "ann", "general"
        self._actions: list[str] = []

    @property
    def prompt(self) -> str:
        return clip(f"{self._user} #{self._channel}", 60) + "> "

    def show(self, where: str, card: Card) -> None:
        first = len(self._actions) + 1
        self._actions += [button.action for button in card.buttons]
        self._console.print(render(card, range(first, len(self._actions) + 1), clip(where, 60)))

    async def take(self, bot: Bot, line: str) -> None:
        first, rest = [*line.split(maxsplit=1), "", ""][:2]
        word = unicodedata.normalize("NFKC", first).lower()
        caller = self.platform.caller(self._user, self._channel)
        here = [post for post in self.platform.posts.values() if post.channel == self._channel]
        own = [post for post in here if post.author.id == self._user]
        match word:
            case "/ingo":
                self._answer(await bot.command_line(caller, rest, resolve))
            case "/as" if name := rest.lstrip("@"):
                self._user = name
            case "/in" if name := rest.lstrip("#"):
                self._channel = name
            case "/edit" if own and rest:
                await bot.receive(self.platform.rewrite(own[-1].id, rest))
            case "/delete" if own:
                await bot.deleted(COMMUNITY, self._channel, [self.platform.posts.pop(own[-1].id).id])
            case "/report" if here:
                self._answer(await bot.report(caller, here[-1]))
            case "/delete" | "/report":
                self._complain(_NO_MESSAGE)
            case "/edit" if rest:
                self._complain(_NO_MESSAGE)
            case _ if word.startswith("/") and word[1:].isdecimal():
                if len(word) < 10 and 0 < int(word[1:]) <= len(self._actions):
                    self._answer(await bot.click(caller, self._actions[int(word[1:]) - 1]))
                else:
                    self._complain(_NO_BUTTON)
            case _ if word.startswith("/"):
                self.show("", self.help)
            case _ if line:
                await bot.receive(self.platform.write(self._user, self._channel, line))

    def _answer(self, reply: Reply) -> None:
        for card in reply.cards:
            self.show(self.platform.say("terminal.to", user=self._user), card)
        if reply.file:
            self._console.print(_saved(reply.file), markup=False)

    def _complain(self, complaint: tuple[str, str]) -> None:
        self._console.print(complaint[self._japanese], style="red")


def _saved(file: File) -> str:
    """Into the current folder, over nothing."""
    path, number = Path(file.name), 1
    while path.exists():
        path = Path(file.name).with_stem(f"{Path(file.name).stem}-{(number := number + 1)}")
    try:
        path.write_bytes(file.content)
    except OSError as error:
        return f"{path}: {error.strerror}"
    return f"→ {path.resolve()}"


def _read(prompt: str) -> str | None:
    """A line, or None to leave. It blocks the bot, which is idle, so that no card lands in a half-typed line."""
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
