"""The bot, as platforms see it."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from contextlib import AsyncExitStack, suppress
from functools import partial
from typing import Any, Self, TypeVar

from ingo_bot.cards import Card, Reply
from ingo_bot.cases.intake import Intake, storable
from ingo_bot.clock import Clock, system_clock
from ingo_bot.commands import COMMANDS, SIGNATURES, buttons, members
from ingo_bot.commands.command import Call, plain
from ingo_bot.commands.line import Resolve, find_command, parse
from ingo_bot.community import Communities, built_in, warmed
from ingo_bot.delivery.courier import Courier
from ingo_bot.erasure import erase_community
from ingo_bot.errors import Refusal, StoreError, log_failure
from ingo_bot.events import Caller, Post
from ingo_bot.hooks import installed_plugins
from ingo_bot.learning.trainer import Trainer
from ingo_bot.learning.workers import ExecutorFactory, OneOffProcess, offload
from ingo_bot.monitoring import serve
from ingo_bot.platform import Platform, PlatformError
from ingo_bot.recent import Recent
from ingo_bot.settings import Settings
from ingo_bot.signature import Arguments
from ingo_bot.store.database import sole_use
from ingo_bot.store.store import Store
from ingo_bot.upkeep import Upkeep
from ingo_bot.wording import Wording
from ingo_filter import Detector, Filter
from ingo_lexicon.errors import IngoError

T = TypeVar("T")

COMPLETIONS = 25
LOOK_UPS = 2  # at a time: each takes a process
LOOK_UP_SECONDS = 600  # Discord waits 15 minutes for an answer


class Bot:
    """Use it with `async with`, which opens the store and starts the background work."""

    commands = COMMANDS
    signatures = SIGNATURES

    def __init__(
        self,
        settings: Settings,
        platforms: Sequence[Platform],
        *,
        detectors: Sequence[Detector] = (),
        clock: Clock = system_clock,
        executor: ExecutorFactory | None = None,
    ) -> None:
        self.settings, self.platforms = settings, platforms
        self._executor = executor
        self.counts: Counter[str] = Counter()
        self.shortcuts: Recent[tuple[str, str], tuple[str, Arguments]] = Recent(10_000)
        self.reports: Recent[tuple[str, str], list[float]] = Recent(10_000)  # when each member last reported
        self.http_port: int | None = None  # where the health and metrics endpoints listen
        self._look_ups = asyncio.Semaphore(LOOK_UPS)
        self._detectors, self._clock = tuple(detectors or installed_plugins().detectors()), clock

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            stack.enter_context(sole_use(self.settings))
            self.store = await asyncio.to_thread(Store, self.settings, self._clock)
            stack.callback(self.store.close)
            await asyncio.to_thread(_warm_up)
            self.communities = Communities(self.platforms, self.store, self.settings, self._detectors)
            self.courier = Courier(self.store, self.communities, self.counts)
            self.intake = Intake(self.store, self.counts, self.courier.wake)
            self.trainer = Trainer(self.settings, self.store, self.communities, self._executor, self.intake.flush)
            self.upkeep = Upkeep(self.settings, self.store, self.communities, self.intake, self.courier, self.trainer)
            stack.push_async_callback(self.upkeep.stop)
            await self.upkeep.start()
            if self.settings.http_port is not None:
                self.http_port = await stack.enter_async_context(serve(self))
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    async def run(self) -> None:
        """Run the platforms until one of them ends or fails."""
        tasks = [asyncio.create_task(platform.run(self)) for platform in self.platforms]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def receive(self, post: Post) -> None:
        """A new or edited message. Its case, if it makes one, is stored when this returns."""
        try:
            community = await self.communities.get(post.community)
        except StoreError as error:
            self.intake.missed[post.community] += 1
            log_failure("Loading a community", error)
        else:
            await self.intake.receive(community, post)

    async def deleted(self, community: str, channel: str, ids: Collection[str] | None) -> None:
        """Messages are gone or, given None, the whole channel is."""
        self.intake.deleted(await self.communities.get(community), channel, ids or ())
        if ids is None:
            self.intake.windows.close(community, channel)
            await self.intake.messages.flush()
            await self.store.erase(community, lambda records: records.messages.close_some(channel))

    async def joined(self, community: str, account: str = "") -> None:
        """The bot is in a community, as the platform's user `account`."""
        try:
            await self.store.write(community, lambda records: records.set_account(account))
            await self.communities.get(community)
        except StoreError as error:
            log_failure("Joining a community", error)

    async def known(self, account: str) -> list[str]:
        """The communities that `account` has joined, by which a platform can tell which removed it meanwhile."""
        sql = "select community from communities where account = ?"
        return await self.store.read_all(lambda db: [row[0] for row in db.execute(sql, [account])])

    async def removed(self, community: str) -> None:
        """Erase everything about a community."""
        self.intake.drop(community)
        await self.trainer.stop(community)
        await self.courier.stop(community)
        await erase_community(self.store, community)
        self.communities.loaded.pop(community, None)

    async def command(self, caller: Caller, name: str, arguments: Arguments) -> Reply:
        given = {key: storable(value) if isinstance(value, str) else value for key, value in arguments.items()}
        return await self._answer(caller, lambda call: find_command(name, self.commands)[0].run(call, given))

    async def command_line(self, caller: Caller, line: str, resolve: Resolve = lambda _, word: word) -> Reply:
        async def run(call: Call) -> Reply:
            command, rest = find_command(storable(line), self.commands)
            call.require(command.access)
            return await command.run(call, parse(command, rest, resolve))

        return await self._answer(caller, run)

    async def click(self, caller: Caller, action: str) -> Reply:
        return await self._answer(caller, partial(buttons.click, action=action))

    async def report(self, caller: Caller, post: Post) -> Reply:
        return await self._answer(caller, partial(members.report, post=post))

    async def complete(self, caller: Caller, name: str, option: str, prefix: str) -> list[str]:
        with suppress(StoreError):
            call, command = Call(self, await self.communities.get(caller.community), caller), self.commands.get(name)
            for parameter in command.parameters if command and call.may(command.access) else ():
                if parameter.name == option and parameter.complete:
                    return await asyncio.to_thread(_completions, await parameter.complete(call), plain(prefix))
        return []

    async def look_up(self, work: Callable[..., T], *arguments: Any) -> T:
        """Do a command's heavy work outside this process."""
        async with self._look_ups, asyncio.timeout(LOOK_UP_SECONDS):
            return await offload(self._executor or OneOffProcess, work, *arguments)

    async def idle(self) -> None:
        """Wait until all is stored, no run or erasure is going, and the outbox has sent what is due."""
        while True:
            await self.upkeep.tick()
            if not (busy := [*self.trainer.runs.values(), *self.courier.tasks, *self.upkeep.erasures]):
                return
            await asyncio.wait(busy)

    async def _answer(self, caller: Caller, work: Callable[[Call], Awaitable[Reply]]) -> Reply:
        say = Wording(caller.language or self.settings.language)
        try:
            call = Call(self, await self.communities.get(caller.community), caller)
            say = call.say
            return await work(call)
        except Refusal as refusal:
            text = say(f"error.{refusal.key}", **refusal.values)
        except PlatformError as error:
            text = error.reasons[say.language]
        except StoreError as error:
            log_failure("A command", error)
            text = say("error.store")
        except IngoError as error:
            text = say("error.other", reason=error)
        except Exception as error:
            log_failure("A command", error)
            text = say("error.bug")
        finally:
            self.counts["commands"] += 1
            self.courier.wake(caller.community)
        return Reply((Card(text=text, tone="danger"),))


def _completions(values: Iterable[str], typed: str) -> list[str]:
    """Those that begin with what was typed, and then those that contain it."""
    found = dict.fromkeys(value for value in values if typed in value.lower())
    return sorted(found, key=lambda value: not value.lower().startswith(typed))[:COMPLETIONS]


def _warm_up() -> None:
    built_in()
    warmed(Filter())
