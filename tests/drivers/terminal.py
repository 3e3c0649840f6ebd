import io
from dataclasses import replace

from rich.console import Console

from drivers.driver import Driver
from fakes.loopback import Shown
from ingo_bot.cards import Reply
from ingo_plugins.terminal import platform as terminal
from ingo_plugins.terminal.rendering import render


class Terminal(Driver):
    name = "terminal"
    user = channel = staticmethod(str)

    def __init__(self, folder):
        super().__init__(folder)
        self._screen = terminal.TerminalPlatform(clock=self.now)  # like a chat service, it outlives the bot

    def new_platform(self):
        return self._screen

    def is_connected(self):
        return True

    async def send(self, user, text, channel):
        await self.bot.receive(post := self.platform.write(user, channel, text))
        return post.id

    async def send_command(self, name, by, where, arguments):
        line = " ".join([name, *(f'{key}:"{value}"' for key, value in arguments.items())])
        return await self.bot.command_line(self.platform.caller(by, where), line, terminal.resolve)

    async def send_click(self, button, by, channel):
        return await self.bot.click(self.platform.caller(by, channel), button)

    def read(self, reply):
        console = Console(file=io.StringIO(), width=400)
        console.print(*map(render, reply.cards))
        text = console.file.getvalue().replace("【", "⟦").replace("】", "⟧")
        return Shown(text, {button.label: button.action for card in reply.cards for button in card.buttons})

    @property
    def alerts(self):
        return [replace(self.read(Reply((card,))), id=id) for id, card in self.platform.cards.items()]
