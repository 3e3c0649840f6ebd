"""Messages from files, as a stream. A path of `-` is standard input."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path

from ingo_bot.hooks import hookimpl, installed_plugins
from ingo_lexicon.errors import IngoError
from ingo_lexicon.formats.text import BadFile
from ingo_lexicon.message import Message
from ingo_plugins.readers.dates import DateOrder
from ingo_plugins.readers.discord_export import DISCORD, DISCORD_PACKAGE, is_discord_row
from ingo_plugins.readers.generic import JSON, TABLE, TEXT, WORKBOOK
from ingo_plugins.readers.records import Record, to_records
from ingo_plugins.readers.slack_export import SLACK
from ingo_plugins.readers.source import Reader, ReadOptions, Row, Source
from ingo_plugins.readers.telegram_export import TELEGRAM

__all__ = [
    "DateOrder",
    "MessageFile",
    "ReadOptions",
    "Reader",
    "Record",
    "Row",
    "Source",
    "open_file",
    "read_messages",
]

log = logging.getLogger(__name__)
_EXPORTS = (SLACK, DISCORD_PACKAGE, DISCORD, TELEGRAM)
_BUILT_IN = (*_EXPORTS, WORKBOOK, JSON, TABLE, TEXT)


@hookimpl
def ingo_readers() -> Sequence[Reader]:
    return _BUILT_IN


def read_messages(path: Path | str, options: ReadOptions | None = None) -> Iterator[Message]:
    """The messages of a file or an export, in order."""
    with open_file(path, options) as file:
        yield from file.messages()


@contextmanager
def open_file(path: Path | str, options: ReadOptions | None = None) -> Iterator["MessageFile"]:
    """Open a file or an export with the first reader that accepts it."""
    with Source(path, options) as source:
        try:
            yield MessageFile(source, _third_party_reader(source) or _built_in_reader(source))
        except RecursionError:  # JSON that could be parsed, but not walked
            raise BadFile(source.part, "the JSON is nested too deeply") from None


class MessageFile:
    """An open file, to be read once with `records` or `messages`. A file that is not empty must hold a message."""

    def __init__(self, source: Source, reader: Reader) -> None:
        self.source, self.reader = source, reader
        rows = iter(reader.read(source) if reader in _BUILT_IN else _read_guarded(reader, source))
        first = list(islice(rows, 1))
        if not first and not _is_empty(source):
            found = f"no message was found in it, read as {reader.name}"
            raise BadFile(source.name, ". ".join([found, *self._skipped()]).removesuffix("."))
        self._rows = chain(first, rows)
        self.from_discord = reader.from_discord or any(is_discord_row(row) for _, row in first)

    def records(self, *, labelled: bool = False) -> Iterator[Record]:
        """Each message with the rest of its row. With `labelled`, one without a label is an error."""
        return to_records(self._rows, self.source, labelled=labelled)

    def messages(self) -> Iterator[Message]:
        return (record.message for record in self.records())

    def may_learn(self, discord_permitted: bool) -> bool:
        """Whether anything may be fitted to these messages, given whether the operator has Discord's permission."""
        return discord_permitted or not self.from_discord

    def check_may_learn(self, discord_permitted: bool) -> None:
        """Raise BadFile unless `may_learn`."""
        if not self.may_learn(discord_permitted):
            raise BadFile(
                self.source.name,
                "this is a Discord export, and Discord's developer policy (rule 21) forbids training on messages "
                "without its permission. If you have that permission, set INGO_DISCORD_TRAINING_PERMISSION=true; "
                "or use `ingo learn --frozen`, which fits nothing",
            )

    def notes(self) -> list[str]:
        """Once the file is read, sentences on what was skipped or assumed. They may quote the file."""
        text = vars(self.source).get("text")  # a plugin's reader may never have decoded it
        is_guess = text and not text.encoding.startswith("utf_") and not self.source.options.encoding
        encoding = [f"Read as {text.encoding_name}; if that is wrong, give --encoding."] if text and is_guess else []
        return [*encoding, *self.source.notes, *self._skipped()]

    def _skipped(self) -> list[str]:
        counts = "; ".join(f"{what}: {count:,}" for what, count in self.source.skipped.most_common() if count)
        counts = "".join(letter if letter.isprintable() else " " for letter in counts)  # it names folders and sheets
        return [f"Skipped {counts}."] if counts else []


def _is_empty(source: Source) -> bool:
    try:
        return source.stream is not None and not source.binary and not source.text.head.strip()
    except (BadFile, ValueError):  # a plugin's reader has used the stream
        return False


def _read_guarded(reader: Reader, source: Source) -> Iterator[Row]:
    try:
        yield from ((line, dict(row)) for line, row in reader.read(source))
    except IngoError:
        raise
    except Exception as error:
        raise BadFile(source.name, f"the reader {reader.name} failed: {type(error).__name__}: {error}") from error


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
    for reader in _EXPORTS if source.archive else _BUILT_IN:
        if reader.accepts(source):
            return reader
    raise BadFile(source.name, "this holds no export of Slack (with channels.json), Discord or Telegram in JSON")
