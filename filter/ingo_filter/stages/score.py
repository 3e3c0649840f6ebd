"""Stage 5: the quick model's scores, for harm that no single term gives away."""

from collections.abc import Collection, Mapping, Sequence

from ingo_filter.models.harm import ABUSE, HARMS, MIN_LOG_ODDS, is_notable, pack_harm
from ingo_filter.models.ngrams import NgramWeights
from ingo_filter.models.polarity import PolarityTable, worst_phrase
from ingo_filter.reading import Passage, Reading
from ingo_filter.stages.findings import update_findings
from ingo_lexicon.categories import ABUSE_CATEGORIES
from ingo_lexicon.text.tokens import tokenize

# Log-odds for each unit of PMI. Set by hand above the packs' fitted weight, whose corpus the harm score has also read.
COMMUNITY_POLARITY_WEIGHT = 1.0


def score(
    corrections: Mapping[str, NgramWeights], polarity: PolarityTable, own: Collection[str], batch: Sequence[Reading]
) -> None:
    """Score the passages, drop the harmless ones and update the findings. The community's `own` terms are kept."""
    for reading in batch:
        if reading.passages:
            reading.passages = [passage for passage in reading.passages if _score(passage, corrections)]
        if reading.passages:
            worst = max(reading.passages, key=lambda passage: passage.log_odds(ABUSE))
            if worst.log_odds(ABUSE) > MIN_LOG_ODDS:
                _add_polarity(worst, polarity)
            update_findings(reading, own)


def _score(passage: Passage, corrections: Mapping[str, NgramWeights]) -> bool:
    """Set a passage's scores, and return whether later stages need it."""
    passage.scores = scores = pack_harm(passage.language).log_odds(passage.text, passage.terms)
    if changes := corrections.get(passage.language):
        passage.corrections = dict(zip(HARMS, changes.totals(passage.text), strict=True))
    elif not (passage.terms or is_notable(scores)):
        return False
    passage.kind = max(ABUSE_CATEGORIES, key=scores.__getitem__)
    return True


def _add_polarity(passage: Passage, learned: PolarityTable) -> None:
    """Add the worst phrase's polarity, by the packs' counts or the community's, to the passage's abuse score."""
    pack, tokens, before = pack_harm(passage.language), tokenize(passage.text), passage.log_odds(ABUSE)
    shipped, local = worst_phrase(tokens, pack.polarity), worst_phrase(tokens if learned else (), learned)
    by_packs, by_community = pack.polarity_weight * shipped.excess, COMMUNITY_POLARITY_WEIGHT * local.excess
    passage.scores[ABUSE] += by_packs
    passage.corrections[ABUSE] = passage.corrections.get(ABUSE, 0.0) + max(by_community - by_packs, 0)
    if before < 0 <= passage.log_odds(ABUSE):
        added, phrase = max((by_packs, shipped), (by_community, local))
        passage.signal, passage.kind = "polarity", phrase.category
        passage.clues = ((passage.text[phrase.start : phrase.end], round(added, 2)),)
