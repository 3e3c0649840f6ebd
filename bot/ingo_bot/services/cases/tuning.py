"""Changing the lexicon from a case that was a false alarm."""

from dataclasses import dataclass
from typing import NamedTuple

from ingo_bot.domain.case import Case
from ingo_bot.domain.handle import Handle
from ingo_bot.domain.record import TermRecord
from ingo_bot.domain.tuning import tunings
from ingo_bot.errors import Refusal
from ingo_bot.services.cases.service import CaseService
from ingo_bot.services.cases.workflow import CaseWorkflow
from ingo_bot.store.records import Records
from ingo_bot.store.terms import key_of
from ingo_lexicon.matching import check_term
from ingo_lexicon.terms import Mode, Term

REPEATED_DISMISSALS = 3  # set by hand: from this many, and more than were confirmed, a change is offered


class NoisyTerm(NamedTuple):
    record: TermRecord
    entry: Term


@dataclass
class TuningService:
    cases: CaseService

    async def tune(self, handle: Handle, choice: str) -> tuple[Handle, Term]:
        """Take one of the case's `tunings`. Returns the log's entry and the new term."""
        community, view = self.cases.community, await self.cases.view(handle)
        await self.cases.authorise(view.case, choice)
        if not (term := tunings(view.case).get(choice)):
            raise Refusal("no_offer")
        listed = community.overlay.entry(term.text)
        if choice == "narrow":
            if not listed or listed.mode is not Mode.ALWAYS:
                raise Refusal("no_offer")
            term = listed._replace(mode=term.mode)
        elif listed and listed.mode != term.mode:  # the phrase is itself a listed term
            raise Refusal("no_offer")
        check_term(term)

        def mark(records: Records) -> None:
            workflow = CaseWorkflow(records, community.config)
            if choice not in tunings(case := workflow.find(handle)):
                raise Refusal("no_offer")
            case.tuned = True
            workflow.save(case)

        detail = f"#{handle.id}" if choice == "allow" else term.text  # the phrase is a member's own words
        return await community.change_terms(self.cases.member.id, choice, detail, {key_of(term): term}, mark), term

    async def noisy_term(self, case: Case) -> NoisyTerm | None:
        """The first of a case's terms that keeps being dismissed and still flags, if there is one."""
        community = self.cases.community
        for record in await community.read(lambda records: list(map(records.cases.of_term, case.terms))):
            entry = community.overlay.entry(record.term)
            repeated = record.dismissed >= max(REPEATED_DISMISSALS, record.confirmed + 1)
            if repeated and entry and entry.mode in (Mode.ALWAYS, Mode.CONTEXT):
                return NoisyTerm(record, entry)
        return None
