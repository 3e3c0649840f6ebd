"""A community's record, for `ingo report`."""

from dataclasses import dataclass, replace

from ingo_bot.domain.proposal import Proposal
from ingo_bot.domain.record import TermRecord
from ingo_bot.events import Language
from ingo_bot.settings import Settings
from ingo_bot.store.database import open_records
from ingo_bot.store.runs import Run


@dataclass(frozen=True)
class Summary:
    community: str
    language: Language
    flags: list[tuple[str, str, int]]  # (ISO date in UTC, category, cases), oldest first
    statuses: dict[str, int]  # cases that are open, confirmed, dismissed and expired
    terms: list[TermRecord]  # noisy ones first
    proposals: list[Proposal]  # best first, with the text of their examples
    runs: list[Run]  # newest first
    live_version: int | None
    collected: int


def summarise(settings: Settings, community: str | None = None) -> Summary:
    """Safe while the bot runs. None stands for the only community."""
    with open_records(settings, community) as records:
        proposals = records.suggestions.all()
        for proposal in proposals:
            proposal.suggestion = replace(proposal.suggestion, examples=tuple(records.suggestions.examples(proposal)))
        return Summary(
            records.community,
            records.config().language or settings.language,
            records.cases.by_day(),
            {status: records.cases.count(status) for status in ("open", "confirmed", "dismissed", "expired")},
            records.cases.by_term(),
            proposals,
            records.runs.history(),
            records.runs.live(),
            records.messages.count(),
        )
