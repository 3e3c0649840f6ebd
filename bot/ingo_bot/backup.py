"""Copying the database out and back in. A backup is encrypted as the database is, and holds no key."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlite_utils import Database

from ingo_bot.clock import system_clock
from ingo_bot.erasure import finish_forgetting, forget_some_cases
from ingo_bot.errors import StoreError
from ingo_bot.settings import Settings
from ingo_bot.store.database import connect, database_path, explained, open_existing, sole_use, transaction, verify
from ingo_bot.store.keys import Key, load_key
from ingo_bot.store.outbox import ACTIONS
from ingo_bot.store.records import Records
from ingo_bot.store.schema import migrations
from ingo_lexicon.errors import IngoError


def backup(settings: Settings, target: Path) -> None:
    """Write one consistent file, while the bot runs or not."""
    if target.exists():
        raise IngoError(f"{target} already exists: name a new file")
    with open_existing(settings) as (db, _), _drafted(target) as draft:
        db.conn.execute("vacuum into ?", [str(draft)])


def restore(settings: Settings, source: Path, *, replace: bool = False) -> None:
    """Put a backup in place, all at once. It is refused while a bot runs on the data folder."""
    path = database_path(settings)
    if not source.is_file():
        raise IngoError(f"There is no backup at {source}")
    with sole_use(settings):
        if path.exists() and not replace:
            raise IngoError(f"{path} already exists. Back it up, and restore with --replace to overwrite it.")
        key = load_key(settings)
        with _drafted(path) as draft:
            with explained(source), connect(draft) as db:
                with closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)) as original:
                    original.backup(db.conn)
                if not db.table("meta").exists() or db.execute("pragma quick_check").fetchone()[0] != "ok":
                    raise IngoError(f"{source} is damaged, or is not an ingo backup. Nothing was changed.")
                verify(db, key, source)
                migrations.apply(db)
                with transaction(db):
                    _catch_up(db, key, _forgotten(path))
            # Left beside the restored file, the old log would be replayed into it.
            for suffix in ("-wal", "-shm"):
                Path(f"{path}{suffix}").unlink(missing_ok=True)


def _catch_up(db: Database, key: Key, forgotten: list[tuple[str, str, float]]) -> None:
    """Keep a restore from repeating an action, or bringing back what a member has since had erased."""
    now = system_clock().timestamp()
    for community, kind, subject in db.execute(
        "select community, kind, subject from outbox where lane = ?", [ACTIONS]
    ).fetchall():
        records = Records(db, community, key, now)
        if (case := records.cases.get(int(subject))) and kind in case.actions and case.actions[kind].stands:
            case.actions[kind].state = "unknown"
            records.cases.save(case)
            records.outbox.show(case)
    already = set(db.execute(_FORGOTTEN))
    for community, user, time in forgotten:
        if (community, user, time) not in already:
            records = Records(db, community, key, time)
            for ids in records.messages.written_by(user):
                records.messages.erase(ids)
            while forget_some_cases(records, user):
                pass
            finish_forgetting(records, user, learning=records.config().collecting_since is not None)


_FORGOTTEN = "select community, user, time from audit where event = 'forget'"


def _forgotten(path: Path) -> list[tuple[str, str, float]]:
    if path.exists():
        with suppress(StoreError), explained(path), connect(path) as db:  # a damaged database is why one restores
            return list(db.execute(_FORGOTTEN))
    return []


@contextmanager
def _drafted(target: Path) -> Iterator[Path]:
    """A private file that takes the target's place only once it is whole."""
    try:
        with TemporaryDirectory(dir=target.parent, prefix=".ingo-") as folder:
            draft = Path(folder, "draft")
            draft.touch(mode=0o600)
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            draft.replace(target)
    except OSError as error:
        raise IngoError(f"Cannot write {target}: {error.strerror}") from None
