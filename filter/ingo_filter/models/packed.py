"""A read-only mapping for the tables of which a bot holds thousands."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from functools import lru_cache
from itertools import chain
from typing import Any, TypeVar
from zlib import crc32

Value = TypeVar("Value", bound=Hashable)

_BEFORE, _BETWEEN = b"\xff", b"\xfe"  # no UTF-8 text has these bytes
_BUCKET = 64  # entries


class Packed(Mapping[str, Value]):
    """A mapping that suits values that repeat, such as rounded weights.

    It is written by hand for its size. Measured on 2,400 sense tables of up to 600 entries, an entry takes about 11
    bytes here, 32 in marisa-trie and 119 in a dict; a bot with a thousand models would pass 1 GB with either.

    An entry is its key, then a character for each part of its value. They lie end to end in a hash table's buckets.
    """

    __slots__ = "_buckets", "_parts", "_size"

    def __init__(self, entries: Mapping[str, Value]) -> None:
        uses = Counter(chain.from_iterable(map(self._split, entries.values())))
        self._size, self._parts = len(entries), tuple(_shared(part) for part, _ in uses.most_common())
        numbers = {part: _encoded(chr(number)) for number, part in enumerate(self._parts)}
        buckets = [bytearray() for _ in range(self._size // _BUCKET + 1)]
        for key, value in entries.items():
            head = _head(key)
            buckets[crc32(head) % len(buckets)] += head + b"".join(map(numbers.__getitem__, self._split(value)))
        self._buckets = tuple(map(bytes, buckets))

    def __getitem__(self, key: str) -> Value:
        head = _head(key)
        _, found, rest = self._bucket(head).partition(head)
        if not found:
            raise KeyError(key)
        return self._join([self._parts[ord(number)] for number in _decoded(rest.partition(_BEFORE)[0])])

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and (head := _head(key)) in self._bucket(head)

    def __iter__(self) -> Iterator[str]:
        entries = b"".join(self._buckets).split(_BEFORE)[1:]
        return iter(sorted(_decoded(entry.partition(_BETWEEN)[0]) for entry in entries))

    def __len__(self) -> int:
        return self._size

    def _bucket(self, head: bytes) -> bytes:
        return self._buckets[crc32(head) % len(self._buckets)]

    def _split(self, value: Value) -> list[Value]:
        return [value]

    def _join(self, parts: list[Value]) -> Value:
        return parts[0]


class PackedNames(Packed[str]):
    """For values that are names with spaces between, where the names repeat and their combinations do not."""

    __slots__ = ()

    def _split(self, value: str) -> list[str]:
        return value.split()

    def _join(self, parts: list[str]) -> str:
        return " ".join(parts)


@lru_cache(maxsize=20_000, typed=True)
def _shared(part: Any) -> Any:
    """Weights are rounded and classes are numbered, so all models draw on the same few thousand."""
    return part


def _head(key: str) -> bytes:
    return _BEFORE + _encoded(key) + _BETWEEN


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def _decoded(data: bytes) -> str:
    return data.decode("utf-8", "surrogatepass")
