"""Storing cases and collected messages in batches, and holding them while the database is out of reach."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

from sqlite_utils import Database

from ingo_bot.domain.case import Case
from ingo_bot.events import Post
from ingo_bot.services.cases.floods import add_to_incident
from ingo_bot.services.cases.workflow import CaseWorkflow, Draft
from ingo_bot.services.community import Community
from ingo_bot.services.intake.batcher import BATCH, Batcher
from ingo_bot.store.store import Store

# Both set by hand, to bound the memory of a long outage.
WAITING_CASES = 20_000
WAITING_MESSAGES = 20_000


class Deletion(NamedTuple):
    channel: str
    ids: frozenset[str]


class IntakeWriter:
    def __init__(self, store: Store, counts: Counter[str], on_case: Callable[[str], None]) -> None:
        """`on_case` is called with a community's id once its cases are stored."""
        self.missed: Counter[str] = Counter()  # by community: messages that could not be checked, or their cases kept
        self.shed: Counter[str] = Counter()  # by community: messages not collected
        self.cases = Batcher(self._store_cases, lambda item: self.missed.update([item[0].id]))
        self.messages = Batcher(self._store_messages, lambda item: self.shed.update([item[0].id]))
        self._store, self._counts, self._on_case = store, counts, on_case

    @property
    def failing(self) -> bool:
        return bool(self.cases.error or self.messages.error)

    async def file(self, community: Community, *drafts: Draft) -> None:
        """Store cases now or, if the database is out of reach, as soon as it is back."""
        if len(self.cases.waiting) >= WAITING_CASES:
            self.missed[community.id] += 1
            return
        self.cases.waiting += [(community, draft) for draft in drafts]
        if not self.cases.error:
            await self.cases.flush()

    def collect(self, community: Community, post: Post) -> None:
        """Store a message soon. Under overload it is dropped, so that cases are not."""
        waiting = self.messages.waiting
        if len(waiting) >= WAITING_MESSAGES or len(self.cases.waiting) >= WAITING_CASES // 2:
            self.shed[community.id] += 1
            return
        waiting.append((community, post))
        if len(waiting) >= BATCH and not self.messages.error:
            self.messages.start()

    def delete(self, community: Community, deletion: Deletion) -> None:
        self.messages.waiting.append((community, deletion))
        self.messages.start()

    def discard(self, community: str) -> None:
        """Drop all of a community's that is waiting."""
        self.cases.waiting[:] = [item for item in self.cases.waiting if item[0].id != community]
        self.messages.waiting[:] = [item for item in self.messages.waiting if item[0].id != community]

    async def flush(self) -> None:
        """Store all that is waiting, or raise StoreError."""
        for batcher in (self.cases, self.messages):
            await batcher.flush()
            if batcher.error:
                raise batcher.error

    async def _store_cases(self, items: list[tuple[Community, Draft]]) -> None:
        def open_all(db: Database) -> int:
            workflows = ((CaseWorkflow(self._store.records(db, c.id), c.config), draft) for c, draft in items)
            return sum(_open(workflow, draft) is not None for workflow, draft in workflows)

        opened = await self._store.write_all(open_all)
        self._counts["cases"] += opened
        for id in {community.id for community, _ in items}:
            self._on_case(id)

    async def _store_messages(self, items: list[tuple[Community, Post | Deletion]]) -> None:
        posts: dict[str, list[Post]] = defaultdict(list)
        for community, item in items:
            if isinstance(item, Post) and community.collects:
                posts[community.id].append(item)
        deletions = [(community.id, item) for community, item in items if isinstance(item, Deletion)]

        def apply(db: Database) -> int:
            for id, batch in posts.items():
                self._store.records(db, id).messages.add(batch)
            return sum(self._store.records(db, id).messages.delete(*deletion) for id, deletion in deletions)

        if await self._store.write_all(apply, durable=bool(deletions)):
            self._store.needs_scrub = True
        self._counts["collected"] += sum(map(len, posts.values()))


def _open(workflow: CaseWorkflow, draft: Draft) -> Case | None:
    return add_to_incident(workflow, draft) if draft.case.kind == "flood" else workflow.open(draft)
