"""Collected messages: encrypted, and under pseudonyms."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

import orjson

from ingo_bot.events import Post
from ingo_bot.store.archive import Archive
from ingo_bot.store.table import Table
from ingo_lexicon.message import Message

AROUND_SECONDS = 6 * 3600  # set by hand: messages further apart are no conversation, and are slow to find
SCATTERED_CHUNK = 100  # each of one member's messages lies on pages of its own
_MENTION = re.compile(r"<@!?\w+(?:\|[^<>]*)?>")


def without_mentions(text: str) -> str:
    return _MENTION.sub("<@0>", text)


class Messages(Table):
    def add(self, posts: Sequence[Post]) -> None:
        """Store messages, in place of their earlier versions."""
        texts = self.cipher.seal_all([without_mentions(post.text).encode() for post in posts])
        self.run_rows(
            "replace into messages (community, channel, message, user, time, text) values {}",
            [
                (post.channel, post.id, self.pseudonym(post.author.id), post.time.timestamp(), text)
                for post, text in zip(posts, texts, strict=True)
            ],
        )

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
        ids = orjson.loads(self.value(f"{sql} and user = :user", user=self.pseudonym(user)))
        return [ids[at : at + SCATTERED_CHUNK] for at in range(0, len(ids), SCATTERED_CHUNK)]

    def erase(self, ids: list[int]) -> int:
        sql = "delete from messages where +community = :community and id in (select value from json_each(:ids))"
        return self.run(sql, ids=str(ids)).rowcount

    def delete_some_in(self, channel: str) -> int:
        return self.delete_some("messages", "channel = :channel", channel=channel)

    def expire_some(self, before: float) -> int:
        return self.delete_some("messages", "time < :before", before=before)

    def cache(self, entries: Mapping[str, bytes]) -> None:
        """Keep what a run computed for messages, by the ids that `Archive` gave them. Each goes with its message."""
        sealed = self.cipher.seal_all(list(entries.values()))
        self.run_rows(
            "replace into message_cache select id, community, column3 from (values {}) join messages"
            " on id = column2 and community = column1",
            [(int(id), entry) for id, entry in zip(entries, sealed, strict=True)],
        )

    def clear_cache(self) -> None:
        self.run("delete from message_cache where community = :community")

    def count(self) -> int:
        return int(self.value("select count(*) from messages where community = :community"))

    def channels(self) -> list[str]:
        """Every channel that has a message here. It hops along the index, where `distinct` would read all of it."""
        following = "select min(channel) from messages where community = :community and channel >"
        return self.column(
            f"with recursive found(name) as ({following} '' union all select ({following} name) from found"
            " where name is not null) select name from found where name is not null"
        )

    def get(self, id: str | None) -> Message | None:
        """A message's text and channel, by the id that `Archive` gave it."""
        row = self.run("select text, channel from messages where community = :community and id = :id", id=id).fetchone()
        return Message(self.cipher.open(row[0]).decode(), id, channel=row[1]) if row else None

    def around(self, channel: str, message: str, count: int) -> tuple[list[Message], list[Message]]:
        """Up to `count` messages of a channel before one, and after it, each oldest first."""
        sql = "select time from messages where community = :community and channel = :channel and message = :id"
        values = {"channel": channel, "count": count, "time": self.value(sql, channel=channel, id=message)}

        def nearest(side: str) -> list[Message]:
            sql = "select text, message, user, time from messages where community = :community and +channel = :channel"
            return [
                Message(self.cipher.open(text).decode(), id, user, channel, datetime.fromtimestamp(time, UTC))
                for text, id, user, time in self.run(f"{sql} and {side} limit :count", **values)
            ]

        before = nearest(f"time < :time and time > :time - {AROUND_SECONDS} order by time desc")
        return before[::-1], nearest(f"time > :time and time < :time + {AROUND_SECONDS} order by time")

    def archive(self, since: float, limit: int) -> Archive:
        sql = "select count(*) from (select 1 from messages where community = :community and time >= :since limit :n)"
        database = Path(self.value("select file from pragma_database_list where name = 'main'"))
        return Archive(database, self.community, self.key, since, self.value(sql, since=since, n=limit))

    def pseudonym(self, user: str) -> str:
        return self.key.fingerprint("user", user)
