"""Collected messages, as a worker reads them. It imports little, since a command waits for the worker to start."""

import json
import math
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from ingo_bot.store.keys import Cipher, Key
from ingo_lexicon.message import Message

PAGE = 5000
_NEWEST = (
    "select time, id, user, channel, text from messages where community = :community and time >= :since"
    " and (time, id) < (:time, :id)"
    " and (:all or +channel in (select value from json_each(:channels))) order by time desc, id desc limit :limit"
)


@dataclass(frozen=True)
class Archive:
    """A query for a community's collected messages, which a worker process can run by itself."""

    database: Path
    community: str
    key: Key  # the community's own
    since: float
    size: int  # the most that are read
    channels: tuple[str, ...] | None = None  # the only ones to read, if not all

    def messages(self) -> list[Message]:
        """The newest `size`, oldest first. An id is the row's, by which `Messages.get` finds it again."""
        cipher, found = Cipher(self.key), list[Message]()
        where = {"community": self.community, "since": self.since, "time": math.inf, "id": 0}
        where |= {"all": self.channels is None, "channels": json.dumps(self.channels)}
        with self._connect() as db:
            # Each page is its own short read, so none holds up an erasure.
            while rows := db.execute(_NEWEST, where | {"limit": min(PAGE, self.size - len(found))}).fetchall():
                found += (
                    Message(cipher.open(text).decode(), str(id), user, channel, datetime.fromtimestamp(time, UTC))
                    for time, id, user, channel, text in rows
                )
                where["time"], where["id"] = rows[-1][:2]
        return found[::-1]

    def cache(self) -> dict[str, bytes]:
        """What earlier runs computed, by message id."""
        cipher = Cipher(self.key)
        with self._connect() as db:
            rows = db.execute("select id, entry from message_cache where community = ?", [self.community]).fetchall()
        return {str(id): cipher.open(entry) for id, entry in rows}

    def _connect(self) -> "closing[sqlite3.Connection]":
        return closing(sqlite3.connect(f"{self.database.as_uri()}?mode=ro", uri=True, timeout=30))
