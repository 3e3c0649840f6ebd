"""Deciding on suggested terms, and rolling a model back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ingo_bot.cards import Ref
from ingo_bot.domain.handle import Handle
from ingo_bot.domain.page import Page, paginate
from ingo_bot.domain.proposal import Proposal
from ingo_bot.errors import Refusal
from ingo_bot.services.access import readable
from ingo_bot.services.community import Community
from ingo_bot.services.lexicon.service import Changed, LexiconService, Question, amended
from ingo_bot.store.outbox import CARDS
from ingo_bot.store.records import Records
from ingo_bot.store.terms import key_of
from ingo_learning.results import Example
from ingo_lexicon.terms import Mode, Term

SUGGESTIONS_A_PAGE = 4
STATUSES = {"approve": "approved", "watch": "watched", "reject": "rejected"}


class SuggestionView(NamedTuple):
    proposal: Proposal
    examples: list[Example]  # from the channels that its reader can read


async def suggestion_views(community: Community, proposals: Sequence[Proposal], reader: Ref) -> list[SuggestionView]:
    found = await community.read(lambda records: list(map(records.suggestions.examples, proposals)))
    allowed = await readable(community, {channel for each in found for channel in each.values() if channel}, reader)
    return [
        SuggestionView(proposal, [example for example, channel in each.items() if not channel or channel in allowed])
        for proposal, each in zip(proposals, found, strict=True)
    ]


@dataclass
class SuggestionService:
    community: Community
    user: str

    async def undecided(self) -> list[Proposal]:
        return await self.community.read(lambda records: records.suggestions.undecided())

    async def page(self, number: int) -> Page[SuggestionView]:
        page = paginate(await self.undecided(), number, SUGGESTIONS_A_PAGE)
        return page.holding(await suggestion_views(self.community, page.items, Ref("user", self.user)))

    async def find(self, term: str) -> Handle:
        if not (proposal := await self.community.read(lambda records: records.suggestions.find(term))):
            raise Refusal("not_suggested", term=term)
        return proposal.handle

    async def approve(
        self, handle: Handle, lexicon: LexiconService, details: dict[str, str], confirmed: bool
    ) -> Changed | Question:
        """Add a suggested term, with the category and mode in `details` in place of the proposed ones."""
        term = (await self.community.read(lambda records: _undecided(records, handle))).term
        if (listed := self.community.overlay.own.get(key_of(term))) and listed.mode is not Mode.ALLOW:
            term = listed  # added by hand meanwhile, with a moderator's own choices
        entry = amended(term, details)
        confirmed |= entry == term  # its card has shown the backtest
        return await lexicon.change(
            "approve", {key_of(entry): entry}, confirmed, also=lambda records: self._record(records, handle, "approve")
        )

    async def set_aside(self, handle: Handle, choice: str) -> Term:
        """Watch or reject a suggestion."""

        def save(records: Records) -> Term:
            term = self._record(records, handle, choice)
            records.audit.add(self.user, choice, term.text)
            return term

        return await self.community.write(save)

    async def roll_back(self) -> tuple[int, int | None]:
        """Withdraw the model in service. Returns its version, and that of the one now in service."""

        def save(records: Records) -> tuple[int, int | None]:
            if not (version := records.runs.live()):
                raise Refusal("no_model")
            records.runs.roll_back(version)
            records.audit.add(self.user, "rollback", f"v{version}")
            return version, records.runs.live()

        versions = await self.community.write(save)
        await self.community.load_model()
        return versions

    def _record(self, records: Records, handle: Handle, choice: str) -> Term:
        proposal = _undecided(records, handle)
        decision = {"status": STATUSES[choice], "moderator": self.user, "watched_at_uses": proposal.suggestion.uses}
        records.suggestions.save(proposal.model_copy(update=decision))
        records.outbox.add(CARDS, "suggestion", handle.id)
        return proposal.term


def _undecided(records: Records, handle: Handle) -> Proposal:
    if not (proposal := records.suggestions.get(handle.id)) or proposal.handle != handle:
        raise Refusal("old_button")
    if not proposal.undecided:
        raise Refusal(f"already_{proposal.status}", term=proposal.suggestion.term)
    return proposal
