"""What the filter needs to know of a language."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple


class StancePatterns(NamedTuple):
    """Signs that a writer does not say a term in their own voice. They search text in which `TERM` stands for it."""

    reported: re.Pattern[str]  # in the text around it
    negated: re.Pattern[str]  # in its clause
    self: re.Pattern[str]  # in its clause


TERM = "\0"  # folding removes it from every text


@dataclass(frozen=True, slots=True)
class Language:
    code: str  # also the name of its module and of its pack's folder
    detect: Callable[[str], object] | None = None  # true of folded text in this language; None for the default one
    ngrams: Literal["words", "characters"] = "characters"  # the harm score's features; "words" is for ASCII letters
    typical_length: int = 60  # of a chat message, in characters
    function_words: frozenset[str] = frozenset()  # never shown as clues or counted for polarity
    prior: Callable[[str], float] | None = None  # log-odds added to a passage's harm score
    stance: StancePatterns | None = None
