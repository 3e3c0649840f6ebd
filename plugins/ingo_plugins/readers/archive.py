"""The files of an export in a folder or a zip, which are JSON or a Discord data package's CSV."""

import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Protocol
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from ingo_lexicon.formats.text import BadFile, TextFile, check_compression

MOST_FILES = 1_000_000
DEEPEST = 4  # folders; a Slack Enterprise export that was zipped again has teams/NAME/CHANNEL in its own folder
_ENDINGS = (".json", "messages.csv")
_ENCODING = "utf_8"  # in which every service writes; detecting it would take longer than reading a small file
_ZIP64_END = 98  # bytes: that record, its locator and the classic end record


class Archive(Protocol):
    names: list[str]  # with / between folders

    def open(self, name: str) -> AbstractContextManager[TextFile]: ...


class Folder:
    def __init__(self, path: Path, depth: int = DEEPEST) -> None:
        self._path = path
        found = (file for level in range(depth + 1) for end in _ENDINGS for file in path.glob("*/" * level + f"*{end}"))
        self.names = _checked_names(str(path), (file.relative_to(path).as_posix() for file in found))

    @contextmanager
    def open(self, name: str) -> Iterator[TextFile]:
        with (self._path / name).open("rb") as file:
            yield TextFile(file, str(self._path / name), encoding=_ENCODING)


class Zip(AbstractContextManager["Zip"]):
    """Nothing is unpacked to disk."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self._name = name
        _check_count(name, _declared_count(stream))  # ZipFile would load the whole index first
        with _zip_errors(name):
            self._zip = ZipFile(stream, metadata_encoding="utf-8")  # Slack does not mark its names as UTF-8
        self.is_workbook = "[Content_Types].xml" in self._zip.NameToInfo or "mimetype" in self._zip.NameToInfo
        self.names = _checked_names(name, (name for name in self._zip.namelist() if name.endswith(_ENDINGS)))
        check_compression(name, stream.seek(0, 2), sum(self._zip.getinfo(name).file_size for name in self.names))

    def __exit__(self, *_: object) -> None:
        self._zip.close()

    @contextmanager
    def open(self, name: str) -> Iterator[TextFile]:
        shown = f"{self._name}/{name if name.isprintable() else ascii(name)}"
        entry = self._zip.getinfo(name)
        if entry.flag_bits & 1 or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadFile(shown, "it has a password or an unusual compression: unpack the zip, and give its folder")
        with _zip_errors(shown), self._zip.open(entry) as file:
            yield TextFile(file, shown, encoding=_ENCODING)


def _declared_count(stream: IO[bytes]) -> int:
    """From the ZIP64 end record, which only a zip of over 65,535 files needs; otherwise 0."""
    stream.seek(max(0, stream.seek(0, 2) - _ZIP64_END))
    end = stream.read()
    return int.from_bytes(end[32:40], "little") if end.startswith(b"PK\x06\x06") else 0


def _check_count(archive: str, count: int) -> None:
    if count > MOST_FILES:
        raise BadFile(archive, f"an export may hold {MOST_FILES:,} files at most")


def _checked_names(archive: str, names: Iterator[str]) -> list[str]:
    listed = list(islice(names, MOST_FILES + 1))
    _check_count(archive, len(listed))
    return sorted({name for name in listed if not name.rpartition("/")[2].startswith("._")})  # macOS's side files


@contextmanager
def _zip_errors(name: str) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:
        raise BadFile(name, "the names in the zip are not UTF-8: unpack it, and give its folder") from None
    except (BadZipFile, NotImplementedError, EOFError, OSError, OverflowError, ValueError, zlib.error):
        raise BadFile(name, "the zip is damaged or cut short") from None
