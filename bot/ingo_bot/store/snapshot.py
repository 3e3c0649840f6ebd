"""Copying a whole database, and comparing a copy with the database that it is about to replace."""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlite_utils import Database

from ingo_bot.store.records import Records

_LAST_EVENT = "select id, time, event, stamp from audit where community = :community"


def write_copy(db: Database, target: Path) -> None:
    db.conn.execute("vacuum into ?", [str(target)])


def read_copy(source: Path, db: Database) -> bool:
    """Fill an empty database from a file. Returns whether that is a sound ingo database."""
    with closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)) as original:
        original.backup(db.conn)
    return db.table("meta").exists() and bool(db.execute("pragma quick_check").fetchone()[0] == "ok")


def continue_numbering(current: Database, restored: Database) -> None:
    """Keep the numbers that have been given out, so that none is used twice."""
    for name, last in current.execute("select name, seq from sqlite_sequence").fetchall():
        if not restored.execute("update sqlite_sequence set seq = max(seq, ?) where name = ?", [last, name]).rowcount:
            restored.execute("insert into sqlite_sequence values (?, ?)", [name, last])


def copy_erased(current: Database, restored: Database) -> None:
    """Keep the list of erased communities, for the next restore."""
    restored.conn.executemany("replace into erased values (?, ?)", current.execute("select * from erased"))


def continues(current: Records, restored: Records) -> bool:
    """Whether a community's current records grew out of the restored ones, and so know what has happened since."""
    last = restored.run(f"{_LAST_EVENT} order by id desc limit 1").fetchone()
    return last is not None and current.run(f"{_LAST_EVENT} and id = :id", id=last[0]).fetchone() == last


def drop_what_is_gone(current: Records, restored: Records) -> None:
    """Delete the restored messages that have since been deleted, edited or erased, and note a removal since."""
    sql = "select id from messages where community = :community"
    restored.messages.erase(list(set(restored.column(sql)).difference(current.column(sql))))
    restored.run("update communities set left_at = :time where community = :community", time=current.left_at())


def cases_unquoted_since(current: Records, restored: Records) -> list[int]:
    """The cases whose text is in the backup, and has been erased since."""
    sql = "select id from cases where community = :community and content is"
    return list(set(restored.column(f"{sql} not null")).intersection(current.column(f"{sql} null")))
