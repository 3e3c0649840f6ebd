"""Messages from files, as a stream. A path of `-` is standard input."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from ingo_bot.hooks import Plugins, hookimpl
from ingo_lexicon.errors import IngoError
from ingo_lexicon.files.text import BadFile
from ingo_lexicon.message import Message
from ingo_plugins.readers.dates import DateOrder
from ingo_plugins.readers.discord_export import DISCORD
from ingo_plugins.readers.generic import JSON, TABLE, TEXT
from ingo_plugins.readers.rows import to_label, to_message
from ingo_plugins.readers.slack_export import SLACK
from ingo_plugins.readers.source import Reader, Row, Source

__all__ = ["DateOrder", "Reader", "Row", "Source", "read_for_learning", "read_labelled", "read_messages"]

T = TypeVar("T")

log = logging.getLogger(__name__)
_BUILT_IN = (SLACK, DISCORD, JSON, TABLE, TEXT)


@hookimpl
def ingo_readers() -> Sequence[Reader]:
    return _BUILT_IN


def read_messages(
    path: Path | str, dates: DateOrder | None = None, plugins: Plugins | None = None
) -> Iterator[Message]:
    """The messages of a file or an export, in order. `dates` says how to read 01/02/2024."""
    return _read(path, to_message, dates, plugins)


def read_labelled(
    path: Path | str, dates: DateOrder | None = None, plugins: Plugins | None = None
) -> Iterator[tuple[Message, bool]]:
    """Each message, and whether its `label` says that it is harmful."""
    return _read(path, lambda line, row, dates: (to_message(line, row, dates), to_label(row)), dates, plugins)


def read_for_learning(
    path: Path | str, discord_permitted: bool, dates: DateOrder | None = None, plugins: Plugins | None = None
) -> Iterator[Message]:
    """As `read_messages`, but a Discord export is refused unless the operator has Discord's permission."""
    return _read(path, to_message, dates, plugins, discord_permitted)


def _read(
    path: Path | str,
    convert: Callable[[int, Mapping[str, Any], DateOrder | None], T],
    dates: DateOrder | None,
    plugins: Plugins | None,
    discord_permitted: bool = True,
) -> Iterator[T]:
    with Source(path) as source:
        reader = _choose(source, plugins or Plugins())
        if reader.from_discord and not discord_permitted:
            raise BadFile(
                source.name,
                "this is a Discord export, and Discord's developer policy (rule 21) forbids training on messages "
                "without its permission. If you have that permission, set INGO_DISCORD_TRAINING_PERMISSION=true",
            )
        try:
            for line, row in reader.read(source):
                try:
                    yield convert(line, row, dates)
                except IngoError as error:
                    raise BadFile(source.part, str(error), line) from None
        except Exception as error:
            if isinstance(error, IngoError) or reader in _BUILT_IN:
                raise
            raise BadFile(source.name, f"the reader {reader.name} failed: {type(error).__name__}: {error}") from error


def _choose(source: Source, plugins: Plugins) -> Reader:
    """Third parties are asked first, since plain text takes anything."""
    for reader in plugins.readers():
        try:
            if reader not in _BUILT_IN and reader.accepts(source):
                return Reader(*reader)
        except BadFile:
            raise
        except Exception as error:
            log.error("The reader %s failed and is left out: %r", getattr(reader, "name", reader), error)
    for reader in (SLACK, DISCORD) if source.archive else _BUILT_IN:
        if reader.accepts(source):
            return reader
    raise BadFile(source.name, "this holds neither a Slack export (channels.json) nor DiscordChatExporter's JSON")
