"""Rewrite text in steps, and map spans of the result to the original. Few messages need the map, so it is lazy."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

Span = tuple[int, int]
IndexMap = Callable[[int], Span]  # from a character of the new text to its span in the old


class Replace(NamedTuple):
    """Replaces each match with something no longer."""

    pattern: re.Pattern[str]
    replace: Callable[[re.Match[str]], str]
    required: str = ""  # in every match, and far quicker to look for

    def apply(self, text: str) -> str:
        return self.pattern.sub(self.replace, text)

    def index_map(self, before: str, after: str) -> IndexMap:
        starts, changes, shift = [], [], 0
        for match in self.pattern.finditer(before) if len(after) != len(before) else ():
            new, (start, end) = self.replace(match), match.span()
            if len(new) != end - start:
                starts.append(start + shift)
                changes.append((start, end, new))
                shift += len(new) - (end - start)

        def source(index: int) -> Span:
            if not (nearest := bisect_right(starts, index)):
                return index, index + 1
            (start, end, new), offset = changes[nearest - 1], index - starts[nearest - 1]
            if offset >= len(new):
                return end + offset - len(new), end + offset - len(new) + 1
            first, last = _source_within(before[start:end], new, offset)
            return start + first, start + last

        return source


class Translate(NamedTuple):
    """Replaces each character by a table, which leaves alone all that lie outside the `runs`."""

    runs: re.Pattern[str]
    table: dict[int, str]
    required: str = ""

    def apply(self, text: str) -> str:
        table = self.table
        return self.runs.sub(lambda run: run[0].translate(table), text)

    def index_map(self, before: str, after: str) -> IndexMap:
        ends = list(accumulate(map(len, map(self.table.__getitem__, map(ord, before)))))
        return lambda index: (at := bisect_right(ends, index), at + 1)


class Reverse(NamedTuple):
    """Reverses each match, and replaces its characters one for one by a table."""

    pattern: re.Pattern[str]
    table: dict[int, str]
    required: str = ""
    keep: bool = False  # the text as it was follows on a new line

    def apply(self, text: str) -> str:
        turned = self.pattern.sub(lambda match: match[0][::-1].translate(self.table), text)
        return f"{turned}\n{text}" if self.keep and turned != text else turned

    def index_map(self, before: str, after: str) -> IndexMap:
        sources = list(range(len(before)))
        for match in self.pattern.finditer(before):
            sources[match.start() : match.end()] = reversed(range(*match.span()))
        sources += [0, *range(len(before))] * self.keep
        return lambda index: (sources[index], sources[index] + 1)


Step = Replace | Translate | Reverse
History = tuple[tuple[Step, str, str], ...]  # each step that changed something, with the text before and after it


def rewrite(text: str, steps: Sequence[Step]) -> tuple[str, History]:
    """Apply the steps in order; return the new text and the history that `span_mapper` needs."""
    history: History = ()
    for step in steps:
        if step.required in text and (new := step.apply(text)) != text:
            history += ((step, text, new),)
            text = new
    return text, history


def span_mapper(history: History) -> Callable[[int, int], Span]:
    """Return a function that maps a non-empty span of the rewritten text to its span in the original."""
    maps = [step.index_map(before, after) for step, before, after in reversed(history)]

    def span(start: int, end: int) -> Span:
        for source in maps:
            first, last = sorted((source(start), source(end - 1)))  # a reversal swaps them
            start, end = first[0], last[1]
        return start, end

    return span


def _source_within(old: str, new: str, index: int) -> Span:
    """A replacement that only deletes keeps each character's place; otherwise each stands for the whole match."""
    if len(new) < 2:
        return 0, len(old)
    places = []
    place = -1
    for character in new:
        if (place := old.find(character, place + 1)) < 0:
            return 0, len(old)
        places.append(place)
    start, following = (*places, len(old))[index : index + 2]
    # A letter stands for the copies of it that were dropped after it.
    return start, following - len(old[start:following].lstrip(old[start]))
