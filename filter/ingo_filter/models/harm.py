"""The harm score: a logistic regression over a passage's n-grams and the kinds of term in it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from math import fsum

from ingo_filter.models.ngrams import Weights, compile_weights, length_scale, ngram_text
from ingo_filter.models.polarity import PolarityTable
from ingo_lexicon.categories import ABUSE_CATEGORIES
from ingo_lexicon.languages import LANGUAGES
from ingo_lexicon.matching import Hit
from ingo_lexicon.packs import pack_weights
from ingo_lexicon.terms import Mode, Severity

MAX_PASSAGE = 240  # characters scored together
MIN_LOG_ODDS = -1.5  # no sensitivity flags a lower score, so it is not reported
_PASSAGE = re.compile(
    rf".{{1,{MAX_PASSAGE}}}+\Z|.{{80,{MAX_PASSAGE}}}[\n.!?。]|.{{80,{MAX_PASSAGE}}}\s|.{{{MAX_PASSAGE}}}", re.DOTALL
)


def passage_spans(folded: str) -> Iterable[tuple[int, int]]:
    """Cut a message into passages, so that padding neither hides abuse nor adds up to it."""
    return [(0, len(folded))] if len(folded) <= MAX_PASSAGE else [match.span() for match in _PASSAGE.finditer(folded)]


def term_features(hits: Iterable[Hit]) -> set[str]:
    """The category, mode and severity of each abusive hit, so that a rare term counts like others of its kind."""
    return set(map(_feature_name, {hit.term[1:4] for hit in hits if hit.term.category in ABUSE_CATEGORIES}))


@cache
def _feature_name(fields: tuple[str, Mode, Severity]) -> str:
    return " ".join(map(str, fields))


@dataclass(frozen=True)
class HarmModel:
    """One language's weights, as its pack's harm.json holds them."""

    language: str
    weights: dict[str, float]  # of n-grams
    kinds: dict[str, float]  # of `term_features`
    bias: float
    polarity_weight: float  # log-odds for each unit of PMI
    polarity: PolarityTable
    categories: dict[str, str]  # of the n-grams that point to other harm than insult

    @cached_property
    def ngrams(self) -> Weights:
        return compile_weights(self.weights, self.language)

    def log_odds(self, passage: str, hits: Iterable[Hit], corrections: Weights | None = None) -> float:
        """Score a folded passage, before polarity. `corrections` are a community's changes to the n-grams' weights."""
        text, prior = ngram_text(passage, self.language), LANGUAGES[self.language].prior
        total = self.ngrams.total(text) + corrections.total(text) if corrections else self.ngrams.total(text)
        listed = fsum(self.kinds.get(kind, 0) for kind in term_features(hits)) if hits else 0
        return self.bias + (prior(passage) if prior else 0) + length_scale(len(passage), self.language) * total + listed


@cache
def pack_harm(language: str) -> HarmModel:
    """The pack's harm model, loaded on first use."""
    stored = pack_weights(language, "harm")
    return HarmModel(**stored | {"polarity": {item: tuple(value) for item, value in stored["polarity"].items()}})
