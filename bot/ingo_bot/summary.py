"""A community's record, for `ingo report`."""

from dataclasses import dataclass, replace
from datetime import tzinfo
from zoneinfo import ZoneInfo

from ingo_bot.domain.case import Case
from ingo_bot.domain.proposal import Proposal
from ingo_bot.events import Language
from ingo_bot.settings import Settings
from ingo_bot.store.database import open_records
from ingo_bot.store.runs import Run
from ingo_lexicon.message import Message

NEIGHBOURS = 2  # messages shown on each side of a flagged one; set by hand


@dataclass(frozen=True)
class Summary:
    community: str
    language: Language
    zone: tzinfo
    cases: list[Case]  # oldest first
    around: dict[int, tuple[list[Message], list[Message]]]  # the collected messages before and after, by case
    proposals: list[Proposal]  # best first, with the text of their examples
    runs: list[Run]  # newest first
    live_version: int | None
    collected: int


def summarise(settings: Settings, community: str | None = None) -> Summary:
    """Read a community's records, safely while the bot runs. None stands for the only community."""
    with open_records(settings, community) as records:
        config, cases, proposals = records.config(), records.cases.all(), records.suggestions.all()
        for proposal in proposals:
            proposal.suggestion = replace(proposal.suggestion, examples=tuple(records.suggestions.examples(proposal)))
        return Summary(
            records.community,
            config.language or settings.language,
            ZoneInfo(config.timezone or settings.timezone),
            cases,
            # Only beside a quote: its neighbours would give away one that was erased.
            {
                case.id: records.messages.around(case.channel, case.message, NEIGHBOURS)
                for case in cases
                if case.content
            },
            proposals,
            records.runs.history(),
            records.runs.live(),
            records.messages.count(),
        )
