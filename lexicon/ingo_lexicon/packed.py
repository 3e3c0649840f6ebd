"""A read-only mapping for the tables of which a bot holds thousands."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from typing import TypeVar
from zlib import crc32

Value = TypeVar("Value", bound=Hashable)

_BEFORE, _BETWEEN = b"\xff", b"\xfe"  # no UTF-8 text has these bytes
_BUCKET = 32  # entries


class Packed(Mapping[str, Value]):
    """About 14 bytes an entry, where a dict and its strings take over 100. It suits values that often repeat.

    An entry is its key, then its value's number as one character. They lie end to end in a hash table's buckets.
    """

    __slots__ = "_buckets", "_size", "_values"

    def __init__(self, entries: Mapping[str, Value]) -> None:
        self._size, self._values = len(entries), [value for value, _ in Counter(entries.values()).most_common()]
        numbers = {value: _encoded(chr(number)) for number, value in enumerate(self._values)}
        buckets = [bytearray() for _ in range(self._size // _BUCKET + 1)]
        for key, value in entries.items():
            head = _head(key)
            buckets[crc32(head) % len(buckets)] += head + numbers[value]
        self._buckets = tuple(map(bytes, buckets))

    def __getitem__(self, key: str) -> Value:
        head = _head(key)
        if not (rest := self._bucket(head).partition(head)[2]):
            raise KeyError(key)
        return self._values[ord(_decoded(rest.partition(_BEFORE)[0]))]

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and (head := _head(key)) in self._bucket(head)

    def __iter__(self) -> Iterator[str]:
        entries = b"".join(self._buckets).split(_BEFORE)[1:]
        return iter(sorted(_decoded(entry.partition(_BETWEEN)[0]) for entry in entries))

    def __len__(self) -> int:
        return self._size

    def _bucket(self, head: bytes) -> bytes:
        return self._buckets[crc32(head) % len(self._buckets)]


def _head(key: str) -> bytes:
    return _BEFORE + _encoded(key) + _BETWEEN


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _decoded(data: bytes) -> str:
    return data.decode("utf-8", "surrogatepass")
