"""Phrases that keep the company of seed words."""

from bisect import bisect_left
from operator import attrgetter

from ingo_lexicon.folding import Folded
from ingo_lexicon.harm import HarmModel
from ingo_lexicon.polarity import Phrase, PolarityTable, worst_phrase

# Log-odds for each unit of PMI. A community's counts tell the harm score more that it does not know than the packs' do.
LEARNED_WEIGHT = 1.0

_START = attrgetter("start")


def weigh_polarity(
    folded: Folded, start: int, passage: str, pack: HarmModel, learned: PolarityTable
) -> tuple[float, Phrase]:
    """The worst phrase of the passage at `start`, by the packs' counts or the community's, and its pull in log-odds."""
    tokens = folded.tokens if pack.polarity or learned else []
    inside = tokens[bisect_left(tokens, start, key=_START) : bisect_left(tokens, start + len(passage), key=_START)]
    words = [token for token in inside if passage[token.start - start] != " "]  # allowed phrases are blank
    shipped, local = worst_phrase(words, pack.polarity), worst_phrase(words if learned else (), learned)
    return max((pack.polarity_weight * shipped.excess, shipped), (LEARNED_WEIGHT * local.excess, local))
