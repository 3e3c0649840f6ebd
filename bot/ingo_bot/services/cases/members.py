"""Acting on a member with no flagged message, and looking up what has been decided about them."""

from dataclasses import dataclass
from typing import NamedTuple

from ingo_bot.domain.case import OTHER, Case, Content
from ingo_bot.domain.page import Page, paginate
from ingo_bot.domain.record import MemberRecord, Note
from ingo_bot.errors import Refusal
from ingo_bot.platform import Ability, MemberRemoval
from ingo_bot.services.cases.disclosure import CaseView, member_record
from ingo_bot.services.cases.service import CaseService
from ingo_bot.services.cases.workflow import CaseWorkflow, Draft
from ingo_bot.store.records import Records

ENTRIES_A_PAGE = 8


class History(NamedTuple):
    user: str
    record: MemberRecord
    page: Page[CaseView | Note]  # newest first


@dataclass
class MemberService:
    cases: CaseService

    async def act(self, action: str, user: str, channel: str, reason: str, minutes: int | None = None) -> CaseView:
        """Warn, time out, kick or ban. That makes a case, so that it has a card, an Undo and an appeal."""
        community = self.cases.community
        if action not in community.abilities:
            raise Refusal(f"cannot_{action}")
        if user == self.cases.member.id:
            raise Refusal("yourself")
        content, now = Content(name="", text=reason), community.now()
        draft = Case(
            kind="manual", channel=channel, message="", author=user, created=now, category=OTHER, content=content
        )
        await self.cases.authorise(draft, action)

        def record(workflow: CaseWorkflow) -> Case:
            self.cases.apply(workflow, case := workflow.create(Draft(draft)), action, minutes)
            return case

        return (await self.cases.views([await self.cases.change(record)]))[0]

    async def unban(self, user: str) -> None:
        """Lift a ban, whether or not ingo made it. Its cases stay confirmed, unless one is under appeal."""
        community, platform = self.cases.community, self.cases.community.platform
        if not (Ability.BAN in community.abilities and isinstance(platform, MemberRemoval)):
            raise Refusal("cannot_ban")
        if "ban" not in self.cases.member.permissions:
            raise Refusal("may_not_ban")

        def lift(workflow: CaseWorkflow) -> bool:
            banning = [case for case in workflow.records.cases.of_member(user) if case.has("ban")]
            for case in banning:
                if case.appeal == "open":
                    self.cases.apply(workflow, case, "grant")
                else:
                    workflow.reverse(case, "ban", self.cases.member.id)
                    workflow.save(case)
            return bool(banning)

        if not await self.cases.change(lift):
            await platform.unban(community.id, user)
        await community.log(self.cases.member.id, "unban", f"user:{user}")

    async def add_note(self, user: str, text: str) -> None:
        def save(records: Records) -> None:
            records.enrol()
            records.notes.add(user, self.cases.member.id, text)
            records.audit.add(self.cases.member.id, "note", f"user:{user}")

        await self.cases.community.write(save)

    async def history(self, user: str, number: int) -> History:
        """A member's cases and notes. Calls for help are left out, and so are notes about the one who asks."""
        community = self.cases.community

        def query(records: Records) -> tuple[MemberRecord, list[Case | Note]]:
            notes = [] if user == self.cases.member.id else records.notes.about(user)
            cases = [case for case in records.cases.of_member(user) if case.punishable]
            return member_record(records, community.config, user)._replace(notes=len(notes)), [*cases, *notes]

        record, entries = await community.read(query)
        entries.sort(key=lambda entry: entry.time if isinstance(entry, Note) else entry.created, reverse=True)
        page = paginate(entries, number, ENTRIES_A_PAGE)
        views = iter(await self.cases.views([entry for entry in page.items if isinstance(entry, Case)]))
        return History(user, record, page.holding([e if isinstance(e, Note) else next(views) for e in page.items]))
