"""Flags over time, as stacked columns."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from datetime import date, timedelta
from typing import NamedTuple

# Set by hand, for a chart that reads well.
MIN_DAYS = 14
MAX_COLUMNS = 70
LABELS = 5  # as many as fit on a phone

# Each unit, with the first day of the one that holds a given day.
_UNITS: dict[str, Callable[[date], date]] = {
    "day": lambda day: day,
    "week": lambda day: day - timedelta(day.weekday()),
    "month": lambda day: day.replace(day=1),
    "year": lambda day: day.replace(month=1, day=1),
}


class Column(NamedTuple):
    start: date
    end: date  # inclusive
    counts: Counter[str]  # by category
    labelled: bool


class Chart(NamedTuple):
    unit: str
    columns: list[Column]
    ticks: list[int]  # from the top down to 0


def chart(flags: Mapping[tuple[date | None, str], int], first: date, last: date) -> Chart:
    """Group counts by (day, category) into columns of the smallest unit that fits from `first` to `last`."""
    days = [last - timedelta(back) for back in reversed(range(max((last - first).days + 1, MIN_DAYS)))]
    unit = next((unit for unit, start in _UNITS.items() if len(set(map(start, days))) <= MAX_COLUMNS), "year")
    ends = {_UNITS[unit](day): day for day in days}
    counts = {start: Counter[str]() for start in ends}
    for (day, category), count in flags.items():
        if day:
            counts[_UNITS[unit](day)][category] += count
    gap = math.ceil(len(counts) / LABELS)
    columns = [Column(start, ends[start], counts[start], place % gap == gap // 2) for place, start in enumerate(ends)]
    return Chart(unit, columns, _ticks(max(column.counts.total() for column in columns)))


def _ticks(highest: int) -> list[int]:
    step = next(step * 10**power for power in range(20) for step in (1, 2, 5) if 5 * step * 10**power >= highest)
    return list(range(max(1, math.ceil(highest / step)) * step, -1, -step))
