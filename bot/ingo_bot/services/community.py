"""A community as it is held in memory. Each change is stored first, and then takes effect."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar
from zoneinfo import ZoneInfo

from ingo_bot.domain.config import Config
from ingo_bot.domain.excuses import Excuses
from ingo_bot.domain.handle import Handle
from ingo_bot.errors import StoreError, log_failure
from ingo_bot.events import Language
from ingo_bot.platform import Ability, Platform, implemented
from ingo_bot.recent import Recent
from ingo_bot.services.overlay import FilterFactory, Overlay
from ingo_bot.settings import Settings
from ingo_bot.store.audit import Change
from ingo_bot.store.records import Records, community_key
from ingo_bot.store.store import Store
from ingo_bot.store.terms import Entries
from ingo_bot.wording import Wording
from ingo_filter import Evidence, Model, Term, Verdict

T = TypeVar("T")

KEPT_NAMES = 2000


class Community:
    """One server or workspace: its settings, its filter, and its own rows of the store."""

    def __init__(self, id: str, platform: Platform, store: Store, settings: Settings, overlay: Overlay) -> None:
        self.id, self.platform, self.settings = id, platform, settings
        self.key = community_key(store.key, id)
        self.config, self.overlay, self.excuses = Config(), overlay, Excuses()
        self.model_damaged = False
        self.edition = 0  # counts the changes after which the same text may be judged otherwise
        self.moderators_seen: set[str] = set()  # since the bot started
        self.names: Recent[str, str] = Recent(KEPT_NAMES)  # of recent authors, so that none is suggested as a codeword
        self.now = store.now
        self._store, self._implemented = store, implemented(platform)
        self._changing = asyncio.Lock()

    @property
    def abilities(self) -> frozenset[Ability]:
        return self.platform.abilities(self.id) & self._implemented

    @property
    def collects(self) -> bool:
        return self.config.collects(self.settings, self.id)

    @property
    def has_encoder(self) -> bool:
        return self.overlay.filter.quick is not self.overlay.filter

    @property
    def paused(self) -> bool:
        return self.config.paused_until > 0 and self.config.paused_until > self.now()

    def wording(self, preferred: Language | None = None) -> Wording:
        """In the community's language or, until it has chosen one, in a reader's `preferred` one."""
        language = self.config.language or preferred or self.settings.language
        return Wording(language, ZoneInfo(self.config.timezone or self.settings.timezone))

    def rule_category(self, finding: Evidence) -> str:
        """The category whose rules govern a finding."""
        return self.config.governing(finding.category, lambda: self.overlay.is_own(finding.term))

    def under_policy(self, verdict: Verdict, channels: Sequence[str]) -> Verdict:
        """A verdict of the filter, with the thresholds that apply in a channel and its parents."""
        if not self.config.rules:
            return verdict
        return verdict.under(lambda e: self.config.threshold(self.rule_category(e), e.severity, channels))

    async def read(self, query: Callable[[Records], T]) -> T:
        return await self._store.read(self.id, query)

    async def write(self, change: Callable[[Records], T]) -> T:
        return await self._store.write(self.id, change)

    async def log(self, user: str, event: str, detail: str = "") -> None:
        await self.write(lambda records: records.audit.add(user, event, detail))

    async def load(self) -> None:
        self.config, own = await self.read(lambda records: (records.config(), records.terms.all()))
        await self.load_excuses()
        await self.load_model(own)

    async def load_excuses(self) -> None:
        self.excuses = await self.read(lambda records: records.cases.excuses())

    async def load_model(self, own: dict[str, Term] | None = None) -> None:
        """Put the live model into service. If it is corrupt, the terms and the packs carry on without it."""
        async with self._changing:
            own = self.overlay.own if own is None else own
            try:
                self.overlay = await asyncio.to_thread(self.overlay.rebuilt, own, await self.read(_live_model))
                self.model_damaged = False
            except StoreError:
                raise
            except Exception as error:
                log_failure(f"Loading the model of {self.id}", error)
                self.overlay, self.model_damaged = await asyncio.to_thread(self.overlay.rebuilt, own, None), True
                with suppress(StoreError):
                    await self.write(lambda records: records.outbox.notify("model_damaged"))

    async def configure(
        self, user: str, event: str, detail: str, change: Callable[[Config], dict[str, object]]
    ) -> None:
        """Set the fields that `change` returns, given the settings as they stand, and log it."""
        async with self._changing:
            config = self.config.model_copy(update=change(self.config))

            def save(records: Records) -> None:
                records.set_config(config)
                records.audit.add(user, event, detail)

            await self.write(save)
            self.config = config
            self.edition += 1

    async def change_terms(
        self, user: str, event: str, detail: str, entries: Entries, also: Callable[[Records], object] | None = None
    ) -> Handle:
        """Change the lexicon, and return the log's entry. `also` runs in the same transaction, and may refuse it."""
        async with self._changing:
            overlay = await asyncio.to_thread(self.overlay.amended, entries)

            def save(records: Records) -> Handle:
                if also:
                    also(records)
                records.enrol()
                records.terms.set(entries)
                before = {key: self.overlay.own.get(key) for key in entries}
                return records.audit.add(user, event, detail, Change(before, entries))

            change = await self.write(save)
            self.overlay = overlay
            self.edition += 1
            return change


class CommunityRegistry:
    """Loads each community when it is first needed."""

    def __init__(self, platforms: Sequence[Platform], store: Store, settings: Settings, build: FilterFactory) -> None:
        """This builds the packs' filter, which takes a while."""
        self.loaded: dict[str, Community] = {}
        self._loading: dict[str, asyncio.Task[Community]] = {}
        self._platforms = {platform.name: platform for platform in platforms}
        self._shared = store, settings, Overlay.of_packs(build)

    def is_served(self, id: str) -> bool:
        """False for a stored community whose platform is not switched on."""
        return id.partition(":")[0] in self._platforms

    async def get(self, id: str) -> Community:
        if id in self.loaded:
            return self.loaded[id]
        if id not in self._loading:
            self._loading[id] = asyncio.create_task(self._load(id))
        return await asyncio.shield(self._loading[id])

    async def _load(self, id: str) -> Community:
        try:
            community = Community(id, self._platforms[id.partition(":")[0]], *self._shared)
            await community.load()
            self.loaded[id] = community
            return community
        finally:
            del self._loading[id]


def _live_model(records: Records) -> Model | None:
    stored = records.runs.model(records.runs.live())
    return Model.from_bytes(stored) if stored else None
