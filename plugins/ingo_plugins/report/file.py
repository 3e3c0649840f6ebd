"""A report from scanning a file."""

from collections import Counter
from collections.abc import Iterable
from concurrent.futures import Executor
from contextlib import nullcontext
from datetime import date
from heapq import nlargest
from itertools import islice, tee
from pathlib import Path

from ingo_bot.store.cases import TermRecord
from ingo_filter import Verdict
from ingo_learning.results import Progress, TooLittleData
from ingo_lexicon.message import Message
from ingo_plugins.readers import MessageFile
from ingo_plugins.report.contents import Candidate, Report
from ingo_plugins.scanning import FilterSpec, scan_in_batches

MAX_GRAVEST = 12


def report_file(
    file: MessageFile,
    spec: FilterSpec,
    *,
    suggest: bool,
    discord_permitted: bool,
    executor: Executor | None,
    progress: Progress,
) -> Report:
    """Scan a file and, if `suggest` is set and its platform allows it, look for new codewords in it."""
    report = Report("file", Path(file.source.name).name or file.source.name)
    rows: Iterable[tuple[Message, bool | None]] = ((record.message, record.label) for record in file.records())
    if not file.may_learn(discord_permitted):
        report.no_candidates = "discord"
    elif not suggest:
        report.no_candidates = "skipped"
    else:
        rows = list(rows)
        _suggest(report, [message for message, _ in rows], spec, executor, progress)
    _count_flags(report, rows, spec, executor, progress)
    return report


def _suggest(
    report: Report, messages: list[Message], spec: FilterSpec, executor: Executor | None, progress: Progress
) -> None:
    from ingo_learning.run import learn

    try:
        # The scan that follows needs the workers too.
        learned = learn(messages, spec.build().terms, workers=nullcontext(executor), progress=progress)
    except TooLittleData:
        report.no_candidates = "too_little"
    else:
        report.candidates = [Candidate(suggestion) for suggestion in learned.suggestions if suggestion.worth_review]
        report.no_candidates = "too_little" if learned.missing else "none"


def _count_flags(
    report: Report,
    rows: Iterable[tuple[Message, bool | None]],
    spec: FilterSpec,
    executor: Executor | None,
    progress: Progress,
) -> None:
    for_workers, for_labels = tee(rows)
    days: set[date] = set()
    alerts = Counter[str]()
    decided = Counter[tuple[str, bool | None]]()
    for batch, _, flags in scan_in_batches((message for message, _ in for_workers), spec, executor):
        labels = [label for _, label in islice(for_labels, len(batch))]
        days.update(message.time.date() for message in batch if message.time)
        for place, verdict in flags.items():
            message = batch[place]
            report.flags[message.time and message.time.date(), verdict.evidence[0].category] += 1
            report.confirmed += labels[place] is True
            report.dismissed += labels[place] is False
            terms = dict.fromkeys(evidence.term for evidence in verdict.evidence if evidence.term)
            alerts.update(terms.keys())
            decided.update((term, labels[place]) for term in terms)
        report.gravest = _gravest([*report.gravest, *((batch[place], flags[place]) for place in flags)])
        report.messages += len(batch)
        progress("Scanning", report.messages, 0)
    report.period = (min(days), max(days)) if days else None
    report.terms = [TermRecord(term, n, decided[term, True], decided[term, False]) for term, n in alerts.items()]


def _gravest(flags: list[tuple[Message, Verdict]]) -> list[tuple[Message, Verdict]]:
    """The most severe flags, with one copy of each text so that spam does not fill the list."""
    distinct = {message.text: (message, verdict) for message, verdict in reversed(flags)}
    return nlargest(
        MAX_GRAVEST, reversed(distinct.values()), key=lambda flag: (flag[1].evidence[0].severity, flag[1].score)
    )
