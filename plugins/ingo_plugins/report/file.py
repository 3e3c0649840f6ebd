"""A report from scanning a file."""

from collections import defaultdict, deque
from collections.abc import Iterable
from concurrent.futures import Executor
from contextlib import nullcontext
from datetime import UTC, datetime, timezone, tzinfo
from pathlib import Path

from ingo_bot.domain.case import PRIVACY, Version
from ingo_bot.domain.masking import masked
from ingo_bot.summary import NEIGHBOURS
from ingo_filter import Verdict
from ingo_learning.results import Progress, TooLittleData
from ingo_lexicon.message import Message
from ingo_plugins.readers import MessageFile, Record
from ingo_plugins.report.contents import Candidate, Flag, Line, Report, Status
from ingo_plugins.scanning import FilterSpec, Judged, scan_in_batches

_STATUSES: dict[bool | None, Status] = {True: "confirmed", False: "dismissed"}  # by label


def report_file(
    file: MessageFile,
    spec: FilterSpec,
    *,
    suggest: bool,
    discord_permitted: bool,
    executor: Executor | None,
    progress: Progress,
) -> Report:
    """Scan a file and, if `suggest` is set, look for new codewords in it."""
    report = Report("file", Path(file.source.name).name or file.source.name, no_candidates="skipped")
    flags, times, corpus = FlagCollector(), _Times(), list[Message]()
    for batch in scan_in_batches(file.records(), spec, executor):
        records = batch.messages
        flags.add(batch)
        times.add(record.time for record in records)
        report.messages += len(records)
        report.messages_by_channel.update([record.channel for record in records if record.channel])
        report.messages_by_author.update([record.user for record in records if record.user])
        latest = {record.user: record for record in records if record.user}
        report.names |= {user: name for user, record in latest.items() if (name := record.user_name)}
        if suggest:  # an address or a key would come back unmasked as an example
            private = {
                n for n, verdict in batch.flagged.items() if any(e.category == PRIVACY for e in verdict.evidence)
            }
            corpus += [record.message for place, record in enumerate(records) if place not in private]
        progress("Scanning", report.messages, 0)
    report.flags, report.notes = flags.found, file.notes()
    report.zone = file.source.options.timezone or times.zone()
    if times.ends:
        report.period = times.ends[0].astimezone(report.zone).date(), times.ends[1].astimezone(report.zone).date()
    if suggest:
        _suggest(report, corpus, spec, file.may_learn(discord_permitted), executor, progress)
    return report


class FlagCollector:
    """Collects the flagged messages of a stream, each with its neighbours in its channel."""

    def __init__(self) -> None:
        self.found: list[Flag] = []
        # Each channel's last messages. One that was not flagged becomes a Line only if it is needed.
        self._latest = defaultdict[str | None, deque[Record | Flag]](lambda: deque(maxlen=NEIGHBOURS))

    def add(self, batch: Judged[Record]) -> None:
        for place, record in enumerate(batch.messages):
            latest = self._latest[record.channel]
            current: Record | Flag = record
            if verdict := batch.flagged.get(place):
                current = _flag(record, verdict, list(map(_line, latest)))
                self.found.append(current)
            for earlier in latest:
                if isinstance(earlier, Flag):
                    earlier.after = [*earlier.after, _line(current)]
            latest.append(current)


class _Times:
    """The first and last of a stream's times, and the offsets in which they were written."""

    def __init__(self) -> None:
        self.ends: list[datetime] = []
        self._zones: set[tzinfo] = set()

    def add(self, times: Iterable[datetime | None]) -> None:
        if known := [*self.ends, *filter(None, times)]:
            self.ends = [min(known), max(known)]
            self._zones.update(timezone(offset) for offset in set(map(datetime.utcoffset, known)) if offset is not None)

    def zone(self) -> tzinfo:
        """The one offset that all the times share, or else UTC."""
        return next(iter(self._zones)) if len(self._zones) == 1 else UTC


def _line(message: Record | Flag) -> Line:
    return message.line if isinstance(message, Flag) else Line(message.text, message.user or "", message.time)


def _flag(record: Record, verdict: Verdict, before: list[Line]) -> Flag:
    shown = masked(Version.model_construct(text=record.text, evidence=verdict.evidence))
    return Flag(
        Line(shown.text, record.user or "", record.time),
        record.id,
        record.channel or "",
        list(dict.fromkeys(finding.category for finding in shown.evidence)),
        shown.evidence[0].severity,
        list(dict.fromkeys(finding.term for finding in shown.evidence if finding.term)),
        shown.evidence,
        record.link or "",
        _STATUSES.get(record.label),
        before,
    )


def _suggest(
    report: Report,
    corpus: list[Message],
    spec: FilterSpec,
    may_fit: bool,
    executor: Executor | None,
    progress: Progress,
) -> None:
    from ingo_learning.run import learn

    try:
        learned = learn(
            corpus,
            spec.build().terms,
            frozen=not may_fit,
            encoder=spec.encoder,
            names=report.names.values(),
            workers=nullcontext(executor),
            progress=progress,
        )
    except TooLittleData:
        report.no_candidates = "too_little"
    else:
        report.candidates = [Candidate(suggestion) for suggestion in learned.suggestions if suggestion.worth_review]
        report.no_candidates = "too_little" if learned.missing else "none"
