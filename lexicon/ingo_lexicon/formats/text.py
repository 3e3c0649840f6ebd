"""Decode a file, gzipped or not, into lines of text in bounded memory."""

import codecs
import gzip
import io
import math
import zlib
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import IO

from ingo_lexicon.catalogue import Phrase
from ingo_lexicon.errors import IngoError, say

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_32": "UTF-32",
    "cp932": "Shift_JIS",
    "cp1252": "Windows-1252",
    "euc_jp": "EUC-JP",
}

# All set by hand. Chat compresses about 5 to 1, and one repeated message about 300 to 1.
LONGEST_LINE = 2_000_000  # characters
HEAD_BYTES = 1 << 20  # from which the encoding and the format are detected
BLOCK_BYTES = 1 << 16  # read at a time after the head
HIGHEST_COMPRESSION = 500  # unpacked bytes for each packed one
ALWAYS_UNPACKED = 64 << 20  # bytes that may be unpacked at any ratio


class BadFile(IngoError):
    """A file that cannot be read. The message names the file, the line if there is one, and the reason."""

    def __init__(self, name: str, reason: Phrase | Exception | str, line: int | None = None) -> None:
        super().__init__(say("file.error_at" if line else "file.error", name=name, reason=reason, line=line))


def check_compression(name: str, packed: int, unpacked: int) -> None:
    """Raise BadFile if these sizes, in bytes, are those of a decompression bomb."""
    if unpacked > max(ALWAYS_UNPACKED, HIGHEST_COMPRESSION * packed):
        raise BadFile(name, say("file.too_dense", limit=HIGHEST_COMPRESSION))


class TextFile:
    """The text of a stream. `head` holds its start; `blocks` or `lines` reads all of it, once."""

    def __init__(self, stream: IO[bytes], name: str, most_unpacked: float = math.inf, encoding: str = "") -> None:
        self.name = name
        blocks = _decompress(stream, name, most_unpacked)
        head = next(blocks)
        self.encoding = encoding or _detect_encoding(head, name)
        self.encoding_name = ENCODINGS.get(self.encoding, self.encoding)
        self._rest = self._decode(chain([head], blocks, [b""]))
        self.head = next(self._rest).removeprefix("\ufeff")
        if self.head.count("\0", 0, 1000) > max(2, len(self.head[:1000]) // 10):
            raise BadFile(name, say("file.not_text"))

    def blocks(self) -> Iterator[str]:
        """The text in pieces of any length."""
        return filter(None, chain([self.head], self._rest))

    def lines(self) -> Iterator[str]:
        """The lines, with their ends."""
        return chain.from_iterable(self._lines_by_block())

    def _lines_by_block(self) -> Iterator[list[str]]:
        done, last = 0, ""
        for block in self.blocks():
            lines = io.StringIO(last + block, newline="").readlines()
            if len(lines[0]) > LONGEST_LINE:  # the others are shorter than a block
                raise BadFile(self.name, say("file.long_line", limit=LONGEST_LINE), done + 1)
            last = lines.pop()  # it may go on in the next block
            done += len(lines)
            yield lines
        yield [last] if last else []

    def _decode(self, blocks: Iterator[bytes]) -> Iterator[str]:
        decoder, line = codecs.getincrementaldecoder(self.encoding)(), 1
        try:
            for block in blocks:
                yield (text := decoder.decode(block, final=not block))
                line += text.count("\n")
        except UnicodeError as error:
            line += error.object.count(b"\n", 0, error.start) if isinstance(error, UnicodeDecodeError) else 0
            raise BadFile(self.name, say("file.encoding_changes", encoding=self.encoding_name), line) from None


def _detect_encoding(head: bytes, name: str) -> str:
    """UTF-8 if the bytes are valid in it, or else the likeliest of the other ENCODINGS."""
    from charset_normalizer import from_bytes

    end = len(head)
    while len(head) == HEAD_BYTES and end and head[end - 1] >= ord("0"):  # so as not to cut a character in two
        end -= 4
    # There is no threshold, as chat is often messier than the library allows text to be.
    matches = from_bytes(head[:end], threshold=math.inf, cp_isolation=list(ENCODINGS), preemptive_behaviour=False)
    if not matches:
        raise BadFile(name, say("file.not_text"))
    return min((match.encoding for match in matches), key="utf_8".__ne__)


def _decompress(stream: IO[bytes], name: str, most: float) -> Iterator[bytes]:
    """The head of a stream and then the rest in blocks, unpacked if it is gzipped."""
    head = stream.read(HEAD_BYTES)
    if not head.startswith(b"\x1f\x8b"):
        yield head
        yield from iter(partial(stream.read, BLOCK_BYTES), b"")
        return
    packed = _ChainedStream(head, stream)
    try:
        with gzip.GzipFile(fileobj=packed) as file:  # type: ignore[call-overload]
            yield file.read(HEAD_BYTES)
            while block := file.read(BLOCK_BYTES):
                check_compression(name, packed.position, file.tell())
                if file.tell() > most:
                    raise BadFile(name, say("file.unpacks_too_large", limit=most / 2**20))
                yield block
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise BadFile(name, say("file.damaged")) from None


class _ChainedStream:
    """Bytes that were already read, followed by the rest of their stream. A pipe cannot seek back."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest, self.position = io.BytesIO(head), rest, 0

    def read(self, size: int) -> bytes:
        data = self._head.read(size) or self._rest.read(size)
        self.position += len(data)
        return data
