"""Messages from files, as a stream. A path of `-` is standard input."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ingo_bot.hooks import hookimpl, installed_plugins
from ingo_lexicon.errors import IngoError
from ingo_lexicon.formats.text import BadFile
from ingo_lexicon.message import Message
from ingo_plugins.readers.dates import DateOrder
from ingo_plugins.readers.discord_export import DISCORD
from ingo_plugins.readers.generic import JSON, TABLE, TEXT
from ingo_plugins.readers.rows import to_labelled, to_message
from ingo_plugins.readers.slack_export import SLACK
from ingo_plugins.readers.source import Reader, Row, Source

__all__ = ["DateOrder", "Reader", "Row", "Source", "open_file", "read_for_learning", "read_labelled", "read_messages"]

T = TypeVar("T")

log = logging.getLogger(__name__)
_BUILT_IN = (SLACK, DISCORD, JSON, TABLE, TEXT)


@hookimpl
def ingo_readers() -> Sequence[Reader]:
    return _BUILT_IN


def read_messages(path: Path | str, dates: DateOrder | None = None) -> Iterator[Message]:
    """The messages of a file or an export, in order. `dates` says how to read 01/02/2024."""
    with open_file(path) as file:
        yield from file.read(to_message, dates)


def read_labelled(path: Path | str, dates: DateOrder | None = None) -> Iterator[tuple[Message, bool]]:
    """Each message, and whether its `label` says that it is harmful."""
    with open_file(path) as file:
        yield from file.read(to_labelled, dates)


def read_for_learning(path: Path | str, discord_permitted: bool, dates: DateOrder | None = None) -> Iterator[Message]:
    """As `read_messages`, but a Discord export is refused unless the operator has Discord's permission."""
    with open_file(path) as file:
        if not file.may_learn(discord_permitted):
            raise BadFile(
                file.source.name,
                "this is a Discord export, and Discord's developer policy (rule 21) forbids training on messages "
                "without its permission. If you have that permission, set INGO_DISCORD_TRAINING_PERMISSION=true",
            )
        yield from file.read(to_message, dates)


class OpenFile(NamedTuple):
    source: Source
    reader: Reader

    def may_learn(self, discord_permitted: bool) -> bool:
        return discord_permitted or not self.reader.from_discord

    def read(
        self, convert: Callable[[int, Mapping[str, Any], DateOrder | None], T], dates: DateOrder | None
    ) -> Iterator[T]:
        source, reader = self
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


@contextmanager
def open_file(path: Path | str) -> Iterator[OpenFile]:
    with Source(path) as source:
        yield OpenFile(source, _third_party_reader(source) or _built_in_reader(source))


def _third_party_reader(source: Source) -> Reader | None:
    """These are asked first, since plain text takes anything."""
    for reader in installed_plugins().readers():
        try:
            if reader not in _BUILT_IN and reader.accepts(source):
                return Reader(*reader)
        except BadFile:
            raise
        except Exception as error:
            log.error("The reader %s failed and is left out: %r", getattr(reader, "name", reader), error)
    return None


def _built_in_reader(source: Source) -> Reader:
    for reader in (SLACK, DISCORD) if source.archive else _BUILT_IN:
        if reader.accepts(source):
            return reader
    raise BadFile(source.name, "this holds neither a Slack export (channels.json) nor DiscordChatExporter's JSON")
