"""Read a JSON document of any size one value at a time, with ijson."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import ijson  # type: ignore[import-untyped]

from ingo_lexicon.formats.text import LONGEST_LINE, BadFile

Event = tuple[str, Any]

# ijson knows no positions, so it is fed up to the end of each line that opens an object.
_PIECE = re.compile(r"[^{]+[^\n]*|[^\n]+")
_NAN = re.compile(r'NaN(?:(?<=[^\\]":NaN)|(?<=[^\\]": NaN))(?=\s*[,}])')  # pandas's empty cell, which ijson refuses


class JsonStream:
    """A cursor that stands on a value: read it whole with `value`, or step into it with `items` or `keys`."""

    def __init__(self, name: str, blocks: Iterable[str]) -> None:
        self.name = name
        self.line = 1  # of the current value, if that is an object
        self.kind, self._scalar = "", None  # ijson's event for the current value, such as "start_array"
        self._unread = 0  # characters parsed since the last whole value
        self._events = chain.from_iterable(self._parse(blocks))

    def items(self) -> Iterator[int]:
        """Stand on each item of the current array (at first, on each top-level value), and yield its line."""
        for kind, scalar in self._events:
            if kind == "end_array":
                return
            self.kind, self._scalar = kind, scalar
            yield self.line

    def keys(self) -> Iterator[str]:
        """Stand on each value of the current object, and yield its key."""
        for kind, key in self._events:
            if kind == "end_map":
                return
            self.kind, self._scalar = next(self._events)
            yield key

    def value(self) -> Any:
        """Load the current value, and move past it."""
        try:
            value = _build(self.kind, self._events) if self._scalar is None else self._scalar
        except RecursionError:
            raise BadFile(self.name, "the JSON is nested too deeply", self.line) from None
        self._unread = 0
        return value

    def skip(self) -> None:
        """Move past the current array or object without loading it, whatever its size."""
        depth = 1
        while depth:
            kind, self._unread = next(self._events)[0], 0
            depth += kind.startswith("start_") - kind.startswith("end_")

    def _parse(self, blocks: Iterable[str]) -> Iterator[list[Event]]:
        events = ijson.sendable_list()
        parser = ijson.basic_parse_coro(events, use_float=True, multiple_values=True, allow_comments=True)
        try:
            for piece in chain.from_iterable(_PIECE.findall(_NAN.sub("null", block)) for block in blocks):
                parser.send(piece.encode())
                self.line += piece.count("\n")
                self._unread += len(piece)
                if self._unread > LONGEST_LINE:
                    raise BadFile(self.name, f"a record is over the limit of {LONGEST_LINE:,} characters", self.line)
                yield events
                events.clear()
            parser.close()
            yield events
        except (ijson.JSONError, UnicodeError) as error:
            reason = re.search(r"error: ([\w ,:'{}\[\]]+)|$", str(error))[1] or "a broken escape"  # type: ignore[index]
            reason = "the JSON is cut short" if "EOF" in reason else f"this is not valid JSON ({reason})"
            raise BadFile(self.name, reason, self.line) from None


def _build(kind: str, events: Iterator[Event]) -> Any:
    """The object, array or null that starts with an event of this kind."""
    if kind == "start_map":
        fields = {}
        while (key := next(events)[1]) is not None:
            kind, value = next(events)
            fields[key] = _build(kind, events) if value is None else value
        return fields
    if kind == "start_array":
        items = []
        while (event := next(events))[0] != "end_array":
            items.append(_build(event[0], events) if event[1] is None else event[1])
        return items
    return None
