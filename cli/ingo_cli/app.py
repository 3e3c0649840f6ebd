"""Finds the commands, and turns errors into one line."""

import gc
import io
import logging
import sys
from importlib import import_module

import typer

from ingo_lexicon.errors import IngoError

COMMANDS = {
    "Try it": ("demo", "check", "chat"),
    "Run the bot": ("init", "doctor", "run", "report", "backup", "restore"),
    "Work on files": ("scan", "learn", "word", "evaluate", "build-packs", "train-encoder"),
    "Serve other bots": ("serve",),
}


def build_app(wanted: str | None = None) -> typer.Typer:
    """The whole command line or, so that it starts quickly, only the `wanted` command."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_ingo)
    panels = {name: panel for panel, names in COMMANDS.items() for name in names}
    for name in [wanted] if wanted in panels else panels:
        function = name.replace("-", "_")
        app.command(name, rich_help_panel=panels[name])(getattr(import_module(f"ingo_cli.{function}"), function))
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows redirects in an encoding that may have no Japanese, and has no emoji.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    try:
        build_app(sys.argv[1] if len(sys.argv) > 1 else None)()
    except IngoError as error:
        sys.exit(f"ingo: {error}")
    except OSError as error:
        sys.exit(f"ingo: {error.filename}: {error.strerror}" if error.filename else f"ingo: {error}")
    finally:
        gc.freeze()  # or Python takes the packs apart on its way out, a tenth of the time of `ingo check`


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("ingo", version("ingo"))
        raise typer.Exit


def _ingo(_: bool = typer.Option(False, "--version", callback=_print_version, help="Print the version.")) -> None:
    """Flag abuse and coded illicit trade on Discord and Slack, in Japanese and English. Start with `ingo demo`."""
