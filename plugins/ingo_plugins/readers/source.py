"""What a reader is given, and what it is."""

import io
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

from ingo_lexicon.formats.text import TextFile
from ingo_plugins.readers.archive import Archive, Folder, Zip

STANDARD_INPUT = "-"

Row = tuple[int, Mapping[str, Any]]  # a line's number, and `text` with any of `id`, `user`, `channel`, `time`, `label`


class Source(ExitStack):
    """A file, a folder or standard input. Nothing is decoded until `text` or `archive` is asked for."""

    def __init__(self, path: Path | str) -> None:
        super().__init__()
        self.path = Path(path)
        piped = str(path) == STANDARD_INPUT
        self.name = "standard input" if piped else str(path)
        self.suffix = PurePath(self.path.name.lower().removesuffix(".gz")).suffix
        self.part = self.name  # the file now being read, which errors name
        self.stream: IO[bytes] | None = None  # None for a folder
        if piped:
            self.stream = sys.stdin.buffer
        elif not self.path.is_dir():
            self.stream = self.enter_context(self.path.open("rb"))

    @cached_property
    def text(self) -> TextFile:
        """Its `head` is for telling the format, and its `lines()` for reading. A folder or a zip has no text."""
        return TextFile(self.stream if self.stream and not self.archive else io.BytesIO(), self.name)

    @cached_property
    def archive(self) -> Archive | None:
        """The files of a folder or a zip."""
        if self.stream is None:
            return Folder(self.path)
        if not self.stream.peek(4).startswith(b"PK\x03\x04"):  # type: ignore[attr-defined]
            return None
        if self.stream.seekable():
            return self.enter_context(Zip(self.stream, self.name))
        copy = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115 (a zip's index is at its end)
        shutil.copyfileobj(self.stream, copy)
        return self.enter_context(Zip(copy, self.name))


class Reader(NamedTuple):
    """A file format. The hook `ingo_readers` returns these."""

    name: str
    accepts: Callable[[Source], bool]
    read: Callable[[Source], Iterable[Row]]
    from_discord: bool = False  # learning from it needs Discord's permission
