"""Who did what, and when. It holds no message text."""

import json
from typing import NamedTuple

from ingo_bot.store.table import Table
from ingo_bot.store.terms import Entries, term_from


class Entry(NamedTuple):
    id: int
    time: float
    user: str | None  # None for the bot itself
    event: str
    detail: str


class Audit(Table):
    def add(self, user: str | None, event: str, detail: str = "", change: tuple[Entries, Entries] | None = None) -> int:
        """Log an event. A `change` is the lexicon entries before and after it, by which it can be reverted."""
        return self.insert(
            "insert into audit values (null, :community, :now, :user, :event, :detail, :changes)",
            user=user,
            event=event,
            detail=detail,
            changes=change and json.dumps(change, ensure_ascii=False),
        )

    def latest(self, limit: int, offset: int = 0) -> list[Entry]:
        sql = "select id, time, user, event, detail from audit where community = :community order by id desc"
        return [Entry(*row) for row in self.run(f"{sql} limit :limit offset :offset", limit=limit, offset=offset)]

    def count(self) -> int:
        return int(self.value("select count(*) from audit where community = :community"))

    def change(self, id: int) -> tuple[Entries, Entries] | None:
        stored = self.value("select changes from audit where community = :community and id = :id", id=id)
        if not stored:
            return None
        before, after = (
            {key: term_from(row) if row else None for key, row in side.items()} for side in json.loads(stored)
        )
        return before, after
