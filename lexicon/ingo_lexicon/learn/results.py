"""What a learning run takes and gives."""

from dataclasses import dataclass
from typing import NamedTuple

from ingo_lexicon.model import Model
from ingo_lexicon.terms import Mode


class Decision(NamedTuple):
    """A moderator's Confirm or Not harmful on a message."""

    text: str
    harmful: bool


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
    related: tuple[Suggestion, ...] = ()  # words that keep their company (在庫, 郵送)
    seeds: tuple[Suggestion, ...] = ()  # proposed polarity seeds
