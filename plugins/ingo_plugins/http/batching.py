"""Check the messages of concurrent requests together, off the event loop."""

import asyncio
from collections.abc import Callable, Sequence
from itertools import islice

from ingo_filter import Filter, Verdict
from ingo_filter.filter import Request
from ingo_plugins.http import limits
from ingo_plugins.http.errors import Overloaded


class Batcher:
    """Runs `check_many` in a thread, one call at a time, on all that arrived during the call before.

    A caller's messages go in `chunk` at a time, so a large request takes turns with small ones.
    """

    def __init__(self, check_many: Callable[[list[Request]], list[Verdict]], chunk: int, capacity: int) -> None:
        self._check_many, self._chunk, self._capacity = check_many, chunk, capacity
        self._queue: list[tuple[Sequence[Request], asyncio.Future[list[Verdict]]]] = []
        self._worker: asyncio.Task[None] | None = None
        self._waiting = 0

    async def check(self, requests: Sequence[Request]) -> list[Verdict]:
        """A verdict for each request. Raises Overloaded if that would put more than `capacity` in waiting."""
        if self._waiting + len(requests) > self._capacity:
            raise Overloaded
        self._waiting += len(requests)
        try:
            verdicts = []
            for start in range(0, len(requests), self._chunk):
                verdicts += await self._submit(requests[start : start + self._chunk])
            return verdicts
        finally:
            self._waiting -= len(requests)

    def _submit(self, requests: Sequence[Request]) -> asyncio.Future[list[Verdict]]:
        answer = asyncio.get_running_loop().create_future()
        self._queue.append((requests, answer))
        if not self._worker or self._worker.done():
            self._worker = asyncio.create_task(self._drain())
        return answer

    async def _drain(self) -> None:
        while self._queue:
            jobs, self._queue = [job for job in self._queue if not job[1].cancelled()], []
            try:
                verdicts = iter(await asyncio.to_thread(self._check_many, [r for chunk, _ in jobs for r in chunk]))
            except Exception as error:
                for _, answer in jobs:
                    if not answer.cancelled():
                        answer.set_exception(error)
                continue
            for chunk, answer in jobs:
                share = list(islice(verdicts, len(chunk)))
                if not answer.cancelled():  # its client has hung up
                    answer.set_result(share)


class Checker:
    """Gives a filter's verdicts. The few messages that need the encoder queue apart, so the rest never wait for it."""

    def __init__(self, filter: Filter) -> None:
        self._quick = Batcher(filter.quick.check_many, limits.CHUNK, limits.MAX_WAITING)
        self._full = Batcher(filter.check_many, limits.ENCODER_CHUNK, limits.MAX_WAITING_FOR_ENCODER)

    async def check(self, requests: Sequence[Request]) -> list[Verdict]:
        verdicts = await self._quick.check(requests)
        places = [place for place, verdict in enumerate(verdicts) if verdict.needs_encoder]
        places.sort(key=lambda place: len(requests[place][0]))  # texts of like length need less padding
        for place, verdict in zip(places, await self._full.check([requests[place] for place in places]), strict=True):
            verdicts[place] = verdict
        return verdicts
