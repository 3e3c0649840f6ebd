"""How the bot is doing in a community, and what stops it."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ingo_bot.domain.page import Page, fetch_page
from ingo_bot.platform import PlatformError, Problem
from ingo_bot.services.community import Community
from ingo_bot.services.intake.service import IntakeService
from ingo_bot.services.learning.trainer import next_run
from ingo_bot.store.audit import Entry
from ingo_bot.store.records import Records
from ingo_bot.store.runs import Run
from ingo_bot.wording import Wording

ENTRIES_A_PAGE = 10
DIAGNOSIS_SECONDS = 2  # set by hand: how long `status` waits for the platform


class Status(NamedTuple):
    open_cases: int
    suggestions: int
    messages: int
    unsent: int
    version: int | None
    last_run: Run | None
    next_run: float | None
    not_rescored: int  # texts that the encoder had no time for


@dataclass
class StatusService:
    community: Community
    intake: IntakeService
    refusal: PlatformError | None  # why its cards are not getting out

    async def status(self) -> Status:
        def query(records: Records) -> Status:
            return Status(
                records.cases.count("open"),
                len(records.suggestions.undecided()),
                records.messages.count(),
                records.outbox.count(),
                records.runs.live(),
                records.runs.last_own(),
                next_run(records, self.community.settings),
                self.intake.rescorer.skipped[self.community.id],
            )

        return await self.community.read(query)

    async def log(self, number: int) -> Page[Entry]:
        """A page of the log, newest first."""
        return await self.community.read(lambda r: fetch_page(r.audit.latest, r.audit.count(), number, ENTRIES_A_PAGE))

    async def problems(self, say: Wording) -> list[Problem]:
        """The bot's own, and those that the platform finds."""
        community, faults, found = self.community, list(self._faults(say)), list[Problem]()
        try:
            async with asyncio.timeout(DIAGNOSIS_SECONDS):
                found = await community.platform.diagnose(community.id, community.config.alerts, say.language)
        except (PlatformError, TimeoutError) as error:
            faults.append(
                ("undiagnosed", {"reason": error.reasons[say.language] if isinstance(error, PlatformError) else ""})
            )
        own = (
            Problem(say(f"problem.{key}.what", **values).strip(), say(f"problem.{key}.fix")) for key, values in faults
        )
        return [*own, *found]

    def _faults(self, say: Wording) -> Iterator[tuple[str, dict[str, object]]]:
        if not self.community.config.alerts:
            yield "no_channel", {}
        if self.refusal:
            yield "channel_refuses", {"reason": self.refusal.reasons[say.language]}
        if self.intake.writer.failing:
            yield "store", {}
        if self.community.model_damaged:
            yield "model", {}
        if self.community.settings.encoder and not self.community.has_encoder:
            yield "encoder", {}
        writer = self.intake.writer
        for key, counts in (("missed", writer.missed), ("shed", writer.shed)):
            if count := counts[self.community.id]:
                yield key, {"count": count}
