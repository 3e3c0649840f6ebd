"""What a report says."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

from ingo_bot.store.cases import TermRecord
from ingo_bot.store.runs import Run
from ingo_filter import Verdict
from ingo_learning.results import Suggestion
from ingo_lexicon.message import Message


class Candidate(NamedTuple):
    suggestion: Suggestion
    status: str | None = None  # in the community's queue


@dataclass
class Report:
    kind: Literal["community", "file"]
    title: str
    messages: int = 0  # scanned, or now collected
    flags: Counter[tuple[date | None, str]] = field(default_factory=Counter)  # by day and gravest category
    period: tuple[date, date] | None = None
    confirmed: int = 0  # by moderators, or by the file's labels
    dismissed: int = 0
    waiting: int = 0
    terms: Sequence[TermRecord] = ()
    gravest: Sequence[tuple[Message, Verdict]] = ()
    candidates: Sequence[Candidate] = ()
    no_candidates: Literal["none", "skipped", "discord", "not_collecting", "too_little"] = "none"  # and why
    runs: Sequence[Run] = ()  # newest first
    live_version: int | None = None
