"""Runs each community's two lanes of the outbox, so that a stuck card never delays an action, nor the reverse."""

import asyncio
import math
from collections import Counter
from contextlib import suppress

from ingo_bot.clock import HOUR, MINUTE
from ingo_bot.delivery.actions import carry_out
from ingo_bot.delivery.posting import CardPoster
from ingo_bot.domain.case import NEEDS
from ingo_bot.errors import StoreError, log, log_failure
from ingo_bot.platform import Ability, PlatformError
from ingo_bot.services.community import Community, CommunityRegistry
from ingo_bot.store import overview
from ingo_bot.store.outbox import ACTIONS, CARDS, LANES, Job
from ingo_bot.store.store import Store
from ingo_bot.views.notices import notice_card

Lane = tuple[str, str]  # the community, and ACTIONS or CARDS

GRACE_SECONDS = 2  # at shutdown, for a request that is on its way
LONGEST_RETRY = 5 * MINUTE


class OutboxWorker:
    def __init__(self, store: Store, communities: CommunityRegistry, counts: Counter[str]) -> None:
        self.refused: dict[str, PlatformError] = {}  # by community: why its moderators' channel takes no cards
        self._store, self._communities, self._counts = store, communities, counts
        self._poster = CardPoster()
        self._running: dict[Lane, asyncio.Task[None]] = {}
        self._woken: set[Lane] = set()
        self._held: dict[Lane, float] = {}
        self._closing = False

    @property
    def tasks(self) -> list["asyncio.Task[None]"]:
        return list(self._running.values())

    def wake(self, community: str) -> None:
        """Have a community's lanes look for jobs."""
        for name in LANES:
            self._wake((community, name))

    async def wake_due(self) -> None:
        """Find what is left from before a restart, is to be tried again, or was added by another process."""
        for lane in await self._store.read_all(lambda db: overview.due_lanes(db, self._store.now())):
            self._wake(lane)

    async def resume(self, community: str) -> None:
        """Try the waiting cards again now, as the moderators' channel has changed."""
        self._held.pop((community, CARDS), None)
        await self._store.write(community, lambda records: records.outbox.retry_cards())
        self.refused.pop(community, None)
        self.wake(community)

    async def announce(self, community: Community, key: str, **values: object) -> None:
        """Post a notice without the outbox, for when the database is the trouble."""
        if channel := community.config.alerts:
            card = notice_card(key, values, community.wording())
            with suppress(PlatformError):
                await community.platform.post(community.id, channel, card, f"{key}-{self._store.now():.0f}")

    async def stop(self, community: str | None = None) -> None:
        """End a community's lanes or, given None, every lane for good."""
        tasks = [task for lane, task in self._running.items() if community in (None, lane[0])]
        self._closing |= community is None
        if tasks and self._closing:
            await asyncio.wait(tasks, timeout=GRACE_SECONDS)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        if community:
            self.refused.pop(community, None)

    def _wake(self, lane: Lane) -> None:
        self._woken.add(lane)
        if lane not in self._running and self._is_open(lane):
            self._running[lane] = asyncio.create_task(self._drain(lane))

    def _is_open(self, lane: Lane) -> bool:
        return (
            not self._closing and self._communities.is_served(lane[0]) and self._held.get(lane, 0) <= self._store.now()
        )

    async def _drain(self, lane: Lane) -> None:
        id, name = lane
        try:
            community = await self._communities.get(id)
            if name == CARDS and not community.config.alerts:
                self._held[lane] = math.inf  # until `resume`
            while lane in self._woken and self._is_open(lane):
                self._woken.discard(lane)
                if job := await self._store.read(id, lambda records: records.outbox.next(name)):
                    await self._attempt(community, name, job)
                    self._woken.add(lane)
        except StoreError:
            self._held[lane] = self._store.now() + 1
        except Exception as error:
            log_failure("Delivery", error)
            self._held[lane] = self._store.now() + MINUTE
        finally:
            del self._running[lane]

    async def _attempt(self, community: Community, lane: str, job: Job) -> None:
        try:
            if lane == ACTIONS:
                await carry_out(community, job)
                self._wake((community.id, CARDS))
            else:
                await self._poster.deliver(community, job)
                self.refused.pop(community.id, None)
            self._counts["deliveries"] += 1
        except PlatformError as error:
            await self._retry(community, lane, job, error)
        except StoreError:
            raise
        except Exception as error:  # set aside, so that it does not block the jobs behind it
            log_failure("Delivery", error)
            await self._store.write(community.id, lambda records: records.outbox.postpone(job, HOUR))

    async def _retry(self, community: Community, lane: str, job: Job, error: PlatformError) -> None:
        self._counts["delivery_failures"] += 1
        if error.temporary:
            delay = hold = error.retry_after or min(2 ** min(job.attempts, 10), LONGEST_RETRY)
        else:
            # Discord bans a client for too many refused requests, so the whole lane slows down.
            delay, hold = min(MINUTE * 2 ** min(job.attempts + 1, 10), HOUR), MINUTE
            if community.id not in self.refused:
                log.warning("Cannot post to the moderators' channel of %s: %s", community.id, error)
            self.refused[community.id] = error
        # The job falls due first, so that it keeps its place in the lane.
        await self._store.write(community.id, lambda records: records.outbox.postpone(job, delay))
        if NEEDS.get(job.kind) is not Ability.WARN:  # direct messages have a limit of their own, which a raid meets
            self._held[community.id, lane] = self._store.now() + hold
