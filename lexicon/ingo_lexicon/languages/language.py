"""What the filter needs to know of a language."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Language:
    code: str  # also the name of its module and of its pack's folder
    detect: Callable[[str], object] | None = None  # true of folded text in this language; None for the default one
    ngrams: Literal["words", "characters"] = "characters"  # the harm score's features; "words" is for ASCII letters
    typical_length: int = 60  # of a chat message, in characters
    function_words: frozenset[str] = frozenset()  # never shown as clues or counted for polarity
    prior: Callable[[str], float] | None = None  # log-odds added to a passage's harm score
