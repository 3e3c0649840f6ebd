"""The transactional outbox: cards and actions to be sent, each written in one transaction with its cause."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from ingo_bot.domain.case import Case
from ingo_bot.store.table import Table

CARDS, ACTIONS = "cards", "actions"
LANES = (ACTIONS, CARDS)
REDRAWS_AT_ONCE, REDRAW_SECONDS = 10, 2  # Slack takes fifty edits a minute, and a refused one holds up the lane

Subject = tuple[str, object]  # a card's kind, and what it shows
_CARD = "community = :community and kind = :kind and subject = :subject"


class Job(NamedTuple):
    id: int
    kind: str  # a kind of card; or an action on a case, `reload` or `slow_mode`
    subject: str
    attempts: int


class Posting(NamedTuple):
    """A card that was sent. It is written down first, so that one whose answer never came can be looked for."""

    channel: str
    key: str
    sent: float
    message: str | None = None  # its id, once it is known to have arrived


def cards_of(case: Case) -> list[Subject]:
    """The cards that may show it. One on an incident's card may have had its own before."""
    others: list[Subject] = [("batch", case.batch), ("appeal", case.id if case.appeal else None)]
    return [("case", case.id), *(card for card in others if card[1])]


class Outbox(Table):
    def add(self, lane: str, kind: str, subject: object, due: float = 0) -> None:
        # A repeat gets a new id, so finishing a job that is already on its way does not finish this one.
        self.run(
            "replace into outbox (community, lane, kind, subject, due)"
            " values (:community, :lane, :kind, :subject, :due)",
            lane=lane,
            kind=kind,
            subject=str(subject),
            due=due,
        )

    def show(self, case: Case) -> None:
        """Post or refresh the cards that show a case."""
        for kind, subject in cards_of(case):
            if not (kind == "case" and case.batch) or self.posting(kind, subject):
                self.add(CARDS, kind, subject)

    def redraw(self, cards: Iterable[Subject]) -> None:
        """Refresh many cards, slowly enough that new alerts go out between them."""
        sql = "select max(due) from outbox where community = :community and lane = :lane and attempts = 0"
        last = self.value(sql, lane=CARDS) or 0
        due = max(last, self.now - REDRAWS_AT_ONCE * REDRAW_SECONDS)
        for kind, subject in dict.fromkeys(cards):
            if self.posting(kind, subject):
                self.add(CARDS, kind, subject, due := due + REDRAW_SECONDS)
            elif self.value(f"select id from outbox where {_CARD}", kind=kind, subject=str(subject)):
                self.add(CARDS, kind, subject)  # it may be drawn already, and about to be posted

    def notify(self, key: str, /, **values: object) -> None:
        """Tell the moderators something, by its key under `notice` in the wording catalogue."""
        self.add(CARDS, "notice", json.dumps([key, values]))

    def next(self, lane: str) -> Job | None:
        row = self.run(
            "select id, kind, subject, attempts from outbox"
            " where community = :community and lane = :lane and due <= :now order by id limit 1",
            lane=lane,
        ).fetchone()
        return Job(*row) if row else None

    def unposted_cases(self, limit: int) -> list[int]:
        return self.column(
            "select cast(subject as integer) from outbox where community = :community and kind = 'case' and not exists"
            " (select 1 from cards where community = :community and kind = 'case' and subject = outbox.subject)"
            " order by id limit :limit",
            limit=limit,
        )

    def finish(self, job: Job) -> None:
        self.run("delete from outbox where community = :community and id = :id", id=job.id)

    def cancel(self, kind: str, subjects: Iterable[object]) -> None:
        self.run(
            "delete from outbox where community = :community and kind = :kind"
            " and subject in (select value from json_each(:subjects))",
            kind=kind,
            subjects=json.dumps([str(subject) for subject in subjects]),
        )

    def postpone(self, job: Job, seconds: float) -> None:
        sql = (
            "update outbox set attempts = attempts + 1, due = :now + :seconds where community = :community and id = :id"
        )
        self.run(sql, id=job.id, seconds=seconds)

    def subjects(self, kind: str) -> list[str]:
        return self.column("select subject from outbox where community = :community and kind = :kind", kind=kind)

    def release(self, after: float) -> None:
        """Make the jobs that are due later than this due now."""
        self.run("update outbox set due = 0 where community = :community and due > :after", after=after)

    def retry_cards(self) -> None:
        sql = "update outbox set attempts = 0, due = 0 where community = :community and lane = :lane and attempts > 0"
        self.run(sql, lane=CARDS)

    def count(self) -> int:
        return int(self.value("select count(*) from outbox where community = :community"))

    def posting(self, kind: str, subject: object) -> Posting | None:
        sql = f"select channel, key, sent, message from cards where {_CARD}"
        row = self.run(sql, kind=kind, subject=str(subject)).fetchone()
        return Posting(*row) if row else None

    def remember(self, job: Job, posting: Posting | None) -> None:
        """Where a job's card is or, given None, that it has none to refresh."""
        self.run(f"delete from cards where {_CARD}", kind=job.kind, subject=job.subject)
        if posting:
            sql = "insert into cards values (:community, :kind, :subject, :channel, :key, :sent, :message)"
            self.run(sql, kind=job.kind, subject=job.subject, **posting._asdict())

    def supersede(self, suggestion: int) -> None:
        """Have a suggestion posted anew, and take the quotes off its old card, which no erasure would find again."""
        sql = f"update or replace cards set kind = 'superseded' where {_CARD}"
        if self.run(sql, kind="suggestion", subject=str(suggestion)).rowcount:
            self.add(CARDS, "superseded", suggestion)
