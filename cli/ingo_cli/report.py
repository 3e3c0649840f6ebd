"""ingo report"""

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo

import typer

from ingo_cli.common import (
    Config,
    Lexicon,
    ModelFolder,
    NoEncoder,
    NoPacks,
    choose_encoder,
    err,
    progress_bars,
    spares_encoder,
)
from ingo_cli.inputs import Cluster, load_lexicon, open_messages, with_read_options
from ingo_lexicon.catalogue import Locale
from ingo_lexicon.errors import IngoError
from ingo_plugins.readers import ReadOptions


@with_read_options
def report(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="Messages to scan; without it, the bot's own records.")
    ] = None,
    community: Annotated[
        str | None, typer.Option(metavar="ID", help="The server or workspace, if the bot is in several.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The page to write.")] = Path("ingo-report.html"),
    language: Annotated[Locale | None, typer.Option(help="By default the community's, or the settings'.")] = None,
    suggest: Annotated[bool, typer.Option(help="Look for new codewords in FILE, which is the slow part.")] = True,
    anonymous: Annotated[bool, typer.Option("--anonymous", help="Leave out who wrote each message.")] = False,
    lexicon: Lexicon = None,
    no_packs: NoPacks = False,
    model: ModelFolder = None,
    no_encoder: NoEncoder = False,
    cluster: Cluster = None,
    config: Config = None,
    *,
    reading: ReadOptions,
) -> None:
    """Write one HTML page in which to search and read the flagged messages of a community or a file.

    Example: ingo report slack-export.zip --out report.html
    """
    from ingo_bot.clock import system_clock
    from ingo_bot.settings import load_settings
    from ingo_bot.summary import summarise
    from ingo_learning.workers import open_executor
    from ingo_plugins.report.anonymous import without_authors
    from ingo_plugins.report.community import report_community
    from ingo_plugins.report.file import report_file
    from ingo_plugins.report.page import render
    from ingo_plugins.scanning import FilterSpec

    if file and community:
        raise IngoError("give a FILE or --community, not both")
    if not file and (lexicon or model or no_packs):
        raise IngoError("--lexicon, --model and --no-packs are for scanning a FILE")
    # Checked first: the work may take minutes, and a slip must not overwrite the messages.
    if out.suffix.lower() not in (".html", ".htm") or not out.parent.is_dir():
        raise IngoError(f"--out {out}: name an .html file in a folder that exists")
    settings = load_settings(config)
    default_language, now = settings.language, system_clock()
    if file:
        if not reading.timezone and "timezone" in settings.model_fields_set:
            reading = reading._replace(timezone=ZoneInfo(settings.timezone))
        terms = load_lexicon(lexicon)
        encoder = choose_encoder(no_encoder or spares_encoder(terms, no_packs), config)
        spec = FilterSpec.of(terms, model, packs=not no_packs, encoder=encoder)
        with (
            open_messages(file, reading) as opened,
            open_executor(cluster or settings.cluster) as executor,
            progress_bars() as progress,
        ):
            contents = report_file(
                opened,
                spec,
                suggest=suggest,
                discord_permitted=settings.discord_training_permission,
                executor=executor,
                progress=progress,
            )
    else:
        summary = summarise(settings, community)
        contents = report_community(replace(summary, zone=reading.timezone or summary.zone), now)
        default_language = summary.language
    page = render(without_authors(contents) if anonymous else contents, language or default_language, now)
    # It quotes members, so only its owner may read it.
    with open(out, "w", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)) as written:
        written.write(page)
    err.print(f"Wrote {out}", soft_wrap=True)
