"""The text that members see in a platform's message payloads, for the live bot and for exports alike."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

Json = dict[str, Any]


def objects(node: object) -> list[Json]:
    """The objects in a JSON array, or the node itself if it is one. Anything else holds none."""
    return [item for item in (node if isinstance(node, list) else [node]) if isinstance(item, dict)] if node else []


def strings_under(node: object, keys: Collection[str]) -> Iterator[str]:
    """Every string, at any depth, that one of these keys names, in the order of the keys rather than the payload's."""
    if isinstance(node, list):
        for item in node:
            yield from strings_under(item, keys)
    elif isinstance(node, dict):
        for key in (*filter(node.__contains__, keys), *sorted(node.keys() - keys)):
            if not isinstance(value := node[key], str):
                yield from strings_under(value, keys)
            elif value and key in keys:
                yield value


def distinct(parts: Iterable[str], text: object) -> tuple[str, ...]:
    """The parts in order, without blank ones, repeats, or repeats of the message's own text."""
    return tuple(part for part in dict.fromkeys(parts) if part.strip() and part != text)
