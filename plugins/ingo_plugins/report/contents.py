"""What a report says."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, tzinfo
from typing import Literal, NamedTuple

from ingo_bot.store.runs import Run
from ingo_filter import Evidence
from ingo_learning.results import Suggestion
from ingo_lexicon.categories import category_named
from ingo_lexicon.terms import Severity

Status = Literal["open", "confirmed", "dismissed", "expired"]


class Line(NamedTuple):
    """A message as it is shown, with any personal details already masked."""

    text: str
    author: str = ""  # an id, or a name where there is no id
    time: datetime | None = None


@dataclass(slots=True)
class Flag:
    """A flagged message, or one of the bot's cases."""

    line: Line
    id: str
    channel: str
    categories: Sequence[str]  # gravest first
    severity: Severity
    terms: Sequence[str] = ()
    evidence: Sequence[Evidence] = ()  # its spans lie in `line.text`
    link: str = ""
    status: Status | None = None  # by a moderator, or by the file's label
    before: Sequence[Line] = ()  # in its channel, oldest first
    after: Sequence[Line] = ()
    edits: Sequence[str] = ()  # its later versions, oldest first

    @property
    def score(self) -> float:
        return max((finding.score for finding in self.evidence), default=0.0)

    @property
    def is_call_for_help(self) -> bool:
        return not all(category_named(name).may_punish for name in self.categories)

    @property
    def counts_against_author(self) -> bool:
        return self.status != "dismissed" and not self.is_call_for_help


class Candidate(NamedTuple):
    suggestion: Suggestion
    status: str | None = None  # in the community's queue


@dataclass
class Report:
    kind: Literal["community", "file"]
    title: str
    zone: tzinfo = UTC  # in which times are shown, and days begin
    period: tuple[date, date] | None = None
    messages: int = 0  # scanned, or now collected
    messages_by_channel: Counter[str] = field(default_factory=Counter)  # of a file only
    messages_by_author: Counter[str] = field(default_factory=Counter)
    names: dict[str, str] = field(default_factory=dict)  # the authors' display names, by id
    flags: Sequence[Flag] = ()
    notes: Sequence[str] = ()  # on what was skipped in reading the file
    candidates: Sequence[Candidate] = ()
    no_candidates: Literal["none", "skipped", "not_collecting", "too_little"] = "none"  # and why
    runs: Sequence[Run] = ()  # newest first
    live_version: int | None = None
    anonymous: bool = False
