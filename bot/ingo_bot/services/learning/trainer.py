"""Starts each community's runs, one at a time."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import BrokenExecutor
from functools import partial

from sqlite_utils import Database

from ingo_bot.clock import HOUR, MINUTE
from ingo_bot.errors import Refusal, log_failure
from ingo_bot.services.community import Community, CommunityRegistry
from ingo_bot.services.history import require_collection
from ingo_bot.services.learning.conclusion import conclude
from ingo_bot.services.learning.job import Result, retrain
from ingo_bot.services.learning.training_data import gather
from ingo_bot.services.offload import ExecutorFactory, offload
from ingo_bot.settings import Settings
from ingo_bot.store import overview
from ingo_bot.store.records import Records
from ingo_bot.store.runs import Source
from ingo_bot.store.store import Store
from ingo_bot.wording import translations


class Trainer:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        communities: CommunityRegistry,
        executor: ExecutorFactory,
        flush: Callable[[], Awaitable[None]],
    ) -> None:
        """`flush` stores the messages that are still on their way."""
        self.runs: dict[str, asyncio.Task[None]] = {}  # by community: running, or waiting for its turn
        self._settings, self._store, self._communities = settings, store, communities
        self._executor, self._flush = executor, flush
        self._turn = asyncio.Lock()

    def start(self, community: Community, source: Source) -> "asyncio.Task[None]":
        if community.id not in self.runs:
            task = self.runs[community.id] = asyncio.create_task(self._run(community, source))
            task.add_done_callback(lambda _: self.runs.pop(community.id))
        return self.runs[community.id]

    async def request(self, community: Community, user: str) -> None:
        """Start a run for a moderator."""
        require_collection(community)
        if community.id in self.runs:
            raise Refusal("already_training")
        await community.log(user, "retrain")
        self.start(community, "command")

    async def run_due(self) -> None:
        """Retrain each community whose time has come, or came while the bot was down."""
        for id in await self._store.read_all(self._due):
            # One by one, so that a run which a moderator asks for is next in line.
            if self._communities.is_served(id) and await self._store.read_all(partial(self._is_due, community=id)):
                await asyncio.wait([self.start(await self._communities.get(id), "schedule")])

    async def stop(self, community: str | None = None) -> None:
        tasks = [task for id, task in self.runs.items() if community in (None, id)]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def close_interrupted(self) -> None:
        """Account for the runs that were stopped before they ended."""

        def close(db: Database) -> None:
            for version, community, source in overview.unfinished_runs(db):
                if community not in self.runs:
                    conclude(self._store.records(db, community), version, source, Result("interrupted"))

        await self._store.write_all(close)

    def _due(self, db: Database) -> list[str]:
        return [id for id in overview.communities(db) if self._is_due(db, id)]

    def _is_due(self, db: Database, community: str) -> bool:
        records = self._store.records(db, community)
        due = next_run(records, self._settings)
        return due is not None and due <= records.now

    async def _run(self, community: Community, source: Source) -> None:
        try:
            async with self._turn:
                if not community.collects:
                    return
                await self._flush()
                version = await self._store.write(community.id, lambda records: records.runs.start(source))
                result = await self._attempt(community, source)
                await self._store.write(community.id, lambda records: conclude(records, version, source, result))
            await community.load_model()
            self._store.needs_scrub = True
        except Exception as error:
            log_failure("Retraining", error)

    async def _attempt(self, community: Community, source: Source) -> Result:
        try:
            async with asyncio.timeout(self._settings.retrain_timeout_minutes * MINUTE):
                data, archive = await self._store.read(community.id, lambda records: gather(records, self._settings))
                data.encoder = community.has_encoder and self._settings.encoder
                data.names = list(filter(None, community.names.values()))
                executor = self._executor(priority="idle" if source == "schedule" else "low")
                return await offload(executor, retrain, data, archive, self._settings.cluster)
        except Exception as error:
            log_failure("Retraining", error)
            cause = (
                "killed" if isinstance(error, BrokenExecutor) else "slow" if type(error) is TimeoutError else "error"
            )
            return Result("failed", reason=translations(f"notice.failed.{cause}", error=type(error).__name__))


def next_run(records: Records, settings: Settings) -> float | None:
    """When a community's scheduled run falls due. None where learning is off."""
    config = records.config()
    if config.collecting_since is None or not config.collects(settings, records.community):
        return None
    period, last = settings.retrain_hours * HOUR, records.runs.last_own()
    if not last or last.started < config.collecting_since:
        return config.collecting_since + period
    if last.started > records.now + period:  # it ran under a wrong clock
        return records.now
    # Not at once: a run that brought the bot down would do so again at every start.
    return last.started + (min(period, HOUR) if last.outcome == "interrupted" else period)
