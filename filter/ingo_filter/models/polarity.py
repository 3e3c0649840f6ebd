"""Harmful polarity, after Hatakeyama et al.: a phrase's highest PMI with any category of seed words."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ingo_lexicon.languages import FUNCTION_WORDS
from ingo_lexicon.text.tokens import ADJECTIVAL_NOUN, ADJECTIVE, NOUN, VERB, WORD, Token

_NOUNS = (NOUN, WORD)
_CONTENT = (*_NOUNS, VERB, ADJECTIVE, ADJECTIVAL_NOUN)
_ORDINARY = 0.7  # the PMI that ordinary phrases reach by chance; set by hand
_REACH = 2  # content words within which two make a phrase

# A word, or a phrase's two words with a space between, to its PMI and the seed category that gave it.
PolarityTable = Mapping[str, tuple[float, str]]


class Phrase(NamedTuple):
    pmi: float
    category: str
    start: int
    end: int

    @property
    def excess(self) -> float:
        """The PMI above what ordinary phrases reach by chance."""
        return max(self.pmi - _ORDINARY, 0)


def content_words(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if token.pos in _CONTENT and token.lemma not in FUNCTION_WORDS]


def phrases(words: Sequence[Token]) -> Iterator[tuple[Token, Token]]:
    """Yield each pair of a noun and a nearby noun, verb or adjective; in English, of any two nearby content words."""
    for at, first in enumerate(words):
        for second in words[at + 1 : at + 1 + _REACH]:
            if first.pos in _NOUNS or second.pos in _NOUNS:
                yield first, second


def worst_phrase(tokens: Sequence[Token], table: PolarityTable) -> Phrase:
    """Return the phrase of highest polarity. One that the table lacks backs off to the mean of its words."""
    words = content_words(tokens)
    neutral, worst = (0.0, ""), Phrase(0.0, "", 0, 0)
    for first, second in phrases(words) if len(words) > 1 else zip(words, words, strict=True):
        known = table.get(f"{first.lemma} {second.lemma}")
        if known is None:
            one, other = table.get(first.lemma, neutral), table.get(second.lemma, neutral)
            known = (one[0] + other[0]) / 2, max(one, other)[1]
        if known[0] > worst.pmi:
            worst = Phrase(known[0], known[1], first.start, second.end)
    return worst
