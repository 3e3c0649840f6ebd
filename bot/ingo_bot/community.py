"""A community as it is held in memory. Each change is stored first, and then takes effect."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from ingo_bot.config import Config
from ingo_bot.errors import Refusal, StoreError, log_failure
from ingo_bot.platform import Ability, Platform
from ingo_bot.settings import Settings
from ingo_bot.store.records import Records, community_key
from ingo_bot.store.store import Store
from ingo_bot.store.terms import Entries, key_of, keys_for
from ingo_bot.wording import Wording
from ingo_filter import Detector, Filter, Verdict
from ingo_filter.models.community import Model
from ingo_lexicon.formats import MOST_PATTERNS, MOST_TERMS
from ingo_lexicon.message import Message
from ingo_lexicon.packs import pack_terms
from ingo_lexicon.terms import Term

LARGE_LEXICON, LARGEST_OVERLAY = 1000, 500


@cache
def built_in() -> dict[str, Term]:
    return {key_of(term): term for term in pack_terms()}


def warmed(filter: Filter) -> Filter:
    """Have it load what it needs now, so that no message waits for that, or is the first to find it broken."""
    for text in ("this is grass", "これは野菜です"):
        filter.check(text)
    return filter


def live_model(records: Records) -> Model | None:
    stored = records.runs.model(records.runs.live())
    return Model.from_bytes(stored) if stored else None


def _amend(own: dict[str, Term], entries: Entries) -> tuple[Entries, dict[str, Term]]:
    """What the entries replace, and the lexicon with them. It has a file's limits, so that its export imports."""
    amended = {key: term for key, term in {**own, **entries}.items() if term}
    if len(amended) > MOST_TERMS:
        raise Refusal("too_many_terms", most=MOST_TERMS)
    if any(term and term.is_regex for term in entries.values()) and (
        sum(term.is_regex for term in amended.values()) > MOST_PATTERNS
    ):
        raise Refusal("too_many_patterns", most=MOST_PATTERNS)
    return {key: own.get(key) for key in entries}, amended


class _Whole(NamedTuple):
    """The filter as last built whole. A large lexicon takes seconds to build, so a few changes are laid over it."""

    filter: Filter
    own: dict[str, Term]

    def suits(self, own: dict[str, Term], changed: set[str]) -> bool:
        uncovers_built_in = (key in self.own and key not in own and key in built_in() for key in changed)
        return len(own) > LARGE_LEXICON and len(changed) <= LARGEST_OVERLAY and not any(uncovers_built_in)

    def overlaid(self, own: dict[str, Term], changed: set[str]) -> Filter:
        new, old = ([entries[key] for key in sorted(changed) if key in entries] for entries in (own, self.own))
        return self.filter.with_terms(new, without=old)


class Community:
    def __init__(
        self, id: str, platform: Platform, store: Store, settings: Settings, detectors: Sequence[Detector]
    ) -> None:
        self.id, self.platform, self.store, self.settings = id, platform, store, settings
        self.key = community_key(store.key, id)
        self.config = Config()
        self.own: dict[str, Term] = {}
        self.model: Model | None = None
        self.model_damaged = False
        self.filter = Filter(detectors=detectors)
        self.edition = 0  # counts the changes after which the same text may be judged otherwise
        self.excuses: set[str] = set()
        self._detectors = detectors
        self._whole = _Whole(self.filter, {})
        self._changed: set[str] = set()  # the keys changed since then
        self._changing = asyncio.Lock()

    @property
    def say(self) -> Wording:
        return Wording(self.config.language or self.settings.language)

    @property
    def abilities(self) -> frozenset[Ability]:
        return self.platform.abilities(self.id)

    @property
    def learning(self) -> bool:
        """Whether its text may be collected or reach a learner. Every route to either asks here."""
        return self.config.learning(self.settings, self.id)

    @property
    def paused(self) -> bool:
        return self.config.paused_until > 0 and self.config.paused_until > self.store.now()

    def entry(self, text: str) -> Term | None:
        """The entry in force for a term."""
        return next(
            (entries[key] for key in keys_for(text) for entries in (self.own, built_in()) if key in entries), None
        )

    def judge(
        self, text: str, channels: Sequence[str], earlier: Sequence[Message] = (), user: str | None = None
    ) -> Verdict:
        verdict = self.filter.check(text, earlier, user)
        return verdict.under(lambda e: self.config.threshold(e.category, channels)) if self.config.rules else verdict

    async def load(self) -> "Community":
        self.config, self.own, self.excuses = await self.store.read(
            self.id, lambda records: (records.config(), records.terms.all(), records.cases.excuses())
        )
        await self.load_model()
        return self

    async def load_model(self) -> None:
        """Put the live model into service. If it is corrupt, the terms and the packs carry on without it."""
        async with self._changing:
            try:
                model = await self.store.read(self.id, live_model)
                filter, self.model_damaged = await self._build(self.own, model), False
            except StoreError:
                raise
            except Exception as error:
                log_failure(f"Loading the model of {self.id}", error)
                model, filter, self.model_damaged = None, await self._build(self.own, None), True
                with suppress(StoreError):
                    await self.store.write(self.id, lambda records: records.outbox.notify("model_damaged"))
            self.model, self.filter, self._whole, self._changed = model, filter, _Whole(filter, self.own), set()

    async def configure(
        self, user: str, event: str, detail: str, change: Callable[[Config], dict[str, object]]
    ) -> None:
        async with self._changing:
            config = self.config.model_copy(update=change(self.config))

            def save(records: Records) -> None:
                records.set_config(config)
                records.audit.add(user, event, detail)

            await self.store.write(self.id, save)
            self.config = config
            self.edition += 1

    async def change_terms(
        self, user: str, event: str, detail: str, entries: Entries, also: Callable[[Records], object] | None = None
    ) -> int:
        """Change the lexicon, and return the change's number. If `also` raises, nothing changes."""
        async with self._changing:
            before, own = await asyncio.to_thread(_amend, self.own, entries)
            whole, changed = self._whole, self._changed.union(entries)
            if whole.suits(own, changed):
                filter = await asyncio.to_thread(whole.overlaid, own, changed)
            else:
                filter = await self._build(own, self.model)
                whole, changed = _Whole(filter, own), set()

            def save(records: Records) -> int:
                if also:
                    also(records)
                records.enrol()
                records.terms.set(entries)
                return records.audit.add(user, event, detail, (before, entries))

            number = await self.store.write(self.id, save)
            self.own, self.filter, self._whole, self._changed = own, filter, whole, changed
            self.edition += 1
            return number

    async def _build(self, own: dict[str, Term], model: Model | None) -> Filter:
        def build() -> Filter:
            filter = Filter(own.values(), model=model, detectors=self._detectors)
            return warmed(filter) if model else filter

        return await asyncio.to_thread(build)


class Communities:
    """Loads each community when it is first needed."""

    def __init__(
        self, platforms: Sequence[Platform], store: Store, settings: Settings, detectors: Sequence[Detector]
    ) -> None:
        self.loaded: dict[str, Community] = {}
        self._loading: dict[str, asyncio.Task[Community]] = {}
        self._platforms = {platform.name: platform for platform in platforms}
        self._shared = store, settings, detectors

    def is_served(self, id: str) -> bool:
        """False for a stored community whose platform is not running."""
        return id.partition(":")[0] in self._platforms

    async def get(self, id: str) -> Community:
        if id in self.loaded:
            return self.loaded[id]
        if id not in self._loading:
            self._loading[id] = asyncio.create_task(self._load(id))
        return await asyncio.shield(self._loading[id])

    async def _load(self, id: str) -> Community:
        try:
            self.loaded[id] = await Community(id, self._platforms[id.partition(":")[0]], *self._shared).load()
            return self.loaded[id]
        finally:
            del self._loading[id]
