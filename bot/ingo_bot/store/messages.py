"""Collected messages: encrypted, and under pseudonyms."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import orjson

from ingo_bot.events import Post
from ingo_bot.store.keys import Cipher, Key
from ingo_bot.store.table import Table
from ingo_lexicon.message import Message

PAGE = 5000
SCATTERED_CHUNK = 100  # each of one member's messages lies on pages of its own
_MENTION = re.compile(r"<@!?\w+(?:\|[^<>]*)?>")


def without_mentions(text: str) -> str:
    return _MENTION.sub("<@0>", text)


@dataclass(frozen=True)
class Archive:
    """Messages as stored. Fetching and sending it costs the bot little: whoever reads it does the decrypting."""

    key: Key
    pages: tuple[bytes, ...]
    size: int

    def messages(self) -> list[Message]:
        """Oldest first. An id is the row's, by which `Messages.text` finds it again."""
        cipher = Cipher(self.key)
        return [
            Message(
                cipher.open(bytes.fromhex(text)).decode(), str(id), user, channel, datetime.fromtimestamp(time, UTC)
            )
            for time, id, user, channel, text in sorted(row for page in self.pages for row in orjson.loads(page))
        ]


class Messages(Table):
    def add(self, posts: Sequence[Post]) -> None:
        """Store messages, in place of their earlier versions."""
        texts = self.cipher.seal_all([without_mentions(post.text).encode() for post in posts])
        values: list[object] = []
        for post, text in zip(posts, texts, strict=True):
            user = self._pseudonym(post.author.id)
            values += self.community, post.channel, post.id, user, post.time.timestamp(), text
        # One statement: `executemany` would queue for the interpreter's lock again after every row.
        rows = ",".join(["(?,?,?,?,?,?)"] * len(posts))
        self.db.execute(f"replace into messages (community, channel, message, user, time, text) values {rows}", values)

    def delete(self, channel: str, ids: Iterable[str]) -> int:
        return self.run(
            "delete from messages where community = :community and channel = :channel"
            " and message in (select value from json_each(:ids))",
            channel=channel,
            ids=orjson.dumps(list(ids)).decode(),
        ).rowcount

    def written_by(self, user: str) -> list[list[int]]:
        """Their ids, in chunks. This is a scan: an index by user would dirty a page for every message collected."""
        sql = "select json_group_array(id) from messages indexed by messages_by_time where community = :community"
        ids = orjson.loads(self.value(f"{sql} and user = :user", user=self._pseudonym(user)))
        return [ids[at : at + SCATTERED_CHUNK] for at in range(0, len(ids), SCATTERED_CHUNK)]

    def erase(self, ids: list[int]) -> int:
        sql = "delete from messages where +community = :community and id in (select value from json_each(:ids))"
        return self.run(sql, ids=str(ids)).rowcount

    def close_some(self, channel: str) -> int:
        return self.delete_some("messages", "channel = :channel", channel=channel)

    def expire_some(self, before: float) -> int:
        return self.delete_some("messages", "time < :before", before=before)

    def count(self) -> int:
        return int(self.value("select count(*) from messages where community = :community"))

    def text(self, id: str | None) -> str | None:
        sealed = self.value("select text from messages where community = :community and id = :id", id=id)
        return self.cipher.open(sealed).decode() if sealed else None

    def archive(self, since: float, limit: int) -> Archive:
        """The newest messages. Each page is its own short read, so none holds up an erasure."""
        pages, size, last = [], 0, (float("inf"), 0)
        while size < limit:
            page, count = self.run(
                "select cast(json_group_array(json_array(time, id, user, channel, hex(text))) as blob), count(*)"
                " from (select * from messages where community = :community and time >= :since"
                " and (time, id) < (:time, :id) order by time desc, id desc limit :limit)",
                since=since,
                time=last[0],
                id=last[1],
                limit=min(limit - size, PAGE),
            ).fetchone()
            pages.append(page)
            size += count
            if count < PAGE:
                break
            last = self.run(
                "select time, id from messages where community = :community and (time, id) < (:time, :id)"
                " order by time desc, id desc limit 1 offset :offset",
                time=last[0],
                id=last[1],
                offset=PAGE - 1,
            ).fetchone() or (since, 0)
        return Archive(self.key, tuple(pages), size)

    def _pseudonym(self, user: str) -> str:
        return self.key.fingerprint("user", user)
