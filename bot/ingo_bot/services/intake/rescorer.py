"""A second reading by the encoder, in batches and off the event loop, for the messages that the quick filter doubts."""

import asyncio
from collections import Counter, deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from ingo_bot.errors import log_failure
from ingo_bot.services.community import Community
from ingo_filter import Filter, Verdict
from ingo_filter.filter import Request

# All set by hand.
BATCH = 16  # texts; a larger batch is little quicker for each, and makes the next wait longer
MOST_WAITING = 48  # texts of one community, so that its raid leaves room for the others
LONGEST_WAIT = 2.0  # seconds; Slack sends an event again if it is not acknowledged within three


class _Job(NamedTuple):
    filter: Filter
    request: Request
    verdict: "asyncio.Future[Verdict | None]"


class Rescorer:
    def __init__(self) -> None:
        self.skipped: Counter[str] = Counter()  # by community: texts on which the quick verdict had to stand
        self._waiting: Counter[str] = Counter()
        self._jobs: deque[_Job] = deque()
        self._draining: asyncio.Task[None] | None = None
        self._thread = ThreadPoolExecutor(1, "ingo-encoder")

    async def rescore(
        self, community: Community, requests: Sequence[Request], quick: Sequence[Verdict]
    ) -> list[Verdict]:
        """The final verdicts. Under overload a quick one stands, and keeps its `needs_encoder`."""
        id, loop = community.id, asyncio.get_running_loop()
        doubted = [at for at, verdict in enumerate(quick) if verdict.needs_encoder]
        admitted = doubted[: max(0, MOST_WAITING - self._waiting[id])]
        jobs = {at: _Job(community.overlay.filter, requests[at], loop.create_future()) for at in admitted}
        if jobs:
            self._jobs += jobs.values()
            self._draining = self._draining or asyncio.create_task(self._drain())
            self._waiting[id] += len(jobs)
            try:
                await asyncio.wait([job.verdict for job in jobs.values()], timeout=LONGEST_WAIT)
            finally:
                self._waiting[id] -= len(jobs)
        # Cancelling succeeds only on those that are not done, which the queue then passes over.
        found = {
            at: verdict for at, job in jobs.items() if not job.verdict.cancel() and (verdict := job.verdict.result())
        }
        if len(found) < len(doubted):
            self.skipped[id] += len(doubted) - len(found)
        return [found.get(at, verdict) for at, verdict in enumerate(quick)]

    async def _drain(self) -> None:
        try:
            while self._jobs:
                taken = (self._jobs.popleft() for _ in range(min(BATCH, len(self._jobs))))
                batch = [job for job in taken if not job.verdict.done()]
                for filter in dict.fromkeys(job.filter for job in batch):
                    await self._judge(filter, [job for job in batch if job.filter is filter])
        finally:
            self._draining = None

    async def _judge(self, filter: Filter, jobs: list[_Job]) -> None:
        verdicts: Sequence[Verdict | None] = [None] * len(jobs)
        try:
            verdicts = await asyncio.wrap_future(self._thread.submit(filter.check_many, [job.request for job in jobs]))
        except Exception as error:
            log_failure("The encoder", error)
        for job, verdict in zip(jobs, verdicts, strict=True):
            if not job.verdict.done():
                job.verdict.set_result(verdict)
