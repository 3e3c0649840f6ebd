"""ingo scan"""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from ingo_cli.common import (
    AsJson,
    Config,
    Lexicon,
    ModelFolder,
    NoEncoder,
    NoPacks,
    choose_encoder,
    progress_bars,
    spares_encoder,
)
from ingo_cli.common import out as console
from ingo_cli.inputs import (
    Cluster,
    MessageFile,
    load_lexicon,
    option_group,
    print_notes,
    with_read_options,
)
from ingo_cli.scan_output import json_lines, show_flag, show_summary
from ingo_learning.workers import collect_less, open_executor
from ingo_lexicon.categories import CATEGORIES
from ingo_lexicon.errors import IngoError
from ingo_lexicon.formats.table import normalise
from ingo_lexicon.terms import CUSTOM
from ingo_plugins.readers import ReadOptions, Record, open_file
from ingo_plugins.results.flags import Flag, Order, Selection, Summary, as_batch, category_keys, flags_of, sort_flags
from ingo_plugins.results.spreadsheet import check_destination, write_flags
from ingo_plugins.scanning import FilterSpec, Judged, scan_in_batches

TERMINAL_FLAGS = 50  # listed on a terminal unless --limit says otherwise; set by hand
_DAY_FORMATS = ["%Y-%m-%d", "%Y/%m/%d"]


def _option(metavar: str, help: str, **more: Any) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel="Choosing messages", **more)


def _selection(
    category: Annotated[list[str] | None, _option("NAME", "Only flags of this category. Repeat it for more.")] = None,
    min_score: Annotated[float | None, _option("SCORE", "Only flags with at least this score.", min=0, max=1)] = None,
    channel: Annotated[list[str] | None, _option("NAME", "Only this channel. Repeat it for more.")] = None,
    author: Annotated[list[str] | None, _option("NAME", "Only this author, by name or id. Repeat it for more.")] = None,
    since: Annotated[
        datetime | None, _option("DAY", "Only from this day on: 2024-01-31.", formats=_DAY_FORMATS)
    ] = None,
    until: Annotated[datetime | None, _option("DAY", "Only up to the end of this day.", formats=_DAY_FORMATS)] = None,
) -> Selection:
    if since and until and since > until:
        raise IngoError("--since is after --until")
    days = since and since.date(), until and until.date()
    return Selection(category or (), min_score or 0.0, channel or (), author or (), *days)


@with_read_options
@option_group("selection", _selection)
def scan(
    file: MessageFile,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the flagged rows to a .csv or .xlsx file.")
    ] = None,
    as_json: AsJson = False,
    sort: Annotated[Order | None, typer.Option(help="The order of the flags; gravest first by default.")] = None,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Give only the first N flags; 0 for the summary alone.")
    ] = None,
    lexicon: Lexicon = None,
    no_packs: NoPacks = False,
    no_encoder: NoEncoder = False,
    model: ModelFolder = None,
    cluster: Cluster = None,
    config: Config = None,
    *,
    selection: Selection,
    reading: ReadOptions,
) -> None:
    """Judge every message of a file or an export, list those that are flagged, and sum them up.

    With --json there is one line for each message, in order, unless flags are chosen, sorted or limited.

    Example: ingo scan slack-export.zip --category threat --since 2024-01-01 --out threats.xlsx
    """
    if out:
        check_destination(out, file)
    collect_less()
    spec = FilterSpec.of(load_lexicon(lexicon), model, packs=not no_packs)
    _check_categories(selection.categories, spec)
    every_message = as_json and not selection.narrows_flags and sort is None and limit is None
    summary, flags, chosen = Summary(), [], 0
    with open_file(file, reading) as opened, open_executor(cluster or _configured_cluster(config)) as executor:
        # Only now that the file is known to be readable, as the first use is a long download.
        spec = spec._replace(encoder=choose_encoder(no_encoder or spares_encoder(spec.terms, no_packs), config))
        # Context never crosses channels, so the others need not be judged.
        records = filter(selection.has_channel, opened.records()) if selection.channels else opened.records()
        for batch in map(selection.apply, _with_progress(scan_in_batches(records, spec, executor), every_message)):
            chosen += len(batch.messages)
            if every_message:
                sys.stdout.buffer.write(json_lines(batch))
            if out or not every_message:
                flags += flags_of(batch)
            if not as_json:
                summary.add(batch)
        notes = opened.notes()
    if selection.narrows_messages and not chosen:
        notes.append("No message has the channel, author and dates that were asked for.")
    flags = sort_flags(flags, sort or Order.GRAVEST)
    if as_json:
        sys.stdout.buffer.write(json_lines(as_batch([] if every_message else flags[:limit])))
        sys.stdout.buffer.flush()
        print_notes(opened.source.name, notes)
    else:
        _list([] if out else flags, limit)
        show_summary(summary, notes)
    if out:
        warnings = write_flags(out, saved := flags[:limit])
        print_notes(str(out), [f"Wrote {len(saved):,} row{'s' * (len(saved) != 1)}.", *warnings])


def _list(flags: Sequence[Flag], limit: int | None) -> None:
    shown = flags[: TERMINAL_FLAGS if limit is None and console.is_terminal else limit]
    for flag in shown:
        show_flag(flag)
    if 0 < len(shown) < len(flags):
        console.print(f"… and {len(flags) - len(shown):,} more: --limit N lists them, and --out FILE saves them.\n")


def _check_categories(names: Sequence[str], spec: FilterSpec) -> None:
    """A misspelt category would look like a clean file. A plugin may have categories of its own."""
    known = sorted({*CATEGORIES, CUSTOM, *(term.category for term in spec.terms)}) if names else []
    for name in () if spec.plugins else names:
        if not any(normalise(name) in category_keys(each) for each in known):
            raise IngoError(f"--category {name}: there is no such category; use {', '.join(known[:30])}")


def _configured_cluster(config: Path | None) -> str | None:
    if not (config or os.environ.get("INGO_CONFIG") or Path("ingo.toml").exists()):
        return None  # loading the settings takes longer than a small scan
    from ingo_bot.settings import load_settings

    return load_settings(config).cluster


def _with_progress(batches: Iterable[Judged[Record]], streams: bool) -> Iterator[Judged[Record]]:
    if streams and console.is_terminal:  # a bar would be drawn over the results
        yield from batches
        return
    done = 0
    with progress_bars() as progress:
        for batch in batches:
            progress("Scanning", done := done + len(batch.messages), 0)
            yield batch
