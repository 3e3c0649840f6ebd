"""What a learning run takes and gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ingo_filter.models.community import Model
from ingo_lexicon.catalogue import Catalogue
from ingo_lexicon.errors import IngoError
from ingo_lexicon.terms import Mode

say = Catalogue("ingo_learning")

Progress = Callable[[str, int, int], None]  # stage, done, total


class TooLittleData(IngoError):
    """There are too few messages or known terms to learn from."""


class Decision(NamedTuple):
    """A moderator's Confirm or Not harmful on a message."""

    text: str
    harmful: bool
    category: str = ""  # of the case, where it is known
    user: str | None = None  # the pseudonym of the message's author


@dataclass(frozen=True)
class Example:
    """A real use of a word: `text[start:end]`, in the message with this id."""

    id: str | None
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Suggestion:
    term: str
    category: str
    mode: Mode
    score: float
    worth_review: bool
    stands_for: str | None = None
    examples: tuple[Example, ...] = ()
    uses: int = 0
    users: int | None = None  # None when the messages name no authors
    trend: tuple[int, ...] = ()  # uses in equal slices of the period, oldest first; empty without times


@dataclass(frozen=True)
class Learned:
    model: Model
    suggestions: tuple[Suggestion, ...]  # codeword candidates, best first
    related: tuple[Suggestion, ...] = ()  # words that go with codewords (在庫, 郵送)
    seeds: tuple[Suggestion, ...] = ()  # proposed polarity seeds
    missing: TooLittleData | None = None  # why no codewords could be looked for
    cache: Mapping[str, bytes] = field(default_factory=dict, repr=False)  # new entries for the next run, by message id


@dataclass(frozen=True)
class WordProfile:
    """How a word is used. A deviation is WORD GINI's: 0 is perfectly even, and None means that it cannot be told."""

    word: str
    uses: int = 0
    users: int | None = None
    by_user: float | None = None
    by_day: float | None = None
    by_channel: float | None = None
    standard: bool = False  # widely and evenly used, so it may be listed only as `context`
    trend: tuple[int, ...] = ()
    bad_neighbours: tuple[str, ...] = ()  # the nearest words in messages with a known term
    good_neighbours: tuple[str, ...] = ()  # and in the rest
