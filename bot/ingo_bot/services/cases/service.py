"""What a moderator or a member can do with cases."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from ingo_bot.domain.case import Case, Version
from ingo_bot.domain.handle import Handle
from ingo_bot.domain.masking import masked
from ingo_bot.domain.page import Page, fetch_page, paginate
from ingo_bot.domain.record import TermRecord
from ingo_bot.errors import Refusal
from ingo_bot.events import Member
from ingo_bot.platform import Ability, MessageHistory
from ingo_bot.services.access import can_read, is_only_moderator, require_rank
from ingo_bot.services.cases.disclosure import CaseView, for_moderator
from ingo_bot.services.cases.workflow import CaseWorkflow
from ingo_bot.services.community import Community
from ingo_bot.store.records import Records

T = TypeVar("T")

CASES_A_PAGE, TERMS_A_PAGE = 4, 15
CONTEXT_MESSAGES = 5
TAKING_BACK = ("undo", "dismiss", "grant")


class Outcome(NamedTuple):
    applied: bool  # False if the card was outdated
    view: CaseView


class Statistics(NamedTuple):
    totals: dict[str, int]  # cases by status
    terms: Page[TermRecord]
    noisy: list[str]


@dataclass
class CaseService:
    community: Community
    member: Member  # who asks

    async def queue(self, number: int) -> Page[CaseView]:
        """Appeals first, since a member is waiting for the answer; then open cases, gravest first."""

        def query(records: Records) -> Page[Case]:
            appeals = records.cases.appealed()

            def fetch(limit: int, offset: int) -> list[Case]:
                first = appeals[offset : offset + limit]
                return [*first, *records.cases.waiting(limit - len(first), max(0, offset - len(appeals)))]

            total = records.cases.count("open") + sum(case.status != "open" for case in appeals)
            return fetch_page(fetch, total, number, CASES_A_PAGE)

        page = await self.community.read(query)
        return page.holding(await self.views(page.items))

    async def statistics(self, number: int) -> Statistics:
        def query(records: Records) -> Statistics:
            terms = records.cases.by_term()
            totals = {status: records.cases.count(status) for status in ("open", "confirmed", "dismissed")}
            noisy = [record.term for record in terms if record.noisy][:TERMS_A_PAGE]
            return Statistics(totals, paginate(terms, number, TERMS_A_PAGE), noisy)

        return await self.community.read(query)

    async def find(self, handle: Handle) -> Case:
        return await self.community.read(lambda records: CaseWorkflow(records, self.community.config).find(handle))

    async def views(self, cases: Sequence[Case]) -> list[CaseView]:
        return await for_moderator(self.community, cases, self.member.id)

    async def view(self, handle: Handle) -> CaseView:
        [view] = await self.views([await self.find(handle)])
        return view

    async def context(self, handle: Handle) -> list[tuple[Member, str]]:
        """Fetch the author and masked text of the messages before a case's. It is logged, and nothing is kept."""
        community, case = self.community, await self.find(handle)
        platform = community.platform
        if not (Ability.CONTEXT in community.abilities and isinstance(platform, MessageHistory) and case.messages):
            raise Refusal("old_button")
        channel, message = case.messages[0]
        if not await can_read(community, self.member.id, channel):
            raise Refusal("cannot_read")
        await community.log(self.member.id, "context", f"#{case.id}")
        posts = await platform.messages_before(community.id, channel, message, case.link, CONTEXT_MESSAGES)
        texts = [" ".join(filter(None, (post.text, *post.extras))) for post in posts]
        verdicts = community.overlay.filter.quick.check_many((text, (), None) for text in texts)
        versions = (masked(Version(text=t, evidence=v.evidence)) for t, v in zip(texts, verdicts, strict=True))
        return [(post.author, version.text) for post, version in zip(posts, versions, strict=True)]

    async def decide(self, handle: Handle, revision: int, choice: str) -> Outcome:
        """Apply a choice from a card that showed the case at `revision`."""
        abilities = self.community.abilities
        await self.authorise(await self.find(handle), choice)

        def attempt(workflow: CaseWorkflow) -> tuple[bool, Case]:
            case = workflow.find(handle)
            if applied := self._is_current(case, revision, choice) and choice in case.choices(abilities):
                self.apply(workflow, case, choice)
            return applied, case

        applied, case = await self.change(attempt)
        return Outcome(applied, (await self.views([case]))[0])

    async def appeal(self, reason: str, handle: Handle | None = None) -> None:
        """Appeal against a case or, given None, the latest action against the member."""

        def lodge(workflow: CaseWorkflow) -> None:
            punished = (case for case in workflow.records.cases.against(self.member.id) if case.punished)
            if not (case := workflow.find(handle) if handle else next(punished, None)):
                raise Refusal("nothing_to_appeal")
            workflow.appeal(case, self.member.id, reason)

        await self.community.write(lambda records: lodge(CaseWorkflow(records, self.community.config)))

    async def authorise(self, case: Case, choice: str) -> None:
        """Raise Refusal unless this moderator may make this choice in this case."""
        community, me = self.community, self.member
        if case.author == me.id and not await is_only_moderator(community, me.id):
            raise Refusal("own_case")
        needed = "ban" if choice in TAKING_BACK and case.has("ban") else choice
        if needed in ("kick", "ban") and needed not in me.permissions:
            raise Refusal(f"may_not_{needed}")
        climbs_ladder = choice in ("confirm", "warn", "delete") and case.punishable and any(community.config.ladder)
        await require_rank(community, me.id, case.author, "timeout" if climbs_ladder and not case.automated else choice)

    def apply(
        self, workflow: CaseWorkflow, case: Case, choice: str, minutes: int | None = None, *, tell: bool = True
    ) -> None:
        """Make a choice that has been authorised."""
        if choice in TAKING_BACK and case.has("ban") and "ban" not in self.member.permissions:
            raise Refusal("may_not_ban")  # ordered since it was authorised
        workflow.decide(case, choice, self.member.id, minutes, tell=tell)
        if case.author == self.member.id:
            workflow.records.audit.add(self.member.id, "own_case", f"#{case.id}")

    async def change(self, step: Callable[[CaseWorkflow], T]) -> T:
        """Run a step in one transaction, and take note of what it has excused."""
        result = await self.community.write(lambda records: step(CaseWorkflow(records, self.community.config)))
        await self.community.load_excuses()
        return result

    def _is_current(self, case: Case, revision: int, choice: str) -> bool:
        """A click on an outdated card counts, unless it passes over another's decision, an appeal or an edit."""
        if case.revision == revision:
            return True
        excuses_an_edit = choice == "dismiss" and revision < case.edited_in
        return case.moderator in (None, self.member.id) and case.appeal != "open" and not excuses_an_edit
