"""The quick harm model: logistic regressions, or heads, over a passage's n-grams and the kinds of term in it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from operator import add, itemgetter

from ingo_filter.models.ngrams import NgramWeights
from ingo_filter.models.polarity import PolarityTable
from ingo_filter.verdict import Evidence
from ingo_lexicon.categories import ABUSE_CATEGORIES, CATEGORIES
from ingo_lexicon.languages import LANGUAGES
from ingo_lexicon.packs import pack_weights

MAX_PASSAGE = 240  # characters scored together
MIN_LOG_ODDS = -1.5  # no sensitivity flags a lower score, so it is not reported

ABUSE = "abuse"  # the head for abuse of any kind; the head of each abuse category only tells the kinds apart
DOUBT = "doubt"  # the head that is above 0 for passages which the encoder should read
HARMS = (ABUSE, *(name for name, category in CATEGORIES.items() if category.family == "safety"))  # the heads that flag
HEADS = (*HARMS, DOUBT, *ABUSE_CATEGORIES)
_OF_HARMS = itemgetter(*HARMS)


def is_notable(scores: Mapping[str, float]) -> bool:
    """Whether the heads' scores for a passage are high enough to report, or to ask the encoder."""
    return scores[DOUBT] > 0 or max(_OF_HARMS(scores)) > MIN_LOG_ODDS


def term_features(terms: Iterable[Evidence]) -> list[str]:
    """The kind and stance of a passage's abusive terms, so that a rare term counts like others of its kind."""
    return sorted({name for t in terms for name in (f"{t.category} {t.signal} {t.severity}", f"stance {t.stance}")})


@dataclass(frozen=True)
class Head:
    bias: float = -30.0  # a head that was never trained never fires
    ngrams: dict[str, float] = field(default_factory=dict)
    terms: dict[str, float] = field(default_factory=dict)  # the weights of `term_features`


@dataclass(frozen=True)
class HarmModel:
    """One language's weights, as its pack's harm.json holds them."""

    language: str
    heads: dict[str, Head]
    polarity_weight: float = 0.0  # log-odds of abuse for each unit of PMI
    polarity: PolarityTable = field(default_factory=dict)

    @cached_property
    def ngrams(self) -> NgramWeights:
        return NgramWeights([self.heads.get(name, Head()).ngrams for name in HEADS], self.language)

    @cached_property
    def _biases(self) -> list[float]:
        return [self.heads.get(name, Head()).bias for name in HEADS]

    def log_odds(self, passage: str, terms: Iterable[Evidence] = ()) -> dict[str, float]:
        """Each head's score for a passage and the findings of abusive terms in it, before polarity."""
        scores = dict(zip(HEADS, map(add, self._biases, self.ngrams.totals(passage)), strict=True))
        for feature in term_features(terms) if terms else ():
            for name, head in self.heads.items():
                scores[name] += head.terms.get(feature, 0.0)
        if prior := LANGUAGES[self.language].prior:
            scores[ABUSE] += prior(passage)
        return scores


@cache
def pack_harm(language: str) -> HarmModel:
    """The pack's harm model, loaded on first use."""
    stored = pack_weights(language, "harm")
    heads = {name: Head(**head) for name, head in stored["heads"].items() if name in HEADS}
    polarity = {item: tuple(value) for item, value in stored["polarity"].items()}
    return HarmModel(language, heads, stored["polarity_weight"], polarity)


def corrections_key(language: str, head: str) -> str:
    """Where `Model.harm` keeps a community's changes to one head."""
    return language if head == ABUSE else f"{language} {head}"


def compile_corrections(stored: Mapping[str, Mapping[str, float]]) -> dict[str, NgramWeights]:
    """`Model.harm` as weights over `HARMS`, for each language that has any."""
    heads = {code: [stored.get(corrections_key(code, head), {}) for head in HARMS] for code in LANGUAGES}
    return {code: NgramWeights(changes, code) for code, changes in heads.items() if any(changes)}
