"""Choose, sort and count the flagged messages of a scan."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from ingo_filter import Verdict
from ingo_lexicon.categories import category_named
from ingo_lexicon.formats.table import normalise
from ingo_plugins.readers import Record
from ingo_plugins.scanning import Judged


class Flag(NamedTuple):
    record: Record
    verdict: Verdict


class Order(StrEnum):
    GRAVEST = "gravest"
    TIME = "time"
    FILE = "file"


def flags_of(batch: Judged[Record]) -> list[Flag]:
    return [Flag(batch.messages[place], verdict) for place, verdict in batch.flagged.items()]


def as_batch(flags: Sequence[Flag]) -> Judged[Record]:
    verdicts = [flag.verdict for flag in flags]
    return Judged([flag.record for flag in flags], [verdict.score for verdict in verdicts], dict(enumerate(verdicts)))


def sort_flags(flags: Iterable[Flag], order: Order) -> list[Flag]:
    """Flags that tie keep the order in which they are given. By time, those without one come last."""
    if order is Order.GRAVEST:
        return sorted(flags, key=lambda flag: (-flag.verdict.evidence[0].severity, -flag.verdict.score))
    if order is Order.TIME:
        return sorted(flags, key=lambda flag: flag.record.time.timestamp() if flag.record.time else math.inf)
    return list(flags)


@dataclass(frozen=True)
class Selection:
    """The messages and flags to show. A message must meet every criterion that is given, in any one of its values."""

    categories: Sequence[str] = ()
    min_score: float = 0.0
    channels: Sequence[str] = ()
    authors: Sequence[str] = ()  # ids or names
    since: date | None = None
    until: date | None = None  # inclusive

    @property
    def narrows_messages(self) -> bool:
        return bool(self.channels or self.authors or self.since or self.until)

    @property
    def narrows_flags(self) -> bool:
        return bool(self.categories or self.min_score)

    def apply(self, batch: Judged[Record]) -> Judged[Record]:
        """The chosen messages of a batch. Only the chosen flags among them stay flagged."""
        if not (self.narrows_messages or self.narrows_flags):
            return batch
        places = [place for place, record in enumerate(batch.messages) if self._has_message(record)]
        verdicts = enumerate(map(batch.flagged.get, places))
        flagged = {place: verdict for place, verdict in verdicts if verdict and self._has_verdict(verdict)}
        return Judged([batch.messages[place] for place in places], [batch.scores[place] for place in places], flagged)

    def has_channel(self, record: Record) -> bool:
        return not self.channels or _key(record.channel) in self._channels

    def _has_message(self, record: Record) -> bool:
        if self.authors and self._authors.isdisjoint((_key(record.user), _key(record.user_name))):
            return False
        day = record.time and record.time.date()
        is_in_period = day and (self.since or day) <= day <= (self.until or day)
        return bool(is_in_period or not (self.since or self.until)) and self.has_channel(record)

    def _has_verdict(self, verdict: Verdict) -> bool:
        """Whether one piece of evidence has both a chosen category and the score."""
        return any(
            round(evidence.score, 4) >= self.min_score
            and (not self.categories or self._categories & category_keys(evidence.category))
            for evidence in verdict.evidence
        )

    @cached_property
    def _channels(self) -> set[str | None]:
        return set(map(_key, self.channels))

    @cached_property
    def _authors(self) -> set[str | None]:
        return set(map(_key, self.authors))

    @cached_property
    def _categories(self) -> set[str]:
        return set(map(normalise, self.categories))


def category_keys(name: str) -> set[str]:
    """The normalised words by which a category can be chosen: its name and its labels."""
    return set(map(normalise, (name, *category_named(name).labels.values())))


@dataclass
class Summary:
    """Counts of the chosen messages, and of the flagged ones among them."""

    messages: int = 0
    messages_by_author: Counter[str | None] = field(default_factory=Counter)
    messages_by_channel: Counter[str | None] = field(default_factory=Counter)
    flags: int = 0
    categories: Counter[str] = field(default_factory=Counter)
    terms: Counter[str] = field(default_factory=Counter)
    authors: Counter[str | None] = field(default_factory=Counter)
    channels: Counter[str | None] = field(default_factory=Counter)
    names: dict[str | None, str] = field(default_factory=dict)  # of the flagged authors, by id

    def add(self, batch: Judged[Record]) -> None:
        records = batch.messages
        self.messages += len(records)
        self.messages_by_author.update([record.user for record in records])
        self.messages_by_channel.update([record.channel for record in records])
        for record, verdict in flags_of(batch):
            self.flags += 1
            self.categories.update({evidence.category for evidence in verdict.evidence})
            self.terms.update({evidence.term for evidence in verdict.evidence if evidence.term})
            self.authors[record.user] += 1
            self.channels[record.channel] += 1
            self.names[record.user] = author_of(record)


def author_of(record: Record) -> str:
    """An author as it is shown: `Ann (U123)`, or whichever of the two is known."""
    name, user = record.user_name, record.user
    return f"{name} ({user})" if name and user and name != user else name or user or ""


@lru_cache(maxsize=4096)
def _key(name: str | None) -> str | None:
    return name and normalise(name).lstrip("#@")
