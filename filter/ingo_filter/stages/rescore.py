"""Stage 6: the encoder reads the passages that the quick stages flagged or doubt."""

from collections.abc import Collection, Sequence
from heapq import nlargest
from math import log
from typing import Any, Protocol

from ingo_filter.models.harm import ABUSE, DOUBT, HARMS, MIN_LOG_ODDS
from ingo_filter.reading import Passage, Reading
from ingo_filter.stages.findings import update_findings
from ingo_lexicon.categories import ABUSE_CATEGORIES
from ingo_lexicon.languages import LANGUAGES

# Chosen on the validation rows.
ENCODER_SHARE = 0.75  # of the log-odds, the rest being the quick model's
_RARE_HARM_BONUS = {"en": 0.4}  # log-odds added for harms other than abuse; Japanese small talk leaves no room
# Set by hand.
_MAX_PASSAGES = 6  # read in one message, which bounds the time that a long one takes
_DOUBTFUL_TERM = 0.2  # a sense score from which the encoder is asked
_CERTAINTY = 1e-4  # probabilities are kept this far from 0 and 1


class Encoder(Protocol):
    @property
    def categories(self) -> Sequence[str]: ...

    def predict(self, texts: Sequence[str]) -> Any:
        """An array of probabilities, by text and category."""


def rescore(encoder: Encoder, own: Collection[str], batch: Sequence[Reading]) -> None:
    """Blend the encoder's scores into the doubtful passages of the whole batch, and update their findings."""
    doubts = [(reading, passages) for reading in batch if reading.passages and (passages := doubtful(reading))]
    if not doubts:
        return
    texts = list(dict.fromkeys(passage.text for _, passages in doubts for passage in passages))
    predictions = dict(zip(texts, encoder.predict(texts).tolist(), strict=True))
    for reading, passages in doubts:
        for passage in passages:
            _blend(passage, dict(zip(encoder.categories, predictions[passage.text], strict=True)))
        update_findings(reading, own)


def mark_doubts(batch: Sequence[Reading]) -> None:
    """Set `needs_encoder` on the verdicts that `rescore` could change."""
    for reading in batch:
        if reading.passages and doubtful(reading):
            reading.verdict = reading.verdict._replace(needs_encoder=True)


def doubtful(reading: Reading) -> list[Passage]:
    """The passages that the encoder reads: those with a likely term, a reportable score or the quick model's doubt."""
    passages = [
        passage
        for passage in reading.passages
        if passage.scores[DOUBT] > 0
        or max(map(passage.log_odds, HARMS)) > MIN_LOG_ODDS
        or any(term.score >= _DOUBTFUL_TERM for term in passage.terms)
    ]
    return nlargest(_MAX_PASSAGES, passages, key=lambda passage: passage.scores[DOUBT])


def _blend(passage: Passage, probabilities: dict[str, float]) -> None:
    passage.signal = "encoder"
    passage.kind = max(ABUSE_CATEGORIES, key=lambda category: probabilities.get(category, 0.0))
    probabilities[ABUSE] = probabilities[passage.kind]
    prior = LANGUAGES[passage.language].prior
    for head in HARMS:
        if head in probabilities:
            probability = min(max(probabilities[head], _CERTAINTY), 1 - _CERTAINTY)
            log_odds = log(probability / (1 - probability)) + (prior(passage.text) if prior and head == ABUSE else 0)
            passage.scores[head] += ENCODER_SHARE * (log_odds - passage.scores[head])
            passage.scores[head] += _RARE_HARM_BONUS.get(passage.language, 0) * (head != ABUSE)
