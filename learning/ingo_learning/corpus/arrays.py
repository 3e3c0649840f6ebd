"""Array types, and helpers for numbering, grouping and sampling."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

MISSING = -1  # in place of a missing user, channel, message or word


class PackedTexts(Sequence[str]):
    """Strings kept end to end. Millions of short ones take under half the memory of a list."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._data, self._ends = bytearray(), array("q", [0])
        for text in texts:
            self.append(text)

    def append(self, text: str) -> None:
        self._data += text.encode(errors="surrogatepass")
        self._ends.append(len(self._data))

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __iter__(self) -> Iterator[str]:
        return map(self._at, range(len(self)))

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        places = range(len(self))[index]
        return self._at(places) if isinstance(places, int) else list(map(self._at, places))

    def _at(self, place: int) -> str:
        return self._data[self._ends[place] : self._ends[place + 1]].decode(errors="surrogatepass")


class Numbering(dict[str | None, int]):
    """Gives each name the next number when it is first asked for."""

    def __init__(self) -> None:
        self[None] = MISSING

    def __missing__(self, name: str) -> int:
        self[name] = number = len(self) - 1
        return number


def numbered(first: Ints, second: Ints | None = None) -> Ints:
    """Number the distinct values, or pairs of 32-bit values, from 0."""
    keys = first if second is None else (first.astype(np.int64) << 32) + second
    return np.unique(keys, return_inverse=True)[1]


def rank_in_group(groups: Ints) -> Ints:
    """For each item, count the earlier items of its group. Items of the group MISSING all get 0."""
    order = np.argsort(groups, kind="stable")
    places = np.empty(len(groups), int)
    places[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return np.where(groups == MISSING, 0, places)


def sampling_rates(counts: Ints, max_each: float, max_total: int) -> Floats:
    """For each word, the probability of keeping a use so that about `max_each` a word and `max_total` remain."""
    while np.minimum(counts, max_each).sum() > max_total and max_each > 1:
        max_each *= 0.9
    return np.asarray((counts > 0) * max_each / np.maximum(counts, 1), np.float32)
