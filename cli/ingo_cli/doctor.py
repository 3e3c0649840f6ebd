"""ingo doctor"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import typer
from rich.text import Text

from ingo_cli.common import Config, out, printable
from ingo_cli.run import NO_TOKEN
from ingo_lexicon.errors import IngoError

if TYPE_CHECKING:
    from ingo_bot.platform import Problem
    from ingo_bot.settings import Settings


def doctor(config: Config = None) -> None:
    """Check the settings, encoder, tokens, intents, scopes and permissions, and say how to fix each fault.

    It is safe beside a running bot, and exits with 1 if anything is wrong. `/ingo status` checks single channels too.
    """
    from ingo_bot.settings import load_settings
    from ingo_bot.wording import Wording

    settings = load_settings(config)
    say, found = Wording(settings.language), []
    for subject, problems in _examine(settings):
        faults = [problem for problem in problems if not problem.optional]
        out.print(Text("✗", "bold red") if faults else Text("✓", "bold green"), Text(subject, "bold"), soft_wrap=True)
        for problem in problems:
            lines = filter(None, (f"  {problem.what}", f"  → {problem.fix}" if problem.fix else ""))
            out.print(*map(printable, lines), sep="\n", style="dim" if problem.optional else None, soft_wrap=True)
        if subject == "Discord" and not settings.discord_training_permission:
            out.print(f"  {say('collect.no_training')}", style="dim", soft_wrap=True)
        found += faults
    if any(problem.blind for problem in found):
        out.print(f"\n {say('problem.blind')} ", style="bold white on red")
    raise typer.Exit(1 if found else 0)


def _examine(settings: "Settings") -> "Iterator[tuple[str, list[Problem]]]":
    import asyncio

    from ingo_bot.hooks import Plugins
    from ingo_bot.platform import PlatformError, Problem

    yield str(settings.data_dir), [Problem(fault, "") for fault in _storage_faults(settings)]
    yield "Encoder", list(_encoder_problems(settings))
    plugins = Plugins()
    try:
        if not (platforms := plugins.platforms(settings)):
            raise IngoError(NO_TOKEN)
    except IngoError as error:
        platforms = []
        yield "Tokens", [Problem(str(error), "", blind=True)]
    for platform in platforms:
        try:
            yield platform.name.title(), asyncio.run(platform.diagnose(None, None, settings.language))
        except IngoError as error:
            yield (
                platform.name.title(),
                [Problem(error.reasons[settings.language] if isinstance(error, PlatformError) else str(error), "")],
            )
    plugins.detectors()
    plugins.stages()
    if plugins.failures:
        yield "Plugins", [Problem(failure, "") for failure in plugins.failures]


def _encoder_problems(settings: "Settings") -> "Iterator[Problem]":
    from ingo_bot.filters import build_filter
    from ingo_bot.platform import Problem
    from ingo_bot.wording import Wording

    say = Wording(settings.language)
    if not settings.encoder:
        yield Problem(say("status_card.encoder_off"), "", optional=True)
        return
    try:
        build_filter(encoder=settings.encoder)
    except IngoError as error:
        yield Problem(say("problem.encoder.what"), str(error))


def _storage_faults(settings: "Settings") -> Iterator[str]:
    import os

    from ingo_bot.store.database import database_path, open_existing

    folder = settings.data_dir.resolve()
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        yield f"{nearest} is not a folder that ingo can write to. Change that, or data_dir."
    elif database_path(settings).exists():
        try:
            with open_existing(settings):
                pass
        except IngoError as error:
            yield str(error)
