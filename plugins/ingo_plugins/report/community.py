"""A report from the bot's records."""

from datetime import UTC, datetime

from ingo_bot.domain.case import Case
from ingo_bot.summary import Summary
from ingo_lexicon.message import Message
from ingo_plugins.report.contents import Candidate, Flag, Line, Report

MAX_RUNS = 15
_STATUSES = ("pending", "watched", "approved")  # in the order shown; a rejected word was judged innocent


def report_community(summary: Summary, now: datetime) -> Report:
    """The report on a community's cases, suggestions and training runs."""
    cases = [case for case in summary.cases if case.kind != "manual"]  # a moderator's own action is no flag
    days = [
        now.astimezone(summary.zone).date(),
        *(datetime.fromtimestamp(c.created, summary.zone).date() for c in cases),
    ]
    return Report(
        "community",
        summary.community,
        summary.zone,
        (min(days), max(days)),
        messages=summary.collected,
        names={case.author: case.content.name for case in cases if case.author and case.content and case.content.name},
        flags=[_flag(case, *summary.around.get(case.id, ([], []))) for case in reversed(cases)],
        candidates=[Candidate(p.suggestion, s) for s in _STATUSES for p in summary.proposals if p.status == s],
        no_candidates="none" if summary.collected else "not_collecting",
        runs=[run for place, run in enumerate(summary.runs) if place < MAX_RUNS or run.version == summary.live_version],
        live_version=summary.live_version,
    )


def _flag(case: Case, before: list[Message], after: list[Message]) -> Flag:
    return Flag(
        Line(case.content.text if case.content else "", case.author, datetime.fromtimestamp(case.created, UTC)),
        str(case.id),
        case.channel,
        case.categories,
        case.severity,
        case.terms,
        case.content.evidence if case.content else (),
        case.link,
        case.status,
        [Line(message.text, time=message.time) for message in before],
        [Line(message.text, time=message.time) for message in after],
        [edit.text for edit in case.content.edits] if case.content else (),
    )
