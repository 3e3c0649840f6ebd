"""Lexicon entries."""

from collections.abc import Iterable
from enum import IntEnum, StrEnum
from typing import NamedTuple

CUSTOM = "custom"  # the category of a term that was given none
HARMLESS = "harmless"  # the category of a polarity seed that marks innocent talk


class Mode(StrEnum):
    ALWAYS = "always"  # a hit flags
    CONTEXT = "context"  # flags only in its coded sense
    ALLOW = "allow"  # excuses hits inside its own span
    SEED = "seed"  # a polarity seed; never matched


class Severity(IntEnum):
    LOW = 1
    MEDIUM = 2
    HIGH = 3

    def __str__(self) -> str:
        return self.name.lower()


class Term(NamedTuple):
    """A word or phrase, an AutoMod-style wildcard (`cat*`, `*cat`, `*cat*`) or a `/regular expression/`."""

    text: str
    category: str = CUSTOM
    mode: Mode = Mode.ALWAYS
    severity: Severity = Severity.MEDIUM
    gloss: str = ""

    @property
    def is_regex(self) -> bool:
        return len(self.text) > 2 and self.text[0] == self.text[-1] == "/"


def codewords(terms: Iterable[Term]) -> list[Term]:
    """The entries that can flag a message."""
    return [term for term in terms if term.mode in (Mode.ALWAYS, Mode.CONTEXT)]
