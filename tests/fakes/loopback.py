"""What both fakes share."""

import asyncio
from dataclasses import dataclass, field
from time import monotonic

from aiohttp import web


@dataclass
class Shown:
    """A message of the bot's as a person sees it. Marked text is in ⟦brackets⟧."""

    text: str = ""
    buttons: dict[str, str] = field(default_factory=dict)  # label -> the platform's id
    id: str = ""
    channel: str = ""
    file: bytes | None = None
    pings: tuple[str, ...] = ()  # the ids of the users and roles that it notified

    def __contains__(self, text):
        return text in self.text

    @classmethod
    def joined(cls, messages):
        buttons = {label: id for message in reversed(messages) for label, id in message.buttons.items()}
        file = next((message.file for message in messages if message.file is not None), None)
        return cls("\n".join(message.text for message in messages), buttons, file=file)


class Invalid(Exception):
    """A payload that the service would refuse, or one that would ping, link or format."""


def expect(condition, complaint):
    if not condition:
        raise Invalid(complaint)


def sized(text, least, most, what):
    expect(isinstance(text, str), f"{what} is not a string")
    expect(least <= len(text.encode("utf-16-le")) // 2 <= most, f"{what} has {len(text)} characters")


class Service:
    def __init__(self):
        self.calls = []  # (name, arguments) of every request
        self.violations = []  # every test ends by checking that there are none
        self.posts_a_window = None  # set to (count, seconds) for a rate limit on each channel
        self.pinged = []  # the ids of the users and roles that each new message notified
        self.latency = 0  # seconds between carrying a request out and answering it
        self._faults = []
        self._windows = {}

    async def serve(self, routes):
        app = web.Application(client_max_size=2**25)
        app.add_routes(routes)
        self._runner = web.AppRunner(app, shutdown_timeout=0.1, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.host = f"127.0.0.1:{self._runner.addresses[0][1]}"

    async def close(self):
        await self._runner.cleanup()

    def called(self, name):
        return [arguments for called, arguments in self.calls if called == name]

    def fail(self, name, status, *, times=1, after_acting=False, **details):
        """Answer the next requests of this name with an error, perhaps after carrying them out."""
        self._faults += [(name, status, after_acting, details)] * times

    def recover(self):
        self._faults.clear()

    def next_fault(self, name):
        fault = next((fault for fault in self._faults if fault[0] == name), None)
        if fault:
            self._faults.remove(fault)
        return fault

    def wait_needed(self, channel):
        """Seconds until the channel takes another post. Coming back sooner is a violation."""
        if self.posts_a_window is None:
            return 0
        (count, seconds), now = self.posts_a_window, monotonic()
        ends, used, told = self._windows.get(channel, (0, 0, False))
        if now >= ends:
            ends, used, told = now + seconds, 0, False
        if told and ends - now > 0.02:
            self.violations.append(f"posted again {ends - now:.2f} s before the retry delay was over")
        self._windows[channel] = (ends, used + 1, used >= count)
        return ends - now if used >= count else 0


async def until(condition, seconds=60):
    """The limit only ends a test that hangs."""
    async with asyncio.timeout(seconds):
        while not (value := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.005)
    return value
