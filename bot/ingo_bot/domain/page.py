"""One page of a long list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")
U = TypeVar("U")


@dataclass(frozen=True)
class Page(Generic[T]):
    items: Sequence[T]
    number: int
    last: int
    total: int

    def holding(self, items: Sequence[U]) -> "Page[U]":
        """The same page of the list, with its items in another form."""
        return Page(items, self.number, self.last, self.total)


def fetch_page(fetch: Callable[[int, int], Sequence[T]], total: int, number: int, size: int) -> Page[T]:
    """Page `number`, or the last one if there are fewer. `fetch` takes a limit and an offset."""
    last = max(1, -(-total // size))
    number = min(number, last)
    return Page(fetch(size, (number - 1) * size), number, last, total)


def paginate(items: Sequence[T], number: int, size: int) -> Page[T]:
    return fetch_page(lambda limit, offset: items[offset : offset + limit], len(items), number, size)
