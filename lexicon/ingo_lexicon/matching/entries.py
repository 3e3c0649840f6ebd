"""The matchers' input, a parsed term, and their output, a hit."""

from typing import NamedTuple

from ingo_lexicon.terms import Term
from ingo_lexicon.text.folding import fold
from ingo_lexicon.text.tokens import is_japanese


class Entry(NamedTuple):
    term: Term
    text: str  # folded, without its wildcards
    open_start: bool
    open_end: bool
    japanese: bool

    @classmethod
    def of(cls, term: Term) -> "Entry":
        text = term.text.strip()
        folded = fold(text.strip("*")).text.strip()
        return cls(term, folded, text.startswith("*"), text.endswith("*"), is_japanese(folded))


class Hit(NamedTuple):
    """A term at a half-open span of the folded text."""

    term: Term
    start: int
    end: int
