"""A report's flags, counted in each of the ways that the page shows."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from ingo_bot.domain.record import TermRecord
from ingo_plugins.report.contents import Flag, Report


class Counts(NamedTuple):
    categories: Counter[str]  # each flag under its gravest
    days: Counter[tuple[date | None, str]]  # by day and gravest category
    channels: Counter[str]
    authors: Counter[str]  # without calls for help and false alarms
    statuses: Counter[str | None]
    calls_for_help: int  # that are not known to be false alarms
    terms: list[TermRecord]  # noisy ones first, and then the busiest
    without_term: int  # flags that are in no row of `terms`
    with_several_terms: int  # and those that are in several


def count_flags(report: Report) -> Counts:
    flags, zone = report.flags, report.zone
    return Counts(
        Counter(flag.categories[0] for flag in flags),
        Counter(
            (flag.line.time.astimezone(zone).date() if flag.line.time else None, flag.categories[0]) for flag in flags
        ),
        Counter(flag.channel for flag in flags if flag.channel),
        Counter(flag.line.author for flag in flags if flag.line.author and flag.counts_against_author),
        Counter(flag.status for flag in flags),
        sum(flag.is_call_for_help and flag.status != "dismissed" for flag in flags),
        _by_term(flags),
        sum(not flag.terms for flag in flags),
        sum(len(flag.terms) > 1 for flag in flags),
    )


def _by_term(flags: Sequence[Flag]) -> list[TermRecord]:
    alerts = Counter(term for flag in flags for term in flag.terms)
    decided = Counter((term, flag.status) for flag in flags for term in flag.terms)
    records = [
        TermRecord(term, n, decided[term, "confirmed"], decided[term, "dismissed"]) for term, n in alerts.items()
    ]
    return sorted(records, key=lambda record: (not record.noisy, -record.alerts, record.term))
