"""What `ingo scan` prints: JSON lines, or a list of flags and a summary."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, TypeVar

import orjson
from rich.text import Text

from ingo_cli.common import marked, out, printable
from ingo_filter.verdict import verdict_record
from ingo_lexicon.errors import IngoError
from ingo_plugins.readers import Record
from ingo_plugins.results.flags import Flag, Summary, author_of
from ingo_plugins.scanning import Judged

Key = TypeVar("Key")

# Both set by hand.
MARGIN = 100  # characters shown around the hits of a long message
TOP = 10  # entries in each line of the summary

_LINE_END = orjson.Fragment(b"\n")


def json_lines(batch: Judged[Record]) -> bytes:
    """One line for each message. A single call of orjson for the batch takes a fifth of the time of one for each."""
    lines, flagged, layout = list[object](), batch.flagged, None
    for place, (record, score) in enumerate(zip(batch.messages, batch.scores, strict=True)):
        text, id, user, channel, time, _, own_layout = record
        if own_layout is not layout:
            layout = own_layout
            has_more, has_time = bool(layout.others or layout.user_name or layout.link), layout.time or layout.date
        fields: dict[str, Any] = {
            "id": id,
            "flagged": False,
            "score": score,
            "evidence": (),
            "user": user,
            "channel": channel,
            "time": time,
        }
        if has_more or (has_time and not time):
            more = {"user_name": record.user_name, "link": record.link, "columns": record.other_columns}
            fields |= {name: value for name, value in more.items() if value}
        if place in flagged:
            fields |= verdict_record(flagged[place]) | {"text": text}
        lines += fields, _LINE_END
    try:
        return orjson.dumps(lines, default=str)[1:-1].replace(b",\n,", b"\n").replace(b",\n", b"\n")
    except orjson.JSONEncodeError as error:
        raise IngoError(f"a column of the file cannot be written as JSON: {error}") from None


def show_flag(flag: Flag) -> None:
    """Print where a message is, why it was flagged, and its text with the hits marked."""
    record, verdict = flag
    time = f"{record.time:%Y-%m-%d %H:%M %Z}" if record.time else None
    where = "  ".join(filter(None, [record.id, time, record.channel and f"#{record.channel}", author_of(record)]))
    reasons = dict.fromkeys(f"{e.category}: {e.term}" if e.term else e.category for e in verdict.evidence)
    start = max(0, min(e.start for e in verdict.evidence) - MARGIN)
    end = max(e.end for e in verdict.evidence) + MARGIN
    entry = Text.assemble(
        (printable(where), "dim"),
        (f"  {verdict.evidence[0].severity!s}  {verdict.score:.2f}  {printable(', '.join(reasons))}\n  ", "yellow"),
        "…" * (start > 0),
        marked(record.text[start:end], ((e.start - start, e.end - start) for e in verdict.evidence)),
        "…" * (end < len(record.text)),
        (f"\n  {printable(record.link)}" if record.link else "", "dim"),
    )
    if out.is_terminal:
        out.print(entry, end="\n\n", soft_wrap=True)
    else:
        print(entry.plain, end="\n\n")  # many times faster


def show_summary(summary: Summary, notes: Iterable[str]) -> None:
    flags, messages = summary.flags, summary.messages
    share = f" ({flags / messages:.2%})" if flags else ""
    out.print(f"{flags:,} of {messages:,} message{'s' * (messages != 1)} flagged{share}", style="bold")
    by_author, by_channel = summary.messages_by_author, summary.messages_by_channel
    lines = {
        "Categories": [f"{name} {count:,}" for name, count in _ranked(summary.categories)],
        "Commonest terms": [f"{term} {count:,}" for term, count in _ranked(summary.terms)],
        "Authors": [f"{summary.names[user]} {n:,} of {by_author[user]:,}" for user, n in _ranked(summary.authors)],
        "Channels": [f"#{name} {n:,} of {by_channel[name]:,}" for name, n in _ranked(summary.channels)],
    }
    for title, entries in lines.items():
        if entries:
            rest = f", and {len(entries) - TOP:,} more" * (len(entries) > TOP)
            out.print(printable(f"{title}: {', '.join(entries[:TOP])}{rest}"), soft_wrap=True)
    for note in notes:
        out.print(printable(note), soft_wrap=True)


def _ranked(counts: Counter[Key]) -> list[tuple[Key, int]]:
    return sorted(((key, n) for key, n in counts.items() if key), key=lambda item: (-item[1], str(item[0])))
