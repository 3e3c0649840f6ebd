"""The assembly: builds the store, the services and the background jobs, and is what a platform talks to."""

import asyncio
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import AsyncExitStack
from functools import partial
from typing import Self

from ingo_bot.cards import Reply
from ingo_bot.clock import Clock, GuardedClock, system_clock
from ingo_bot.commands import SIGNATURES
from ingo_bot.commands.call import Services
from ingo_bot.commands.line import Resolve
from ingo_bot.commands.router import CommandRouter
from ingo_bot.delivery.worker import OutboxWorker
from ingo_bot.errors import StoreError, log_failure
from ingo_bot.events import Caller, Post
from ingo_bot.filters import available_encoder, build_filter
from ingo_bot.hooks import Plugins
from ingo_bot.monitoring import Monitor
from ingo_bot.platform import Platform
from ingo_bot.scheduler import Scheduler
from ingo_bot.services.channels import join_new
from ingo_bot.services.community import CommunityRegistry
from ingo_bot.services.history import HistoryService
from ingo_bot.services.intake.service import IntakeService
from ingo_bot.services.intake.writer import IntakeWriter
from ingo_bot.services.learning.trainer import Trainer
from ingo_bot.services.offload import ExecutorFactory
from ingo_bot.services.privacy import PrivacyService
from ingo_bot.settings import Settings
from ingo_bot.signature import Arguments
from ingo_bot.store import overview
from ingo_bot.store.database import sole_use
from ingo_bot.store.records import Records
from ingo_bot.store.store import Store
from ingo_bot.supervisor import Supervisor
from ingo_learning.workers import ProcessPool


class Bot:
    """Use it with `async with`, which opens the store and starts the background jobs."""

    signatures = SIGNATURES

    def __init__(
        self,
        settings: Settings,
        platforms: Sequence[Platform],
        *,
        plugins: Plugins | None = None,
        clock: Clock = system_clock,
        executor: ExecutorFactory = ProcessPool,
    ) -> None:
        """`plugins` give the filter's extra detectors and stages; by default they are the installed ones."""
        self.settings, self.platforms = settings, platforms
        self.counts: Counter[str] = Counter()
        self.http_port: int | None = None  # where the health and metrics endpoints listen
        self._plugins, self._clock, self._executor = plugins, clock, executor
        self._supervisor = Supervisor(platforms)

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            stack.enter_context(sole_use(self.settings))
            self.store = await asyncio.to_thread(Store, self.settings, self._clock)
            stack.callback(self.store.close)
            await self._assemble()
            stack.push_async_callback(self._scheduler.stop)
            await self._scheduler.start()
            if self.settings.http_port is not None:
                self.http_port = await stack.enter_async_context(self.monitor.serve(self.settings))
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    async def _assemble(self) -> None:
        settings, store, counts = self.settings, self.store, self.counts
        encoder = await asyncio.to_thread(available_encoder, settings.encoder)
        build = partial(build_filter, plugins=self._plugins, encoder=encoder)
        self.communities = await asyncio.to_thread(CommunityRegistry, self.platforms, store, settings, build)
        clock = GuardedClock(self._clock, await store.read_all(overview.checkpoint))
        outbox = OutboxWorker(store, self.communities, counts)
        intake = IntakeService(IntakeWriter(store, counts, outbox.wake), counts)
        trainer = Trainer(settings, store, self.communities, self._executor, intake.flush)
        privacy = PrivacyService(settings, store, clock, self.communities, intake, trainer)
        self.services = Services(intake, HistoryService(self._executor, intake.flush), trainer, privacy, outbox)
        self.monitor = Monitor(store, self.communities, self.services, self._supervisor, counts)
        self._router = CommandRouter(self.services, self.communities, settings.language, counts)
        self._scheduler = Scheduler(settings, store, self.communities, self.services)

    async def run(self) -> None:
        """Run the platforms until all have ended. If one of them failed for good, raise its error then."""
        await self._supervisor.run(self)

    async def idle(self) -> None:
        """Wait until all is stored, no run or erasure is going, and the outbox has sent what is due."""
        await self._scheduler.idle()

    async def receive(self, post: Post) -> None:
        """A new or edited message. Its case, if it makes one, is stored when this returns."""
        self.services.privacy.clock.confirm(post.time.timestamp())
        try:
            community = await self.communities.get(post.community)
        except StoreError as error:
            self.services.intake.writer.missed[post.community] += 1
            log_failure("Loading a community", error)
        else:
            await self.services.intake.receive(community, post)

    async def deleted(self, community: str, channel: str, ids: Collection[str] | None) -> None:
        """Messages are gone or, given None, the whole channel is."""
        self.services.intake.deleted(await self.communities.get(community), channel, ids or ())
        if ids is None:
            await self.services.privacy.erase_channel(community, channel)

    async def channel_created(self, community: str, channel: str) -> None:
        """There is a new public channel, which the bot is not in."""
        await join_new(await self.communities.get(community), channel)

    async def joined(self, community: str, account: str = "") -> None:
        """The bot is in a community, as the platform's user `account`."""
        try:
            if await self.store.read(community, Records.is_being_erased):
                await self.services.privacy.expire([community])
            await self.store.write(community, lambda records: records.join(account))
            await self.communities.get(community)
        except StoreError as error:
            log_failure("Joining a community", error)

    async def known(self, account: str) -> list[str]:
        """The communities that `account` has joined, by which a platform can tell which removed it meanwhile."""
        return await self.store.read_all(partial(overview.communities, account=account))

    async def removed(self, community: str) -> None:
        """The bot is no longer in a community. Its data is erased unless the bot is back within a week."""
        await self.services.outbox.stop(community)
        await self.services.privacy.leave(community)

    async def command(self, caller: Caller, name: str, arguments: Arguments) -> Reply:
        """Run the command of one of `signatures`."""
        return await self._router.command(caller, name, arguments)

    async def command_line(self, caller: Caller, line: str, resolve: Resolve = lambda _, word: word) -> Reply:
        """Run a command that was typed as one line, without its slash command."""
        return await self._router.command_line(caller, line, resolve)

    async def click(self, caller: Caller, action: str) -> Reply:
        """Press the button with this `Button.action`."""
        return await self._router.click(caller, action)

    async def report(self, caller: Caller, post: Post) -> Reply:
        """A member reports a message to the moderators."""
        return await self._router.report(caller, post)

    async def complete(self, caller: Caller, name: str, option: str, prefix: str) -> list[str]:
        """The values to offer for an option of which `prefix` has been typed."""
        return await self._router.complete(caller, name, option, prefix)
