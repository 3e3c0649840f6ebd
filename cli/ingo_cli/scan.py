"""ingo scan"""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import orjson
from rich.text import Text

from ingo_cli.common import (
    AsJson,
    Config,
    Lexicon,
    ModelFolder,
    NoPacks,
    marked,
    out,
    printable,
    progress_bars,
    verdict_record,
)
from ingo_cli.inputs import Cluster, Dates, MessageFile
from ingo_filter import Verdict
from ingo_learning.workers import collect_less, open_executor
from ingo_lexicon.message import Message
from ingo_plugins.readers import read_messages
from ingo_plugins.scanning import Digest, FilterSpec, Judged, flags_only, scan_in_chunks

_MARGIN = 100  # characters shown around the hits of a long message


def scan(
    file: MessageFile,
    lexicon: Lexicon = None,
    no_packs: NoPacks = False,
    model: ModelFolder = None,
    as_json: AsJson = False,
    dates: Dates = None,
    cluster: Cluster = None,
    config: Config = None,
) -> None:
    """Judge every message of a file or an export, and list those that are flagged.

    Example: ingo scan slack-export.zip
    """
    collect_less()
    spec, messages = FilterSpec.load(lexicon, model, packs=not no_packs), read_messages(file, dates)
    with open_executor(cluster or _configured_cluster(config)) as executor:
        if as_json:
            _write(_with_progress(scan_in_chunks(messages, spec, _json_lines, executor)))
        else:
            _list(_with_progress(scan_in_chunks(messages, spec, flags_only, executor)))


def _configured_cluster(config: Path | None) -> str | None:
    if not (config or os.environ.get("INGO_CONFIG") or Path("ingo.toml").exists()):
        return None  # loading the settings takes longer than a small scan
    from ingo_bot.settings import load_settings

    return load_settings(config).cluster


def _json_lines(judged: Judged) -> bytearray:
    lines, clean = bytearray(), _json_fields(Verdict(False, 0.0))
    for message, verdict in judged:
        fields = _json_fields(verdict) if verdict.score or verdict.flagged else clean
        lines += b'{"id":%b,%b}\n' % (orjson.dumps(message.id), fields)
    return lines


def _json_fields(verdict: Verdict) -> bytes:
    return orjson.dumps(verdict_record(verdict))[1:-1]


def _write(chunks: Iterable[tuple[list[Message], bytearray]]) -> None:
    for _, lines in chunks:
        sys.stdout.buffer.write(lines)
    sys.stdout.buffer.flush()


def _list(chunks: Iterable[tuple[list[Message], dict[int, Verdict]]]) -> None:
    done, flagged, categories, terms = 0, 0, Counter[str](), Counter[str]()
    for batch, flags in chunks:
        for place, verdict in flags.items():
            _show(batch[place], verdict)
            categories.update({evidence.category for evidence in verdict.evidence})
            terms.update({evidence.term for evidence in verdict.evidence if evidence.term})
        done, flagged = done + len(batch), flagged + len(flags)
    share = f" ({flagged / done:.2%})" if flagged else ""
    out.print(f"{flagged:,} of {done:,} message{'s' * (done != 1)} flagged{share}", style="bold")
    for title, counts in (("Categories", categories), ("Commonest terms", terms)):
        if counts:
            ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:10]
            out.print(printable(f"{title}: " + ", ".join(f"{name} {count:,}" for name, count in ranked)))


def _show(message: Message, verdict: Verdict) -> None:
    time = f"{message.time:%Y-%m-%d %H:%M}" if message.time else None
    where = "  ".join(filter(None, [message.id, time, message.channel and f"#{message.channel}", message.user]))
    reasons = dict.fromkeys(f"{e.category}: {e.term}" if e.term else e.category for e in verdict.evidence)
    start = max(0, min(e.start for e in verdict.evidence) - _MARGIN)
    end = max(e.end for e in verdict.evidence) + _MARGIN
    quote = marked(message.text[start:end], ((e.start - start, e.end - start) for e in verdict.evidence))
    entry = Text.assemble(
        (printable(where), "dim"),
        (f"  {verdict.score:.2f}  {printable(', '.join(reasons))}\n  ", "yellow"),
        "…" * (start > 0),
        quote,
        "…" * (end < len(message.text)),
    )
    if out.is_terminal:
        out.print(entry, end="\n\n", soft_wrap=True)
    else:
        print(entry.plain, end="\n\n")  # many times faster


def _with_progress(chunks: Iterable[tuple[list[Message], Digest]]) -> Iterator[tuple[list[Message], Digest]]:
    if out.is_terminal:  # a bar would be drawn over the results
        yield from chunks
        return
    done = 0
    with progress_bars() as progress:
        for chunk in chunks:
            progress("Scanning", done := done + len(chunk[0]), 0)
            yield chunk
