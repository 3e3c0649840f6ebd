"""Copying the database out and back in. A backup is encrypted as the database is, and holds no key."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlite_utils import Database

from ingo_bot.clock import system_clock
from ingo_bot.services.restoring import reconcile
from ingo_bot.settings import Settings
from ingo_bot.store import overview, snapshot
from ingo_bot.store.database import connect, database_path, explained, open_existing, sole_use, transaction, verify
from ingo_bot.store.keys import Key, load_key
from ingo_bot.store.records import Records
from ingo_bot.store.schema import migrations
from ingo_lexicon.errors import IngoError


def backup(settings: Settings, target: Path) -> None:
    """Write one consistent file, while the bot runs or not."""
    if target.exists():
        raise IngoError(f"{target} already exists: name a new file")
    with open_existing(settings) as (db, _), _drafted(target) as draft:
        snapshot.write_copy(db, draft)


def restore(settings: Settings, source: Path, *, replace: bool = False) -> list[str]:
    """Put a backup in place, all at once, and return the communities in which that turned collection off.

    It is refused while a bot runs on the data folder.
    """
    path = database_path(settings)
    if not source.is_file():
        raise IngoError(f"There is no backup at {source}")
    with sole_use(settings):
        if path.exists() and not replace:
            raise IngoError(f"{path} already exists. Back it up, and restore with --replace to overwrite it.")
        key = load_key(settings)
        with _drafted(path) as draft:
            with explained(source), connect(draft) as db:
                if not snapshot.read_copy(source, db):
                    raise IngoError(f"{source} is damaged, or is not an ingo backup. Nothing was changed.")
                verify(db, key, source)
                migrations.apply(db)
                with _current(path, key, draft.with_name("current")) as current, transaction(db):
                    ended = _reconcile_all(db, current, key)
            # Left beside the restored file, the old log would be replayed into it.
            for suffix in ("-wal", "-shm"):
                Path(f"{path}{suffix}").unlink(missing_ok=True)
    return ended


def _reconcile_all(db: Database, current: Database | None, key: Key) -> list[str]:
    now = system_clock().timestamp()
    if current:
        snapshot.continue_numbering(current, db)
    ended = [
        id
        for id in overview.communities(db)
        if reconcile(Records(db, id, key, now), Records(current, id, key, now) if current else None)
    ]
    if current:
        snapshot.copy_erased(current, db)
    return ended


@contextmanager
def _current(path: Path, key: Key, scratch: Path) -> Iterator[Database | None]:
    """An up-to-date copy of the database that is being replaced, if it is sound and has the same key."""
    usable = False
    with connect(scratch) as db:
        with suppress(IngoError), explained(path):  # a damaged database is why one restores
            if path.exists() and snapshot.read_copy(path, db):
                verify(db, key, path)
                migrations.apply(db)
                usable = True
        yield db if usable else None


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
