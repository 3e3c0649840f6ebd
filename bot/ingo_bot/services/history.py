"""Searching a community's collected messages for a moderator."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any, TypeVar

from ingo_bot.cards import Ref
from ingo_bot.clock import DAY
from ingo_bot.errors import Refusal
from ingo_bot.services.access import readable
from ingo_bot.services.community import Community
from ingo_bot.services.offload import ExecutorFactory, offload
from ingo_bot.settings import Settings
from ingo_bot.store.archive import Archive
from ingo_bot.store.records import Records

T = TypeVar("T")

CONCURRENT_SEARCHES = 2  # set by hand: each takes a process
SEARCH_SECONDS = 600  # Discord waits 15 minutes for an answer


def collected(records: Records, settings: Settings, limit: int, margin: float = 0) -> Archive:
    """The newest messages that have `margin` seconds left before they expire; none where collection is off."""
    collects = records.config().collects(settings, records.community)
    return records.messages.archive(records.now - settings.retention_days * DAY + margin, limit if collects else 0)


def require_collection(community: Community) -> None:
    if not community.collects:
        raise Refusal("not_collecting")


class HistoryService:
    def __init__(self, executor: ExecutorFactory, flush: Callable[[], Awaitable[None]]) -> None:
        """`flush` stores the messages that are still on their way."""
        self._executor, self._flush = executor, flush
        self._searches = asyncio.Semaphore(CONCURRENT_SEARCHES)

    async def open(self, community: Community, user: str, query: str, limit: int) -> Archive:
        """The newest messages of the channels that a moderator can read. If there are any, the query is logged."""
        await self._flush()
        archive = await community.read(lambda records: collected(records, community.settings, limit))
        if not archive.size:
            return archive
        channels = await community.read(lambda records: records.messages.channels())
        allowed = await readable(community, channels, Ref("user", user))
        await community.log(user, "search", query)
        return replace(archive, channels=tuple(allowed))

    async def search(self, work: Callable[..., T], archive: Archive, *arguments: Any) -> T:
        """Run `work(archive, *arguments)` in another process."""
        async with self._searches, asyncio.timeout(SEARCH_SECONDS):
            return await offload(self._executor(priority="low"), work, archive, *arguments)
