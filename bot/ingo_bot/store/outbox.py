"""What the bot still owes the platform. A job is written in the same transaction as its cause."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from ingo_bot.cases.case import Case
from ingo_bot.store.table import Table

CARDS, ACTIONS = "cards", "actions"
LANES = (ACTIONS, CARDS)


class Job(NamedTuple):
    id: int
    kind: str  # case, batch, appeal, suggestion or notice; delete, warn, timeout, lift, answer or reload
    subject: str
    attempts: int


class Outbox(Table):
    def add(self, lane: str, kind: str, subject: object) -> None:
        # A repeat gets a new id, so finishing a job that is already on its way does not finish this one.
        self.run(
            "replace into outbox (community, lane, kind, subject) values (:community, :lane, :kind, :subject)",
            lane=lane,
            kind=kind,
            subject=str(subject),
        )

    def show(self, case: Case) -> None:
        """Post or refresh the cards that show a case."""
        self.add(CARDS, "batch" if case.batch else "case", case.batch or case.id)
        if case.appeal:
            self.add(CARDS, "appeal", case.id)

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

    def hurry(self) -> None:
        self.run("update outbox set attempts = 0, due = 0 where community = :community and lane = :lane", lane=CARDS)

    def count(self) -> int:
        return int(self.value("select count(*) from outbox where community = :community"))

    def posted(self, kind: str, subject: object) -> tuple[str, str] | None:
        """The channel and id of a card."""
        sql = "select channel, message from cards where community = :community and kind = :kind and subject = :subject"
        row: tuple[str, str] | None = self.run(sql, kind=kind, subject=str(subject)).fetchone()
        return row

    def remember(self, job: Job, channel: str, message: str) -> None:
        sql = "replace into cards values (:community, :kind, :subject, :channel, :message)"
        self.run(sql, kind=job.kind, subject=job.subject, channel=channel, message=message)

    def forget_card(self, kind: str, subject: object) -> None:
        """Have a card posted anew the next time it is shown."""
        sql = "delete from cards where community = :community and kind = :kind and subject = :subject"
        self.run(sql, kind=kind, subject=str(subject))
