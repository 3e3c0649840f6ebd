"""The bot's background jobs: storing, delivering, retraining and expiry."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from ingo_bot.clock import HOUR, MINUTE, system_clock
from ingo_bot.commands.call import Services
from ingo_bot.errors import StoreError, log, log_failure
from ingo_bot.services.community import CommunityRegistry
from ingo_bot.settings import Settings
from ingo_bot.store.store import Store

# All set by hand.
TICK_SECONDS = 1
SCRUB_SECONDS = 10
EXPIRY_SECONDS = 10 * MINUTE
NOTICE_SECONDS = 10 * MINUTE  # between two notices of the same trouble

_TROUBLES = {"store": "cases cannot be stored", "missed": "messages went unchecked", "shed": "collection is shed"}


class Scheduler:
    def __init__(self, settings: Settings, store: Store, communities: CommunityRegistry, services: Services) -> None:
        self._settings, self._store, self._communities, self._services = settings, store, communities, services
        self._timer = AsyncIOScheduler(timezone=UTC)
        self._jobs: dict[str, asyncio.Task[None]] = {}
        self._told: dict[tuple[str, str], tuple[float, int]] = {}  # by trouble and community: when, and what count
        self._stopped = False

    async def start(self) -> None:
        await self._services.trainer.close_interrupted()
        # What is due is worked out from the database, so a run that fell in a downtime is caught up at once.
        for job, seconds in (
            (self._tick, TICK_SECONDS),
            (self._scrub, SCRUB_SECONDS),
            (self._services.trainer.run_due, min(MINUTE, max(TICK_SECONDS, self._settings.retrain_hours * HOUR))),
            (self._services.privacy.expire, EXPIRY_SECONDS),
        ):
            self._timer.add_job(
                self._launch, "interval", [job], seconds=seconds, next_run_time=system_clock(), misfire_grace_time=None
            )
        self._timer.start()

    async def stop(self) -> None:
        services, self._stopped = self._services, True
        if self._timer.running:
            self._timer.remove_all_jobs()
            await asyncio.sleep(0)  # lets a launch that is already under way end
            self._timer.shutdown()
        tasks = [*self._jobs.values(), *services.privacy.erasures]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await services.trainer.stop()
        await services.outbox.stop()
        try:
            await services.intake.flush()
        except StoreError:
            log.error("Stopping with %d cases that could not be stored", len(services.intake.writer.cases.waiting))

    async def idle(self) -> None:
        services = self._services
        while True:
            await self._tick()
            if not (busy := [*services.trainer.runs.values(), *services.outbox.tasks, *services.privacy.erasures]):
                return
            await asyncio.wait(busy)

    async def _tick(self) -> None:
        with suppress(StoreError):
            await self._services.intake.flush()
        await self._report_trouble()
        await self._services.outbox.wake_due()

    async def _scrub(self) -> None:
        if self._store.needs_scrub:
            await self._store.scrub()

    async def _launch(self, job: Callable[[], Awaitable[None]]) -> None:
        """Run a job in a task of our own, unless it is still running. APScheduler never waits for what it cancels."""
        if not self._stopped and (job.__name__ not in self._jobs or self._jobs[job.__name__].done()):
            self._jobs[job.__name__] = asyncio.create_task(_logged(job))

    async def _report_trouble(self) -> None:
        """Tell the operator and the moderators of messages that are not being checked or stored."""
        writer, now = self._services.intake.writer, self._store.now()
        waiting = writer.cases.waiting if writer.cases.error else []
        stuck = Counter(community.id for community, draft in waiting if draft.flagged)
        for key, counts in (("store", stuck), ("missed", writer.missed), ("shed", writer.shed)):
            for id, count in list(counts.items()):
                when, told = self._told.get((key, id), (0, 0))
                if (key == "store" or count > told) and when + NOTICE_SECONDS <= now:
                    self._told[key, id] = now, count
                    log.warning("%s: %s (%d messages)", id, _TROUBLES[key], count)
                    if key != "shed" and (community := self._communities.loaded.get(id)):
                        await self._services.outbox.announce(community, key, count=count)


async def _logged(job: Callable[[], Awaitable[None]]) -> None:
    try:
        await job()
    except Exception as error:
        log_failure(f"The job {job.__name__}", error)
