"""Incidents: many cases that share one card, because they are one flood or came at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ingo_bot.domain.case import Case
from ingo_bot.domain.handle import Handle
from ingo_bot.errors import Refusal
from ingo_bot.platform import Ability
from ingo_bot.services.cases.disclosure import CaseView
from ingo_bot.services.cases.service import CaseService
from ingo_bot.services.cases.workflow import CaseWorkflow

CHOICES = ("confirm", "dismiss", "delete", "warn", "timeout", "kick", "ban", "undo")
REVIEWED_FIRST = ("delete", "timeout", "kick", "ban")  # a moderator sees the list before any of these is applied
ONCE_AN_ACCOUNT = ("warn", "timeout", "kick", "ban")


class Review(NamedTuple):
    views: list[CaseView]  # the cases that a choice would apply to
    spared: int  # those that it would not, for the moderator's rank or because they are the moderator's own


def incident_choices(cases: Sequence[Case], abilities: frozenset[Ability]) -> list[str]:
    """What a moderator can still do to an incident. A warning is only for one account."""
    possible = {(choice, case.author) for case in cases for choice in case.choices(abilities)}
    possible -= {(choice, author) for choice in ONCE_AN_ACCOUNT for author in _dealt_with(cases, choice)}
    left = {choice for choice, _ in possible} - ({"warn"} if len({case.author for case in cases}) > 1 else set())
    if all(case.kind != "flood" for case in cases) and len({case.category for case in cases}) > 1:
        left -= {"kick", "ban"}  # these alerts only came at the same time
    return [choice for choice in CHOICES if choice in left]


def _dealt_with(cases: Sequence[Case], choice: str) -> set[str]:
    """The accounts that a choice would add nothing to."""
    return {case.author for case in cases if choice in ONCE_AN_ACCOUNT and (case.has(choice) or case.has("ban"))}


@dataclass
class IncidentService:
    cases: CaseService

    async def review(self, first: Handle, revision: int, choice: str) -> Review:
        permitted, spared = await self._permitted(first, revision, choice)
        return Review(await self.cases.views(permitted), spared)

    async def decide(self, first: Handle, revision: int, choice: str, last: int | None = None, listed: int = 0) -> int:
        """Apply a choice to the incident's cases, up to the id `last` if `listed` were shown, and return to how many.

        `revision` is the sum of the cases' revisions on the card. If it is outdated, cases that another moderator has
        taken are left to them.
        """
        ids = {case.id for case in (await self._permitted(first, revision, choice))[0] if case.id <= (last or case.id)}

        if last and len(ids) > listed:  # an earlier case has joined since the list was shown
            raise Refusal("old_button")

        def attempt(workflow: CaseWorkflow) -> int:
            cases = workflow.records.cases.in_batch(first.id)
            chosen = [case for case in self._open_to(cases, revision, choice) if case.id in ids]
            dealt_with, one_account = _dealt_with(cases, choice), len({case.author for case in chosen}) == 1
            for case in chosen:
                if case.author not in dealt_with:
                    # Discord takes hundreds of direct messages at once for spam.
                    self.cases.apply(workflow, case, choice, tell=one_account and case is chosen[0])
                    if choice in ONCE_AN_ACCOUNT:
                        dealt_with.add(case.author)
                elif case.status == "open":
                    self.cases.apply(workflow, case, "confirm", tell=False)
            return len(chosen)

        if not (count := await self.cases.change(attempt)):
            raise Refusal("batch_done")
        return count

    async def members(self, first: Handle) -> list[Case]:
        await self.cases.find(first)
        return await self.cases.community.read(lambda records: records.cases.in_batch(first.id))

    def _open_to(self, cases: list[Case], revision: int, choice: str) -> list[Case]:
        if choice not in incident_choices(cases, self.cases.community.abilities):
            return []
        outdated, abilities = sum(case.revision for case in cases) != revision, self.cases.community.abilities
        free = [case for case in cases if not outdated or case.moderator in (None, self.cases.member.id)]
        return [case for case in free if choice in case.choices(abilities)]

    async def _permitted(self, first: Handle, revision: int, choice: str) -> tuple[list[Case], int]:
        """The cases in which the moderator may make a choice, and the number in which they may not."""
        possible = self._open_to(await self.members(first), revision, choice)
        refusals: dict[tuple[str, bool], Refusal | None] = {}
        for case in possible:
            if (key := (case.author, case.has("ban"))) not in refusals:
                refusals[key] = await self._refusal(case, choice)
        permitted = [case for case in possible if not refusals[case.author, case.has("ban")]]
        if not permitted:
            raise next(iter(refusals.values()), None) or Refusal("batch_done")
        return permitted, len(possible) - len(permitted)

    async def _refusal(self, case: Case, choice: str) -> Refusal | None:
        try:
            await self.cases.authorise(case, choice)
        except Refusal as refusal:
            return refusal
        return None
