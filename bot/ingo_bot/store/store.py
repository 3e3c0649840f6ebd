"""The database as the running bot uses it: one writing thread and a few reading ones, never the event loop."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from sqlite_utils import Database

from ingo_bot.clock import Clock
from ingo_bot.settings import Settings
from ingo_bot.store.database import connect, database_path, explained, prepare, transaction
from ingo_bot.store.records import Records

T = TypeVar("T")

READERS = 4
WAIT_SECONDS = 1  # for another process's lock; short enough that a command can still say so in time
LOG_PAGES = 250  # the write-ahead log is copied into the database this often, and cases wait for that
SCRUB_TRIES, SCRUB_PAUSE = 50, 0.02


class Store:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        self.key = prepare(settings)
        self.needs_scrub = True  # erased bytes may be left in the write-ahead log
        self._path, self._clock = database_path(settings), clock
        self._writer = ThreadPoolExecutor(1, "ingo-write")
        self._readers = ThreadPoolExecutor(READERS, "ingo-read")
        self._syncing: bool | None = None
        self._connections: dict[int, Database] = {}

    def now(self) -> float:
        return self._clock().timestamp()

    def records(self, db: Database, community: str) -> Records:
        return Records(db, community, self.key, self.now())

    async def read(self, community: str, query: Callable[[Records], T]) -> T:
        return await self.read_all(lambda db: query(self.records(db, community)))

    async def write(self, community: str, change: Callable[[Records], T]) -> T:
        """Make a change in one transaction. It is on disk when this returns."""
        return await self.write_all(lambda db: change(self.records(db, community)))

    async def erase(self, community: str, some: Callable[[Records], int]) -> int:
        """Repeat a small erasure until it finds nothing, letting other writes in between. A scrub puts it on disk."""
        total = 0
        while count := await self.write_all(lambda db: some(self.records(db, community)), durable=False):
            total += count
            self.needs_scrub = True
        return total

    async def read_all(self, query: Callable[[Database], T]) -> T:
        return await self._on(self._readers, query)

    async def write_all(self, change: Callable[[Database], T], *, durable: bool = True) -> T:
        """One transaction. Unless `durable`, it skips the wait for the disk, and a power cut may lose it."""

        def atomically(db: Database) -> T:
            if durable != self._syncing:
                db.execute(f"pragma synchronous = {'full' if durable else 'normal'}")
                self._syncing = durable
            with transaction(db):
                return change(db)

        return await self._on(self._writer, atomically)

    async def scrub(self) -> None:
        """Empty the write-ahead log, where erased rows linger. A long reader, such as a backup, defers it."""
        self.needs_scrub = True
        for _ in range(SCRUB_TRIES):
            if await self._on(self._writer, _empty_log):
                self.needs_scrub = False
                return
            await asyncio.sleep(SCRUB_PAUSE)

    def close(self) -> None:
        self._readers.shutdown()
        self._writer.shutdown()
        for db in self._connections.values():
            db.close()

    async def _on(self, threads: ThreadPoolExecutor, work: Callable[[Database], T]) -> T:
        def run() -> T:
            with explained(self._path):
                if (thread := threading.get_ident()) not in self._connections:
                    self._connections[thread] = connect(self._path, WAIT_SECONDS)
                    # Not from a thread of its own: before SQLite 3.51.3, doing so beside a write can corrupt the file.
                    self._connections[thread].execute(f"pragma wal_autocheckpoint = {LOG_PAGES}")
                return work(self._connections[thread])

        return await asyncio.get_running_loop().run_in_executor(threads, run)


def _empty_log(db: Database) -> bool:
    """False if a reader is in the way. Waiting for it here would hold up every case."""
    db.execute("pragma busy_timeout = 0")
    try:
        return not db.execute("pragma wal_checkpoint(truncate)").fetchall()[0][0]
    finally:
        db.execute(f"pragma busy_timeout = {int(WAIT_SECONDS * 1000)}")
