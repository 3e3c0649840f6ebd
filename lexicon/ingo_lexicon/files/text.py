"""A file's bytes as lines of text, in bounded memory."""

import codecs
import gzip
import io
import math
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any

from ingo_lexicon.errors import IngoError

LONGEST_LINE = 2_000_000  # characters
HEAD = 1 << 20  # the bytes from which the encoding and the format are told
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp932", "cp1252"]  # cp932 is Shift_JIS as Windows writes it
_FEWEST_PAIRS = 0.001  # of the bytes; with fewer double-byte characters, nothing tells £20 from ｣20

# Chat shrinks to about a fifth, and one message repeated to about a 300th.
_FREELY_UNPACKED = 64 << 20
_DENSEST = 500


class BadFile(IngoError):
    def __init__(self, name: str, reason: str, line: int | None = None) -> None:
        super().__init__(name, reason, line)

    def __str__(self) -> str:
        name, reason, line = self.args
        return f"{name}, line {line}: {reason}" if line else f"{name}: {reason}"


def check_unpacked(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(_FREELY_UNPACKED, _DENSEST * packed):
        raise BadFile(name, f"it unpacks to over {_DENSEST} times its size, which is the limit")


class TextFile:
    """A stream, gzipped or not, that is read once. Its `head` can be looked at first."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self.name = name
        self._line = 0
        source = _Rewound(stream, name)
        if source.head.startswith(b"\x1f\x8b"):
            with self._explained():
                source = _Rewound(gzip.GzipFile(fileobj=io.BufferedReader(source)), name, packed=source)
        if source.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise BadFile(name, "this is a workbook or an archive, not text; in Excel, save it as CSV")
        self._encoding = _encoding(source.head, name)
        self.head = codecs.getincrementaldecoder(self._encoding)("replace").decode(source.head)
        if self.head.count("\0", 0, 1000) > max(2, len(self.head[:1000]) // 10):
            raise BadFile(name, "this is not text, or is UTF-16 with no byte-order mark: save it as UTF-8")
        self._text = io.TextIOWrapper(io.BufferedReader(source, 1 << 16), self._encoding, newline="")

    def lines(self) -> Iterator[str]:
        """The lines, with their ends."""
        with self._explained():
            for line in iter(partial(self._text.readline, LONGEST_LINE + 1), ""):
                self._line += 1
                if len(line) > LONGEST_LINE:
                    raise BadFile(self.name, f"the line is over the limit of {LONGEST_LINE:,} characters", self._line)
                yield line

    def blocks(self) -> Iterator[str]:
        """The text in pieces, for formats that have no lines."""
        with self._explained():
            while block := self._text.read(HEAD):
                self._line += block.count("\n")
                yield block

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError as error:
            line = self._line + error.object.count(b"\n", 0, error.start) + 1
            reason = f"the file began as {error.encoding}, and this is not: save all of it as UTF-8"
            raise BadFile(self.name, reason, line) from None
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise BadFile(self.name, "the compressed data is damaged or cut short") from None


def _encoding(head: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    end = len(head)
    while len(head) == HEAD and end and head[end - 1] >= ord("0"):  # so as not to cut a character in two
        end -= 4
    # Chat is too messy to be ruled out for its mess, and too terse for its language to be told.
    matches = from_bytes(head[:end], 8, 4096, math.inf, ENCODINGS, preemptive_behaviour=False, language_threshold=2)
    if not matches:
        raise BadFile(name, "this is not text in UTF-8, UTF-16, Shift_JIS or Windows-1252")
    if any("utf_8" in match.could_be_from_charset for match in matches):
        return "utf-8-sig"
    # In a short file one rare kanji counts as mess, so bytes that pair up count against that.
    best = min(matches, key=lambda match: match.chaos - match.multi_byte_usage)
    unpaired = max(match.multi_byte_usage for match in matches) < _FEWEST_PAIRS
    only_apostrophes = best.encoding == "cp932" and head.replace(b"\x92", b"").isascii()  # it’s, or it痴
    if len(matches) > 1 and (unpaired or only_apostrophes):
        raise BadFile(name, "this could be Shift_JIS or Windows-1252: save it as UTF-8 (in Excel, as CSV UTF-8)")
    return best.encoding


class _Rewound(io.RawIOBase):
    """Reads a stream's head, and then gives the stream from its start. A pipe cannot seek."""

    def __init__(self, stream: IO[bytes] | gzip.GzipFile, name: str, packed: "_Rewound | None" = None) -> None:
        self.head = stream.read(HEAD)
        self._stream, self._name, self._packed, self._given = stream, name, packed, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.head[self._given : self._given + len(buffer)] or self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self._given += len(data)
        if self._packed:
            check_unpacked(self._name, self._packed._given, self._given)
        return len(data)
