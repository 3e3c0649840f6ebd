"""The few queries that span communities. None of them reads any text."""

from sqlite_utils import Database

from ingo_bot.store.runs import Source


def communities(db: Database, account: str | None = None) -> list[str]:
    """Every stored community, or those that a platform's user `account` has joined."""
    sql = "select community from communities where account = coalesce(?, account) order by 1"
    return [row[0] for row in db.execute(sql, [account])]


def due_lanes(db: Database, now: float) -> list[tuple[str, str]]:
    """The community and lane of each job that is due, where the bot has not been removed."""
    sql = (
        "select distinct community, lane from outbox where due <= ?"
        " and community not in (select community from communities where left_at is not null)"
    )
    return db.execute(sql, [now]).fetchall()


def outbox_size(db: Database) -> int:
    return db.table("outbox").count


def unfinished_runs(db: Database) -> list[tuple[int, str, Source]]:
    """The version, community and source of each."""
    return db.execute("select id, community, source from runs where outcome = 'running'").fetchall()


def checkpoint(db: Database) -> float | None:
    """The latest time that the bot is known to have run at."""
    sql = (
        "select coalesce((select cast(value as real) from meta where name = 'clock'),"
        " (select max(time) from (select time from audit union all select created from cases)))"
    )
    time: float | None = db.execute(sql).fetchone()[0]
    return time


def set_checkpoint(db: Database, time: float) -> None:
    db.execute("replace into meta values ('clock', ?)", [time])
