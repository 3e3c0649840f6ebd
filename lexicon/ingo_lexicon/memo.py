"""A cache for the hottest loops."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

_LARGEST_KEY = 150  # bytes; a longer word will not come again, and could fill the memory


class Memo(dict[Key, Value]):
    """Works each value out when it is first asked for. It is quicker than `lru_cache`, and suits `str.translate`."""

    def __init__(self, rule: Callable[[Key], Value], size: int = 50_000) -> None:
        self._rule, self._size = rule, size

    def __missing__(self, key: Key) -> Value:
        value = self._rule(key)
        if len(self) >= self._size:
            self.clear()
        if key.__sizeof__() <= _LARGEST_KEY:
            self[key] = value
        return value
