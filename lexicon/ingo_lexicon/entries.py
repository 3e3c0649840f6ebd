"""Terms as the matchers see them, and what they find."""

from typing import NamedTuple

from ingo_lexicon.folding import fold
from ingo_lexicon.terms import Term


class Entry(NamedTuple):
    term: Term
    text: str  # folded, without its wildcards
    open_start: bool
    open_end: bool

    @classmethod
    def of(cls, term: Term) -> "Entry":
        text = term.text.strip()
        return cls(term, fold(text.strip("*")).text.strip(), text.startswith("*"), text.endswith("*"))


class Hit(NamedTuple):
    """A term at a half-open span of the folded text."""

    term: Term
    start: int
    end: int
