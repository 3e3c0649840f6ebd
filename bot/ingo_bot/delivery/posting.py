"""Post a card exactly once, and refresh it afterwards."""

import asyncio
import secrets
import time
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from ingo_bot.cards import Card, Ref
from ingo_bot.clock import MINUTE
from ingo_bot.delivery.drawing import Drawing, draw
from ingo_bot.domain.case import Case
from ingo_bot.domain.config import Config
from ingo_bot.domain.punishment import is_direct
from ingo_bot.errors import log
from ingo_bot.platform import PlatformError, Unanswered
from ingo_bot.recent import Recent
from ingo_bot.services.community import Community
from ingo_bot.store.outbox import CARDS, Job, Posting
from ingo_bot.store.records import Records

# All set by hand.
BURST_ALERTS, BURST_SECONDS = 10, 10  # after this many alerts in this time, the next ones share a card
GATHER_SECONDS = 2.0  # how long they then wait for others to share it with
LARGEST_BATCH = 200
PING_COOL_DOWN = 10 * MINUTE  # between two pings of one user or role for one category
NEW_SECONDS = MINUTE  # for which a case that joins a posted card calls for a ping
LEEWAY_SECONDS = 10 * MINUTE  # for a slow request, and for a clock that differs from the service's


class CardPoster:
    def __init__(self) -> None:
        self._alerted: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=BURST_ALERTS))
        self._pinged: Recent[tuple[str, Ref, str], float] = Recent(10_000)
        self._session = secrets.token_hex(8)  # keeps a restored database's job numbers from repeating a post's key

    async def deliver(self, community: Community, job: Job) -> None:
        posting = await community.read(lambda records: records.outbox.posting(job.kind, job.subject))
        if not posting and job.kind == "case" and await self._group(community, int(job.subject)):
            return
        drawing = await draw(community, job, posting.channel if posting else None)
        if drawing and posting and not posting.message:
            if message := await _find(community, posting, drawing.card):
                # Written down at once: the refresh may take off the card what it was found by.
                posting = posting._replace(message=message)
                await community.write(lambda records: records.outbox.remember(job, posting))
            else:
                drawing = await draw(community, job, None)  # the channel may have been changed since
        if drawing and posting and posting.message:
            await _update(community, posting.channel, posting.message, drawing.card)
            if job.kind == "batch":  # each of its actions and new messages asks for a refresh
                await self._ping_for_new_cases(community, job, drawing)
                await asyncio.sleep(GATHER_SECONDS / 4)
        elif drawing and job.kind != "superseded":
            posting, drawing = await self._post_or_fall_back(community, job, drawing, posting)

        def finish(records: Records) -> None:
            records.outbox.finish(job)
            records.outbox.remember(job, None if job.kind in ("notice", "superseded") else posting)
            if drawing and drawing.newly_quoted:
                records.cases.set_quoted_in(drawing.newly_quoted, drawing.channel)

        await community.write(finish)

    async def _post_or_fall_back(
        self, community: Community, job: Job, drawing: Drawing, lost: Posting | None
    ) -> tuple[Posting, Drawing]:
        """A card that its route's channel refuses is drawn anew for the alerts channel, with a notice."""
        try:
            return await self._post(community, job, drawing, lost), drawing
        except PlatformError as error:
            alerts, reason = community.config.alerts, error.reasons
            if error.temporary or drawing.channel == alerts or not (other := await draw(community, job, alerts)):
                raise
        await community.write(lambda records: records.outbox.notify("route", reason=reason))
        return await self._post(community, job, other, None), other

    async def _post(self, community: Community, job: Job, drawing: Drawing, lost: Posting | None) -> Posting:
        """`lost` is an earlier try, of which no card was found."""
        channel = drawing.channel
        new_key = community.key.fingerprint("post", channel, self._session, str(job.id))
        key = lost.key if lost and lost.channel == channel else new_key
        posting = Posting(channel, key, time.time())  # the real time, which the service's history goes by
        await community.write(lambda records: records.outbox.remember(job, posting))
        pings = self._pings_due(community, drawing.cases) if job.kind != "appeal" else []
        card = replace(drawing.card, pings=tuple(dict.fromkeys(ref for _, ref, _ in pings)))
        try:
            message = await community.platform.post(community.id, channel, card, key)
        except PlatformError as error:
            if not isinstance(error, Unanswered):
                await community.write(lambda records: records.outbox.remember(job, lost))
            raise
        for ping in pings:
            self._pinged.put(ping, community.now())
        if job.kind == "case":
            self._alerted[community.id].append(time.monotonic())
        return posting._replace(message=message)

    async def _ping_for_new_cases(self, community: Community, job: Job, drawing: Drawing) -> None:
        """An incident may turn urgent after its card is posted, and an edit pings nobody."""
        new = [case for case in drawing.cases if case.created > community.now() - NEW_SECONDS]
        if pings := self._pings_due(community, new):
            for ping in pings:  # first, so that a refusal is not met again at every refresh
                self._pinged.put(ping, community.now())
            card = Card(drawing.card.title, community.wording()("batch.growing"), footer=drawing.card.footer)
            card = replace(card, tone="danger", pings=tuple(dict.fromkeys(ref for _, ref, _ in pings)))
            key = community.key.fingerprint("ping", self._session, str(job.id))
            await community.platform.post(community.id, drawing.channel, card, key)

    def _pings_due(self, community: Community, cases: Sequence[Case]) -> list[tuple[str, Ref, str]]:
        """The community, target and category of each ping that a new card calls for, and that has cooled down."""
        cases = [case for case in cases if case.status == "open"]
        pings = ((community.id, ref, case.category) for case in cases for ref in community.config.pinged(case))
        return [ping for ping in dict.fromkeys(pings) if self._pinged.get(ping, 0) + PING_COOL_DOWN <= community.now()]

    async def _group(self, community: Community, next_case: int) -> bool:
        """In a burst, put the waiting alerts on one card. False if the next one should go out alone."""
        alerted = self._alerted[community.id]
        burst = len(alerted) == BURST_ALERTS and time.monotonic() - alerted[0] < BURST_SECONDS
        if burst:
            alerted.clear()
            await asyncio.sleep(GATHER_SECONDS)
        fewest = 2 if burst else BURST_ALERTS
        waiting = await community.read(lambda records: _groupable(records, community.config, fewest))
        if len(waiting) < fewest or next_case not in waiting:
            return False
        await community.write(lambda records: _make_batch(records, waiting))
        if len(waiting) < LARGEST_BATCH:  # a backlog of full batches has nothing to wait for
            alerted.extend([time.monotonic()] * BURST_ALERTS)
        return True


def _groupable(records: Records, config: Config, fewest: int) -> list[int]:
    """The alerts that wait for a card and may share one.

    A member who was only reported, or who quotes abuse to ask for help, must not be banned along with raiders.
    """
    ids = records.outbox.unposted_cases(LARGEST_BATCH)
    cases = records.cases.get_all(ids) if len(ids) >= fewest else []
    return [case.id for case in cases if config.may_share_card(case) and _is_own_offence(case)]


def _is_own_offence(case: Case) -> bool:
    return case.kind not in ("report", "manual") and (not case.content or any(map(is_direct, case.content.evidence)))


def _make_batch(records: Records, ids: list[int]) -> None:
    records.cases.set_batch(ids)
    records.outbox.cancel("case", ids)
    records.outbox.add(CARDS, "batch", ids[0])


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
