"""Post and refresh cards. Each is drawn when it is sent, so it shows the present state."""

import asyncio
import json
import time
from collections import defaultdict, deque
from dataclasses import replace
from datetime import UTC, datetime

from ingo_bot.cards import Card
from ingo_bot.clock import MINUTE
from ingo_bot.community import Community
from ingo_bot.errors import log
from ingo_bot.platform import Ability, PlatformError, Unanswered
from ingo_bot.store.outbox import CARDS, Job, Posting
from ingo_bot.store.records import Records
from ingo_bot.store.store import Store
from ingo_bot.views.cases import appeal_card, batch_card, case_card
from ingo_bot.views.notices import notice_card
from ingo_bot.views.suggestions import suggestion_card
from ingo_bot.wording import Wording

RAID_ALERTS, RAID_SECONDS = 10, 10  # this many alerts in this time are a raid
GATHER_SECONDS = 2.0  # during one, alerts wait this long for others to share a card with
LARGEST_BATCH = 200
LEEWAY_SECONDS = 10 * MINUTE  # for a slow request, and for a clock that differs from the service's


class Poster:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._alerted: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=RAID_ALERTS))

    async def deliver(self, community: Community, job: Job) -> None:
        id, say, abilities = community.id, community.say, community.abilities
        posting, card = await self._store.read(
            id, lambda records: (records.outbox.posting(job.kind, job.subject), _draw(records, job, say, abilities))
        )
        if card and not posting and job.kind == "case" and await self._group(id):
            return
        if card and posting and not posting.message and (message := await _find(community, posting, card)):
            # Written down at once: the refresh may take off the card what it was found by.
            posting = posting._replace(message=message)
            await self._store.write(id, lambda records: records.outbox.remember(job, posting))
        if card and posting and posting.message:
            await _update(community, posting.channel, posting.message, card)
            if job.kind == "batch":  # each of a raid's actions asks for a refresh
                await asyncio.sleep(GATHER_SECONDS / 4)
        elif card and job.kind != "superseded":
            posting = await self._post(community, job, card, posting)

        def finish(records: Records) -> None:
            records.outbox.finish(job)
            records.outbox.remember(job, None if job.kind in ("notice", "superseded") else posting)

        await self._store.write(id, finish)

    async def _post(self, community: Community, job: Job, card: Card, lost: Posting | None) -> Posting:
        """`lost` is an earlier try, of which no card was found."""
        id, channel = community.id, community.config.alerts or ""
        key = lost.key if lost and lost.channel == channel else community.key.fingerprint("post", channel, str(job.id))
        posting = Posting(channel, key, time.time())  # the real time, which the service's history goes by
        await self._store.write(id, lambda records: records.outbox.remember(job, posting))
        try:
            message = await community.platform.post(id, channel, card, key)
        except PlatformError as error:
            if not isinstance(error, Unanswered):
                await self._store.write(id, lambda records: records.outbox.remember(job, lost))
            raise
        if job.kind == "case":
            self._alerted[id].append(time.monotonic())
        return posting._replace(message=message)

    async def _group(self, community: str) -> bool:
        """In a raid, put the waiting alerts on one card. False if the next one should go out alone."""
        alerted = self._alerted[community]
        raid = len(alerted) == RAID_ALERTS and time.monotonic() - alerted[0] < RAID_SECONDS
        if raid:
            await asyncio.sleep(GATHER_SECONDS)
        waiting = await self._store.read(community, lambda records: records.outbox.unposted_cases(LARGEST_BATCH))
        if len(waiting) < (2 if raid else RAID_ALERTS):
            if raid:
                alerted.clear()
            return False
        await self._store.write(community, lambda records: _make_batch(records, waiting))
        # A backlog of full batches has nothing to wait for.
        alerted.clear()
        alerted.extend([time.monotonic()] * (RAID_ALERTS if len(waiting) < LARGEST_BATCH else 0))
        return True


async def _find(community: Community, posting: Posting, card: Card) -> str | None:
    after, before = (datetime.fromtimestamp(posting.sent + shift, UTC) for shift in (-LEEWAY_SECONDS, LEEWAY_SECONDS))
    try:
        return await community.platform.find(community.id, posting.channel, card, posting.key, after, before)
    except PlatformError as error:
        if error.temporary:
            raise
        return None  # a second card is better than none


async def _update(community: Community, channel: str, message: str, card: Card) -> None:
    try:
        await community.platform.update(community.id, channel, message, card)
    except PlatformError as error:
        if error.temporary:
            raise
        log.info("A card in %s can no longer be edited: %s", community.id, error)


def _make_batch(records: Records, ids: list[int]) -> None:
    records.cases.set_batch(ids)
    records.outbox.cancel("case", ids)
    records.outbox.add(CARDS, "batch", ids[0])


def _draw(records: Records, job: Job, say: Wording, abilities: frozenset[Ability]) -> Card | None:
    """None if its subject is gone."""
    if job.kind == "notice":
        key, values = json.loads(job.subject)
        return notice_card(key, values, say)
    if job.kind in ("suggestion", "superseded"):
        proposal = records.suggestions.get(int(job.subject))
        card = suggestion_card(records, proposal, say) if proposal else None
        return replace(card, quotes=(), buttons=()) if card and job.kind == "superseded" else card
    if job.kind == "batch":
        cases = records.cases.in_batch(int(job.subject))
        return batch_card(cases, say, abilities) if cases else None
    case = records.cases.get(int(job.subject))
    return (appeal_card if job.kind == "appeal" else case_card)(case, say, abilities) if case else None
