"""What a reader is, and what it is given."""

import io
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from datetime import tzinfo
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

from ingo_lexicon.formats.sheets import XLS_START, ZIP_START
from ingo_lexicon.formats.text import TextFile
from ingo_plugins.readers.archive import Archive, Folder, Zip
from ingo_plugins.readers.dates import DateOrder

STANDARD_INPUT = "-"

Row = tuple[int, Mapping[str, Any]]  # a line number, and a message's columns: `text` and any others


class ReadOptions(NamedTuple):
    """What a file cannot say for itself."""

    columns: Mapping[str, str] = {}  # a field's heading or number, such as {"text": "Remarks"}; "" leaves it out
    sheet: str = ""  # the only one of a workbook to read
    encoding: str = ""  # instead of the detected one
    dates: DateOrder | None = None  # how to read 01/02/2024
    timezone: tzinfo | None = None  # of times that name none, and to which all are converted


class Source(ExitStack):
    """A file, a folder or standard input. Nothing is decoded until `text` or `archive` is asked for."""

    def __init__(self, path: Path | str, options: ReadOptions | None = None) -> None:
        super().__init__()
        self.path, self.options = Path(path), options or ReadOptions()
        piped = str(path) == STANDARD_INPUT
        self.name = "standard input" if piped else str(path)
        self.suffix = PurePath(self.path.name.lower().removesuffix(".gz")).suffix
        self.part = self.name  # the file or sheet now being read, which errors name
        self.id_prefix = ""  # goes before the line number of a message that has no id
        self.skipped = Counter[str]()  # what was left out, by its name in the plural
        self.notes: list[str] = []  # sentences on how the file was read
        self.stream: IO[bytes] | None = None  # None for a folder
        if piped:
            self.stream = sys.stdin.buffer
        elif not self.path.is_dir():
            self.stream = self.enter_context(self.path.open("rb"))

    @cached_property
    def text(self) -> TextFile:
        """Its `head` is for telling the format, and its `lines()` for reading. A folder, zip or workbook has none."""
        is_text = self.stream and not self.binary
        return TextFile(
            self.stream if self.stream and is_text else io.BytesIO(), self.name, encoding=self.options.encoding
        )

    @cached_property
    def binary(self) -> IO[bytes] | None:
        """The bytes of a zip or a workbook, in a stream that can seek."""
        if self.stream is None or not self.stream.peek(4).startswith((ZIP_START, XLS_START)):  # type: ignore[attr-defined]
            return None
        if self.stream.seekable():
            return self.stream
        copy = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115 (a zip's index is at its end)
        shutil.copyfileobj(self.stream, copy)
        copy.seek(0)
        return copy

    @cached_property
    def archive(self) -> Archive | None:
        """The files of a folder, or of a zip that is not a workbook."""
        if self.stream is None:
            return Folder(self.path)
        if not self.binary or self.binary.read(4) != ZIP_START:
            return None
        archive = self.enter_context(Zip(self.binary, self.name))
        return None if archive.is_workbook else archive

    def files(self) -> Iterator[TextFile]:
        """The file itself, or each JSON file of a folder or zip in turn."""
        if self.archive is None:
            yield self.text
            return
        for name in self.archive.names:
            with self.archive.open(name) as file:
                self.part = file.name
                yield file


class Reader(NamedTuple):
    """A file format. The hook `ingo_readers` returns these."""

    name: str
    accepts: Callable[[Source], bool]
    read: Callable[[Source], Iterable[Row]]
    from_discord: bool = False  # learning from it needs Discord's permission
