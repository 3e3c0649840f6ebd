"""What the commands that read messages or a lexicon from a file share."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import tzinfo
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from ingo_cli.common import err, printable
from ingo_lexicon.errors import IngoError
from ingo_lexicon.formats import import_file
from ingo_lexicon.terms import Term
from ingo_plugins.readers import DateOrder, ReadOptions, open_file
from ingo_plugins.readers import MessageFile as OpenFile

FILE_HELP = "Text, CSV, JSON, an Excel workbook, an export of Slack, Discord or Telegram, or - for standard input."
_PANEL = "Reading the file"

MessageFile = Annotated[Path, typer.Argument(metavar="FILE", help=FILE_HELP, allow_dash=True)]
Cluster = Annotated[
    str | None,
    typer.Option("--cluster", metavar="ADDRESS", envvar="INGO_CLUSTER", help="A Dask scheduler, to work there."),
]


def option_group(name: str, build: Callable[..., object]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Make a decorator that gives a command the options of `build`, and passes its result as the parameter `name`."""
    options = [each.replace(kind=each.KEYWORD_ONLY) for each in inspect.signature(build).parameters.values()]

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(*arguments: Any, **values: Any) -> None:
            chosen = {option.name: values.pop(option.name) for option in options if option.name in values}
            command(*arguments, **values, **{name: build(**chosen)})

        own = [each for each in inspect.signature(command).parameters.values() if each.name != name]
        run.__signature__ = inspect.Signature([*own, *options])  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in (*own, *options)}
        return run

    return decorate


def _option(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel=_PANEL)


def _read_options(
    text_column: Annotated[str | None, _option("COLUMN", "The heading or number of the messages' column.")] = None,
    id_column: Annotated[str | None, _option("COLUMN", "The same for their ids.")] = None,
    user_column: Annotated[
        str | None, _option("COLUMN", "The same for their authors.", "--user-column", "--author-column")
    ] = None,
    channel_column: Annotated[str | None, _option("COLUMN", "The same for their channels.")] = None,
    time_column: Annotated[str | None, _option("COLUMN", "The same for their times; '' leaves them out.")] = None,
    label_column: Annotated[str | None, _option("COLUMN", "The same for their labels.")] = None,
    sheet: Annotated[str | None, _option("NAME", "The only sheet of a workbook to read.")] = None,
    encoding: Annotated[str | None, _option("NAME", "Such as cp932 or cp1252, if it is detected wrongly.")] = None,
    dates: Annotated[
        DateOrder | None, typer.Option(help="How to read a date such as 01/02/2024.", rich_help_panel=_PANEL)
    ] = None,
    timezone: Annotated[
        str | None,
        _option("ZONE", "Such as Asia/Tokyo: times are shown in it, and taken to be in it if they name none."),
    ] = None,
) -> ReadOptions:
    given = (text_column, id_column, user_column, channel_column, time_column, label_column)
    fields = ("text", "id", "user", "channel", "time", "label")
    columns = {field: name for field, name in zip(fields, given, strict=True) if name is not None}
    try:
        "".encode(encoding or "utf-8")
    except (LookupError, UnicodeError):
        raise IngoError(f"--encoding {encoding}: there is no such encoding; try utf-8, cp932 or cp1252") from None
    return ReadOptions(columns, sheet or "", encoding or "", dates, _zone(timezone) if timezone else None)


# Decorate a command that has the keyword-only parameter `reading: ReadOptions`.
with_read_options = option_group("reading", _read_options)


@contextmanager
def open_messages(path: Path, reading: ReadOptions) -> Iterator[OpenFile]:
    """Open a file of messages and, once it has been read, say on standard error what was skipped or assumed."""
    with open_file(path, reading) as file:
        yield file
        print_notes(file.source.name, file.notes())


def load_lexicon(path: Path | None) -> list[Term]:
    """The terms of a lexicon file, if one is given. Says on standard error how it was read."""
    if path is None:
        return []
    terms, notes = import_file(path)
    print_notes(str(path), notes)
    return terms


def print_notes(name: str, notes: Iterable[object]) -> None:
    if line := " ".join(map(str, notes)):
        err.print(printable(f"{name}: {line}"), style="dim", soft_wrap=True)


def _zone(name: str) -> tzinfo:
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        raise IngoError(f"--timezone {name}: there is no such time zone; write it like Asia/Tokyo") from None
