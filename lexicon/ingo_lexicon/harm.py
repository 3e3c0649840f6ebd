"""The learned harm score: a linear model over pieces of text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from math import exp, fsum, sqrt

from ingo_lexicon.entries import Hit
from ingo_lexicon.pieces import Pieces, WordPieces, compile_pieces, haystack
from ingo_lexicon.polarity import PolarityTable
from ingo_lexicon.terms import ABUSE_CATEGORIES, Mode, Severity
from ingo_lexicon.tokens import is_japanese

PASSAGE = 240
WORTH_WEIGHING = -1.5  # log-odds; below it no sensitivity would flag
_PASSAGE = re.compile(rf".{{1,{PASSAGE}}}+\Z|.{{80,{PASSAGE}}}[\n.!?。]|.{{80,{PASSAGE}}}\s|.{{{PASSAGE}}}", re.DOTALL)
_TYPICAL_LENGTH = {"en": 60, "ja": 25}
# Polite Japanese fills friendly chats, where abuse is rare. The training rows cannot show that: few of them are polite.
_POLITE = re.compile("[でま](?:す|した|しょう)|ません|ください")
_POLITE_PRIOR, _PLAIN_PRIOR = -0.3, 0.4  # log-odds


def passages(folded: str) -> Iterable[tuple[int, int]]:
    """A long message is judged in parts, so that padding neither hides abuse nor adds up to it."""
    return [(0, len(folded))] if len(folded) <= PASSAGE else [match.span() for match in _PASSAGE.finditer(folded)]


def language_of(passage: str) -> str:
    return "ja" if is_japanese(passage) else "en"


def scale(length: int, language: str) -> float:
    """Each piece counts for less in a longer passage."""
    return 1 / sqrt(0.5 + 0.5 * length / _TYPICAL_LENGTH[language])


def kinds(hits: Iterable[Hit]) -> set[str]:
    """What the lexicon says of a passage, so that a term too rare to have a weight counts like others of its kind."""
    return set(map(_kind, {hit.term[1:4] for hit in hits if hit.term.category in ABUSE_CATEGORIES}))


@cache
def _kind(fields: tuple[str, Mode, Severity]) -> str:
    return " ".join(map(str, fields))


def probability(log_odds: float) -> float:
    return 1 / (1 + exp(-max(log_odds, -30)))


@dataclass(frozen=True)
class HarmModel:
    """Log-odds are the bias, plus the pieces, plus the kinds of term, plus polarity."""

    language: str
    weights: dict[str, float]
    kinds: dict[str, float]
    bias: float
    polarity_weight: float
    polarity: PolarityTable
    categories: dict[str, str]  # of the pieces that point to other harm than insult

    @cached_property
    def pieces(self) -> Pieces | WordPieces:
        return compile_pieces(self.weights, self.language)

    def odds(self, passage: str, hits: Iterable[Hit], corrections: Pieces | WordPieces | None = None) -> float:
        """The log-odds before polarity."""
        text = haystack(passage, self.language)
        total = self.pieces.total(text) + corrections.total(text) if corrections else self.pieces.total(text)
        listed = fsum(self.kinds.get(kind, 0) for kind in kinds(hits)) if hits else 0
        register = (_POLITE_PRIOR if _POLITE.search(passage) else _PLAIN_PRIOR) if self.language == "ja" else 0
        return self.bias + register + scale(len(passage), self.language) * total + listed
