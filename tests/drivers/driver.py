"""One way to hold a conversation, whichever platform carries it. Every step returns once the bot is quiet."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress
from datetime import UTC, datetime, timedelta

from fakes.loopback import until
from ingo_bot.bot import Bot
from ingo_bot.commands import COMMANDS
from ingo_bot.settings import Settings

_HANDLERS = ("discord.py: on_", "CommandTree-invoker", "ingo: slack")


class Driver:
    """People and channels go by name and appear when first named. `mod` and `mod2` are admins; `mods` is private.

    `new`, `new2` and so on have just joined.
    """

    fake = None
    beside = ()  # other platforms for the same bot
    errors_expected = False

    def __init__(self, folder):
        self.folder, self.ahead, self.executor = folder, timedelta(), lambda **_: ThreadPoolExecutor()
        self.settings = {"discord_training_permission": True}
        self._stack = AsyncExitStack()

    async def start(self):
        self.platform = self.new_platform()
        settings = Settings(data_dir=self.folder, **self.settings)
        bot = Bot(settings, [self.platform, *self.beside], clock=self.now, executor=self.executor)
        self.bot = await self._stack.enter_async_context(bot)
        self.running = asyncio.create_task(self.bot.run())
        self._stack.push_async_callback(self._cancel)
        await until(lambda: self.running.done() or self.is_connected())
        if self.running.done():
            self.running.result()
        await self.settle()

    async def stop(self):
        await self._stack.aclose()

    async def restart(self):
        await self.stop()
        await self.start()

    def now(self):
        return datetime.now(UTC) + self.ahead

    async def settle(self):
        await self.handled()
        await self.bot.idle()

    async def expire(self):
        """Run the expiry as it would once a message had borne the clock out."""
        self.bot.services.privacy.clock.confirm(self.now().timestamp())
        await self.bot.services.privacy.expire()
        await self.bot.idle()

    async def handled(self):
        await self.delivered()
        await until(lambda: not any(task.get_name().startswith(_HANDLERS) for task in asyncio.all_tasks()))

    async def delivered(self): ...

    async def say(self, user, text, channel="general", **extra):
        id = await self.send(user, text, channel, **extra)
        await self.settle()
        return id

    async def command(self, name, by="mod", where="mods", **arguments):
        return await self._answer(self.send_command(name, by, where, arguments))

    async def click(self, shown, label, by="mod"):
        return await self.press(shown.buttons[label], by, shown.channel)

    async def press(self, button, by="mod", channel=""):
        return await self._answer(self.send_click(button, by, channel or self.channel("mods")))

    async def report(self, id, by="ben"):
        return await self._answer(self.send_report(id, by))

    async def menu(self, label, message, by="mod"):
        """Choose from the menu of a message's author."""
        return await self._answer(self.send_menu(label, message, by))

    @property
    def alerts(self):
        return self.fake.posted(self.channel("mods"))

    @property
    def alert(self):
        [only] = self.alerts
        return only

    @property
    def pings(self):
        """Everyone whom a new message has notified."""
        return self.fake.pinged

    def stored(self):
        return b"".join(path.read_bytes() for path in self.folder.rglob("*") if path.is_file())

    async def count(self, table):
        return await self.bot.store.read_all(lambda db: db.table(table).count)

    async def _answer(self, sending):
        answers = await sending
        await self.settle()
        return self.read(answers)

    async def _cancel(self):
        if self.running.cancel():
            with suppress(asyncio.CancelledError):
                await self.running

    def _signature(self, name):
        return COMMANDS[name].signature

    def _kinds(self, name):
        return {option.name: option.kind for option in self._signature(name).options}
