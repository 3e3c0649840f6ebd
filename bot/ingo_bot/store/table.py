"""What the tables share."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sqlite_utils import Database

from ingo_bot.store.keys import Cipher, Key

CHUNK = 500  # rows that a long job changes in one transaction, so that new cases never wait for it


@dataclass
class Table:
    """One community's rows at one moment. Statements may use `:community` and `:now`."""

    db: Database
    community: str
    key: Key  # the community's own
    now: float

    @cached_property
    def cipher(self) -> Cipher:
        return Cipher(self.key)

    def run(self, sql: str, /, **values: object) -> sqlite3.Cursor:
        return self.db.execute(sql, {"community": self.community, "now": self.now, **values})

    def run_rows(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        """Put rows, each after the community, in place of `{}`.

        `executemany` would queue for the interpreter's lock again after every row.
        """
        for at in range(0, len(rows), CHUNK):
            some = rows[at : at + CHUNK]
            places = ",".join([f"(?{',?' * len(some[0])})"] * len(some))
            self.db.execute(sql.format(places), [value for row in some for value in (self.community, *row)])

    def value(self, sql: str, /, **values: object) -> Any:
        row = self.run(sql, **values).fetchone()
        return row and row[0]

    def column(self, sql: str, /, **values: object) -> list[Any]:
        return [row[0] for row in self.run(sql, **values)]

    def insert(self, sql: str, /, **values: object) -> int:
        return self.run(sql, **values).lastrowid or 0

    def delete_some(self, table: str, where: str = "true", /, **values: object) -> int:
        rows = f"select rowid from {table} where community = :community and {where} limit {CHUNK}"
        return self.run(f"delete from {table} where rowid in ({rows})", **values).rowcount
