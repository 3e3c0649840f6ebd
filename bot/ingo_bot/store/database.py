"""Opening the database, for the bot or for a command beside it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlite_utils import Database

from ingo_bot.clock import Clock, system_clock
from ingo_bot.errors import StoreError
from ingo_bot.settings import Settings
from ingo_bot.store import overview
from ingo_bot.store.keys import Key, load_key
from ingo_bot.store.records import Records
from ingo_bot.store.schema import migrations
from ingo_lexicon.errors import IngoError


def database_path(settings: Settings) -> Path:
    return settings.data_dir / "ingo.db"


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into one line that names the file."""
    try:
        yield
    except sqlite3.Error as error:
        raise StoreError(f"Cannot use the database {path}: {error}") from error


@contextmanager
def sole_use(settings: Settings) -> Iterator[None]:
    """Keep any other bot out of the data folder. The system frees the lock if this process is killed."""
    lock = FileLock(settings.data_dir / "ingo.lock", thread_local=False)
    try:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise IngoError(f"Another ingo is running on the data folder {settings.data_dir}. Stop it first.") from None
    except OSError as error:
        raise IngoError(f"Cannot use the data folder {settings.data_dir}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()


def connect(path: Path, wait: float = 5) -> Database:
    # With recursive triggers, the deletion inside a `replace` fires triggers too.
    db = Database(
        sqlite3.connect(path, timeout=wait, check_same_thread=False), execute_plugins=False, recursive_triggers=True
    )
    db.execute("pragma secure_delete = on")
    return db


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    # A deferred transaction fails at once if another process writes between its first read and its first write.
    db.conn.execute("begin immediate")
    try:
        yield
        db.conn.commit()
    except BaseException:
        db.conn.rollback()
        raise


def prepare(settings: Settings) -> Key:
    """Create or migrate the database, and return its key."""
    path = database_path(settings)
    key = load_key(settings, create=not path.exists())
    path.touch(mode=0o600)
    with explained(path), connect(path) as db:
        verify(db, key, path)
        db.enable_wal()
        migrations.apply(db)
        with transaction(db):
            db.execute("insert or ignore into meta values ('key', ?)", [key.fingerprint("check")])
    return key


def verify(db: Database, key: Key, path: Path) -> None:
    if not db.table("meta").exists():
        return
    if any(row["value"] != key.fingerprint("check") for row in db.query("select value from meta where name = 'key'")):
        raise IngoError(f"The encryption key is not the one that {path} was written with. Nothing was changed.")
    with Database(memory=True) as empty:
        known = {migration.name for migration in migrations.pending(empty)}
    if any(migration.name not in known for migration in migrations.applied(db)):
        raise IngoError(f"{path} was written by a newer ingo. Upgrade ingo to open it.")


@contextmanager
def open_existing(settings: Settings) -> Iterator[tuple[Database, Key]]:
    """The database of a bot that may be running."""
    path = database_path(settings)
    if not path.exists():
        raise IngoError(f"There is no database in {settings.data_dir}: the bot has not run with this data folder")
    key = load_key(settings)
    with explained(path), connect(path, wait=30) as db:
        verify(db, key, path)
        migrations.apply(db)
        yield db, key


@contextmanager
def open_records(settings: Settings, community: str | None, clock: Clock = system_clock) -> Iterator[Records]:
    """A community's records, safely while the bot runs. None stands for the only community."""
    with open_existing(settings) as (db, key):
        known = overview.communities(db)
        matches = [name for name in known if community in (None, name, name.partition(":")[2])]
        if len(matches) != 1:
            problem = f"There is no community {community}" if community and not matches else "Name one community"
            raise IngoError(f"{problem}. The bot knows: {', '.join(known[:20]) or 'none yet'}")
        yield Records(db, matches[0], key, clock().timestamp())
