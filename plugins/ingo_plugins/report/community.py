"""A report from the bot's records."""

from collections import Counter
from datetime import date

from ingo_bot.summary import Summary
from ingo_plugins.report.contents import Candidate, Report

MAX_RUNS = 15
_STATUSES = ("pending", "watched", "approved")  # in the order shown; a rejected word was judged innocent


def report_community(summary: Summary, today: date, *, may_learn: bool) -> Report:
    """The report on a community's cases, suggestions and training runs."""
    days = [today, *(date.fromisoformat(day) for day, _, _ in summary.flags)]
    return Report(
        "community",
        summary.community,
        messages=summary.collected,
        flags=Counter({(date.fromisoformat(day), category): count for day, category, count in summary.flags}),
        period=(min(days), max(days)),
        confirmed=summary.statuses["confirmed"],
        dismissed=summary.statuses["dismissed"],
        waiting=summary.statuses["open"],
        terms=summary.terms,
        candidates=[Candidate(p.suggestion, s) for s in _STATUSES for p in summary.proposals if p.status == s],
        no_candidates="none" if summary.collected else "not_collecting" if may_learn else "discord",
        runs=[run for place, run in enumerate(summary.runs) if place < MAX_RUNS or run.version == summary.live_version],
        live_version=summary.live_version,
    )
