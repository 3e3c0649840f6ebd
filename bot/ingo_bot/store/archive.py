"""Collected messages, as a worker reads them. It imports little, since a command waits for the worker to start."""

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
    "select time, id, user, channel, text from messages where community = ? and time >= ? and (time, id) < (?, ?)"
    " order by time desc, id desc limit ?"
)


@dataclass(frozen=True)
class Archive:
    """Says which messages to read and where, so that neither their reading nor their memory falls on the bot."""

    database: Path
    community: str
    key: Key  # the community's own
    since: float
    size: int

    def messages(self) -> list[Message]:
        """The newest `size`, oldest first. An id is the row's, by which `Messages.text` finds it again."""
        cipher, found, last = Cipher(self.key), list[Message](), (math.inf, 0)
        with closing(sqlite3.connect(f"{self.database.as_uri()}?mode=ro", uri=True, timeout=30)) as db:
            # Each page is its own short read, so none holds up an erasure.
            while rows := db.execute(
                _NEWEST, (self.community, self.since, *last, min(PAGE, self.size - len(found)))
            ).fetchall():
                found += (
                    Message(cipher.open(text).decode(), str(id), user, channel, datetime.fromtimestamp(time, UTC))
                    for time, id, user, channel, text in rows
                )
                last = rows[-1][:2]
        return found[::-1]
