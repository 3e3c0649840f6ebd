"""From a platform's event to a stored case or a collected message."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

from sqlite_utils import Database

from ingo_bot.cases.batcher import BATCH, Batcher
from ingo_bot.cases.case import Case
from ingo_bot.cases.docket import Docket
from ingo_bot.cases.screening import screen_message, screen_name
from ingo_bot.cases.window import Windows
from ingo_bot.clock import DAY
from ingo_bot.community import Community
from ingo_bot.errors import log_failure
from ingo_bot.events import Post
from ingo_bot.recent import Recent
from ingo_bot.store.store import Store

REMEMBERED = 50_000
WAITING_CASES = 20_000
WAITING_MESSAGES = 20_000
_DELETED = 0


class Filing(NamedTuple):
    community: Community
    case: Case
    channels: tuple[str, ...]


class Deletion(NamedTuple):
    channel: str
    ids: frozenset[str]


def storable(text: str) -> str:
    """JSON can carry half of a surrogate pair, which UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def tidy(post: Post) -> Post:
    texts = (post.text, post.author.name, *post.extras)
    text, name, *extras = clean = tuple(map(storable, texts))
    return (
        post
        if clean == texts
        else replace(post, text=text, author=replace(post.author, name=name), extras=tuple(extras))
    )


class Intake:
    def __init__(self, store: Store, counts: Counter[str], on_case: Callable[[str], None]) -> None:
        self.windows = Windows()
        self.missed: Counter[str] = Counter()  # by community: messages that could not be checked, or their cases kept
        self.shed: Counter[str] = Counter()  # by community: messages not collected
        self.cases = Batcher(self._store_cases, lambda filing: self.missed.update([filing.community.id]))
        self.messages = Batcher(self._store_messages, lambda item: self.shed.update([item[0].id]))
        self._store, self._counts, self._on_case = store, counts, on_case
        self._seen: Recent[int, int] = Recent(REMEMBERED)
        self._names: Recent[int, None] = Recent(REMEMBERED)

    async def receive(self, community: Community, post: Post) -> None:
        if community.paused or community.config.ignores(post) or self._is_repeat(post):
            return
        self._counts["messages"] += 1
        post = tidy(post)
        try:
            case = screen_message(community, post, self.windows.before(post))
            name_case = screen_name(community, post) if self._is_new_name(community, post) else None
        except Exception as error:
            self.missed[community.id] += 1
            log_failure("Checking a message", error)
            return
        self.windows.add(post, flagged=case is not None)
        if community.learning:
            self._collect(community, post)
        if case or name_case:
            await self.file(community, post, *filter(None, (case, name_case)))

    async def file(self, community: Community, post: Post, *cases: Case) -> None:
        """Store cases now or, if the database is out of reach, as soon as it is back."""
        if len(self.cases.waiting) >= WAITING_CASES:
            self.missed[community.id] += 1
            return
        self.cases.waiting += [Filing(community, case, post.channels) for case in cases]
        if not self.cases.error:
            await self.cases.flush()

    def deleted(self, community: Community, channel: str, ids: Collection[str]) -> None:
        deletion = Deletion(channel, frozenset(ids))
        for id in ids:
            self._seen.put(hash((community.id, channel, id)), _DELETED)
        self.windows.delete(community.id, channel, deletion.ids)
        self.messages.waiting.append((community, deletion))
        self.messages.start()

    def drop(self, community: str) -> None:
        self.windows.forget(community)
        self.cases.waiting[:] = [filing for filing in self.cases.waiting if filing.community.id != community]
        self.messages.waiting[:] = [item for item in self.messages.waiting if item[0].id != community]

    async def flush(self) -> None:
        """Store all that is waiting, or raise StoreError."""
        for batcher in (self.cases, self.messages):
            await batcher.flush()
            if batcher.error:
                raise batcher.error

    def _is_repeat(self, post: Post) -> bool:
        key, content = hash((post.community, post.channel, post.id)), hash((post.text, post.extras))
        seen = self._seen.get(key)
        # A late copy of the original must not pass for an edit back to it.
        if seen in (content, _DELETED) or (seen is not None and not post.edited):
            return True
        self._seen.put(key, content)
        return False

    def _is_new_name(self, community: Community, post: Post) -> bool:
        key = hash((id(community), community.edition, post.author.id, post.author.name))
        new = key not in self._names
        self._names.put(key, None)
        return new and bool(post.author.name)

    def _collect(self, community: Community, post: Post) -> None:
        if post.author.automated or post.author.outsider or not (post.text or post.edited):
            return
        if post.edited:  # it must not bring in what was said before collection began, or has expired
            expired = self._store.now() - community.settings.retention_days * DAY
            if post.time.timestamp() < max(community.config.collecting_since or 0, expired):
                return
        waiting = self.messages.waiting
        if len(waiting) >= WAITING_MESSAGES or len(self.cases.waiting) >= WAITING_CASES // 2:
            self.shed[community.id] += 1
            return
        waiting.append((community, post))
        if len(waiting) >= BATCH and not self.messages.error:
            self.messages.start()

    async def _store_cases(self, filings: list[Filing]) -> None:
        def open_all(db: Database) -> int:
            return sum(
                Docket(self._store.records(db, community.id), community.config).open(case, channels)
                for community, case, channels in filings
            )

        opened = await self._store.write_all(open_all)
        self._counts["cases"] += opened
        for id in {filing.community.id for filing in filings}:
            self._on_case(id)

    async def _store_messages(self, items: list[tuple[Community, Post | Deletion]]) -> None:
        posts: dict[str, list[Post]] = defaultdict(list)
        for community, item in items:
            if isinstance(item, Post) and community.learning:
                posts[community.id].append(item)
        deletions = [(community.id, item) for community, item in items if isinstance(item, Deletion)]

        def apply(db: Database) -> int:
            for id, batch in posts.items():
                self._store.records(db, id).messages.add(batch)
            return sum(self._store.records(db, id).messages.delete(*deletion) for id, deletion in deletions)

        if await self._store.write_all(apply, precious=bool(deletions)):
            self._store.needs_scrub = True
        self._counts["collected"] += sum(map(len, posts.values()))
