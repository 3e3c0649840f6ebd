"""A file's bytes as lines of text, in bounded memory."""

import codecs
import gzip
import io
import math
import zlib
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import IO

from ingo_lexicon.errors import IngoError

LONGEST_LINE = 2_000_000  # characters
HEAD = 1 << 20  # the bytes from which the encoding and the format are told
_BLOCK = 1 << 16  # bytes read at a time after those
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_32": "UTF-32",
    "cp932": "Shift_JIS",
    "cp1252": "Windows-1252",
    "euc_jp": "EUC-JP",  # which would otherwise pass for Windows-1252
}

# Chat shrinks to about a fifth, and one message repeated to about a 300th.
_FREELY_UNPACKED = 64 << 20
_DENSEST = 500


class BadFile(IngoError):
    def __init__(self, name: str, reason: str, line: int | None = None, *, japanese: str = "") -> None:
        where = f"{name} の {line} 行目" if line else name
        super().__init__(name, reason, line, japanese=japanese and f"{where}：{japanese}")

    def __str__(self) -> str:
        name, reason, line = self.args
        return f"{name}, line {line}: {reason}" if line else f"{name}: {reason}"


def check_unpacked(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(_FREELY_UNPACKED, _DENSEST * packed):
        raise BadFile(
            name,
            f"it unpacks to over {_DENSEST} times its size, which is the limit",
            japanese=f"展開後の大きさが上限の {_DENSEST} 倍を超えます",
        )


class TextFile:
    """A stream, gzipped or not, that is read once. Its `head` can be looked at first."""

    def __init__(self, stream: IO[bytes], name: str, most_unpacked: float = math.inf) -> None:
        self.name = name
        self._rest = _decoded(_unpacked(stream, name, most_unpacked), name)
        self.head = next(self._rest)
        if self.head.count("\0", 0, 1000) > max(2, len(self.head[:1000]) // 10):
            raise BadFile(
                name,
                "this is not text, or is UTF-16 with no byte-order mark: save it as UTF-8",
                japanese="テキストでないか、BOM のない UTF-16 です。UTF-8 で保存してください",
            )

    def blocks(self) -> Iterator[str]:
        """The text in pieces, for formats that have no lines."""
        return filter(None, chain([self.head], self._rest))

    def lines(self) -> Iterator[str]:
        """The lines, with their ends."""
        return chain.from_iterable(self._lines_by_block())

    def _lines_by_block(self) -> Iterator[list[str]]:
        done, last = 0, ""
        for block in self.blocks():
            lines = io.StringIO(last + block, newline="").readlines()
            if len(lines[0]) > LONGEST_LINE:  # the others are shorter than a block
                raise BadFile(
                    self.name,
                    f"the line is over the limit of {LONGEST_LINE:,} characters",
                    done + 1,
                    japanese=f"行が上限の {LONGEST_LINE:,} 文字を超えています",
                )
            last = lines.pop()  # it may go on in the next block
            done += len(lines)
            yield lines
        yield [last] if last else []


def _unpacked(stream: IO[bytes], name: str, most: float) -> Iterator[bytes]:
    """The head, and then the rest in blocks."""
    head = stream.read(HEAD)
    if not head.startswith(b"\x1f\x8b"):
        yield head
        yield from iter(partial(stream.read, _BLOCK), b"")
        return
    packed = _Rewound(head, stream)
    try:
        with gzip.GzipFile(fileobj=packed) as file:  # type: ignore[call-overload]
            yield file.read(HEAD)
            while block := file.read(_BLOCK):
                check_unpacked(name, packed.given, file.tell())
                if file.tell() > most:
                    raise BadFile(
                        name,
                        f"it unpacks to over {most / 2**20:.0f} MB, which is the limit",
                        japanese=f"展開後の大きさが上限の {most / 2**20:.0f} MB を超えます",
                    )
                yield block
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise BadFile(
            name, "the compressed data is damaged or cut short", japanese="圧縮データが壊れているか、途中で切れています"
        ) from None


def _decoded(blocks: Iterator[bytes], name: str) -> Iterator[str]:
    head, line = next(blocks), 1
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise BadFile(
            name,
            "this is a workbook or an archive, not text; in Excel, save it as CSV",
            japanese="テキストではなく、ブックか圧縮ファイルです。Excel では CSV で保存してください",
        )
    encoding = _encoding(head, name)
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        for block in chain([head], blocks, [b""]):
            yield (text := decoder.decode(block, final=not block))
            line += text.count("\n")
    except UnicodeDecodeError as error:
        reason = (
            f"the file began as {ENCODINGS[encoding.removesuffix('_sig')]}, and this is not: save all of it as UTF-8"
        )
        raise BadFile(
            name,
            reason,
            line + error.object.count(b"\n", 0, error.start),
            japanese="途中で文字コードが変わっています。全体を UTF-8 で保存してください",
        ) from None


def _encoding(head: bytes, name: str) -> str:
    """UTF-8 if the bytes are that, or else the one encoding that they can be in. Going by looks misreads tiny files."""
    from charset_normalizer import from_bytes

    end = len(head)
    while len(head) == HEAD and end and head[end - 1] >= ord("0"):  # so as not to cut a character in two
        end -= 4
    # Chat is too messy and too terse to be judged by its looks, so the library samples next to none of it.
    matches = from_bytes(head[:end], 1, 16, math.inf, list(ENCODINGS), preemptive_behaviour=False)
    possible = {encoding for match in matches for encoding in match.could_be_from_charset}
    if "utf_8" in possible:
        return "utf_8_sig"
    if not possible:
        raise BadFile(
            name,
            "this is not text in UTF-8, UTF-16, Shift_JIS or Windows-1252",
            japanese="UTF-8、UTF-16、Shift_JIS、Windows-1252 のどのテキストでもありません",
        )
    if len(possible) > 1:
        names = " or ".join(shown for encoding, shown in ENCODINGS.items() if encoding in possible)
        raise BadFile(
            name,
            f"this could be {names}: save it as UTF-8 (in Excel, as CSV UTF-8)",
            japanese="文字コードを判別できません。UTF-8（Excel では CSV UTF-8）で保存してください",
        )
    return possible.pop()


class _Rewound:
    """A stream from its start, though its head has been read. A pipe cannot seek."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest, self.given = io.BytesIO(head), rest, 0

    def read(self, size: int) -> bytes:
        data = self._head.read(size) or self._rest.read(size)
        self.given += len(data)
        return data
