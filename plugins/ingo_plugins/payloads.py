"""Finding the words in a service's nested JSON."""

from collections.abc import Container, Iterator
from typing import Any

Json = dict[str, Any]


def strings_under(node: object, keys: Container[str]) -> Iterator[str]:
    """Every string, at any depth, that one of these keys names."""
    if isinstance(node, list):
        for item in node:
            yield from strings_under(item, keys)
    elif isinstance(node, dict):
        for key, value in node.items():
            if not isinstance(value, str):
                yield from strings_under(value, keys)
            elif value and key in keys:
                yield value
