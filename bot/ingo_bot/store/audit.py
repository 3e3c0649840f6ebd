"""Who did what, and when. It holds no message text."""

import json
from typing import NamedTuple

from ingo_bot.domain.handle import Handle, new_stamp
from ingo_bot.store.table import Table
from ingo_bot.store.terms import Entries, term_from
from ingo_lexicon.terms import Term


class Entry(NamedTuple):
    id: int
    time: float
    user: str | None  # None for the bot itself
    event: str
    detail: str


class Change(NamedTuple):
    """The lexicon entries before and after an event, by which it can be reverted."""

    before: Entries
    after: Entries


class Audit(Table):
    def add(self, user: str | None, event: str, detail: str = "", change: Change | None = None) -> Handle:
        stamp = new_stamp()
        id = self.insert(
            "insert into audit values (null, :community, :now, :user, :event, :detail, :changes, :stamp)",
            stamp=stamp,
            user=user,
            event=event,
            detail=detail,
            changes=change and json.dumps(change, ensure_ascii=False),
        )
        return Handle(id, stamp)

    def latest(self, limit: int, offset: int = 0) -> list[Entry]:
        sql = "select id, time, user, event, detail from audit where community = :community order by id desc"
        return [Entry(*row) for row in self.run(f"{sql} limit :limit offset :offset", limit=limit, offset=offset)]

    def count(self) -> int:
        return int(self.value("select count(*) from audit where community = :community"))

    def moderators(self, since: float) -> set[str]:
        """Those who have done anything that only a moderator can."""
        sql = "select distinct user from audit where community = :community and time >= :since and user is not null"
        return set(self.column(f"{sql} and event not in ('appeal', 'forget')", since=since))

    def former_terms(self) -> list[Term]:
        """Every entry that a change has replaced or removed."""
        changes = self.column("select changes from audit where community = :community and changes is not null")
        return [term_from(row) for stored in changes for row in json.loads(stored)[0].values() if row]

    def forgotten(self) -> set[tuple[str, float]]:
        """Who asked to be forgotten, and when."""
        return set(self.run("select user, time from audit where community = :community and event = 'forget'"))

    def change(self, id: int, stamp: str | None = None) -> Change | None:
        sql = "select changes from audit where community = :community and id = :id and stamp = coalesce(:stamp, stamp)"
        stored = self.value(sql, id=id, stamp=stamp)
        if not stored:
            return None
        before, after = (
            {key: term_from(row) if row else None for key, row in side.items()} for side in json.loads(stored)
        )
        return Change(before, after)
