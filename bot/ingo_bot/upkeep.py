"""The bot's background work: storing, delivering, retraining and expiry."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from ingo_bot.cases.intake import Intake
from ingo_bot.clock import HOUR, MINUTE, system_clock
from ingo_bot.community import Communities
from ingo_bot.delivery.courier import Courier
from ingo_bot.erasure import erase_community, expire
from ingo_bot.errors import StoreError, log, log_failure
from ingo_bot.learning.trainer import Trainer
from ingo_bot.settings import Settings
from ingo_bot.store.records import Records
from ingo_bot.store.store import Store

TICK_SECONDS = 1
SCRUB_SECONDS = 10
EXPIRY_SECONDS = 10 * MINUTE
NOTICE_SECONDS = 10 * MINUTE  # between two notices of the same trouble
_TROUBLES = {"store": "cases cannot be stored", "missed": "messages went unchecked", "shed": "collection is shed"}


@dataclass
class Upkeep:
    settings: Settings
    store: Store
    communities: Communities
    intake: Intake
    courier: Courier
    trainer: Trainer
    erasures: set["asyncio.Task[None]"] = field(default_factory=set)
    _scheduler: AsyncIOScheduler = field(default_factory=lambda: AsyncIOScheduler(timezone=UTC))
    _jobs: dict[str, "asyncio.Task[None]"] = field(default_factory=dict)
    _told: dict[tuple[str, str], float] = field(default_factory=dict)
    _reported: Counter[tuple[str, str]] = field(default_factory=Counter)
    _stopped: bool = False

    async def start(self) -> None:
        await self.trainer.close_interrupted()
        # What is due is worked out from the database, so a run that fell in a downtime is caught up at once.
        for job, seconds in (
            (self.tick, TICK_SECONDS),
            (self._scrub, SCRUB_SECONDS),
            (self.trainer.run_due, min(MINUTE, max(TICK_SECONDS, self.settings.retrain_hours * HOUR))),
            (self.maintain, EXPIRY_SECONDS),
        ):
            self._scheduler.add_job(
                self._launch, "interval", [job], seconds=seconds, next_run_time=system_clock(), misfire_grace_time=None
            )
        self._scheduler.start()

    async def stop(self) -> None:
        self._stopped = True
        if self._scheduler.running:
            self._scheduler.remove_all_jobs()
            await asyncio.sleep(0)  # lets a launch that is already under way end
            self._scheduler.shutdown()
        tasks = [*self._jobs.values(), *self.erasures]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self.trainer.stop()
        await self.courier.stop()
        try:
            await self.intake.flush()
        except StoreError:
            log.error("Stopping with %d cases that could not be stored", len(self.intake.cases.waiting))

    async def tick(self) -> None:
        with suppress(StoreError):
            await self.intake.flush()
        await self._tell_of_trouble()
        await self.courier.wake_due()

    async def maintain(self) -> None:
        self.intake.windows.expire(self.store.now())
        for community in await self.store.communities():
            try:
                if await self.store.read(community, Records.is_removed):  # the bot was stopped halfway through
                    await erase_community(self.store, community)
                else:
                    await expire(self.store, community, self.settings)
            except StoreError:
                raise
            except Exception as error:  # one damaged row must not keep every later community's text
                log_failure(f"Expiry in {community}", error)
        await self._scrub()

    def expire_now(self, community: str) -> None:
        """Erase in the background what a community may no longer keep. `maintain` finishes it after a restart."""

        async def erase() -> None:
            await expire(self.store, community, self.settings)
            await self._scrub()

        self.erasures.add(task := asyncio.create_task(_logged(erase)))
        task.add_done_callback(self.erasures.discard)

    async def _scrub(self) -> None:
        if self.store.needs_scrub:
            await self.store.scrub()

    async def _launch(self, job: Callable[[], Awaitable[None]]) -> None:
        """Run a job in a task of our own, unless it is still running. APScheduler never waits for what it cancels."""
        if not self._stopped and (job.__name__ not in self._jobs or self._jobs[job.__name__].done()):
            self._jobs[job.__name__] = asyncio.create_task(_logged(job))

    async def _tell_of_trouble(self) -> None:
        """Flagging never stops silently."""
        intake = self.intake
        stuck = Counter(filing.community.id for filing in intake.cases.waiting) if intake.cases.error else Counter()
        for key, counts in (("store", stuck), ("missed", intake.missed), ("shed", intake.shed)):
            for id, count in list(counts.items()):
                news = key == "store" or count > self._reported[key, id]
                if news and self._told.get((key, id), 0) + NOTICE_SECONDS <= self.store.now():
                    self._told[key, id], self._reported[key, id] = self.store.now(), count
                    log.warning("%s: %s (%d messages)", id, _TROUBLES[key], count)
                    if key != "shed" and (community := self.communities.loaded.get(id)):
                        await self.courier.announce(community, key, count=count)


async def _logged(job: Callable[[], Awaitable[None]]) -> None:
    try:
        await job()
    except Exception as error:
        log_failure(f"The job {job.__name__}", error)
