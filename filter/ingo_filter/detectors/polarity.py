"""Phrases that keep the company of seed words."""

from collections.abc import Sequence

from ingo_lexicon.harm import HarmModel
from ingo_lexicon.polarity import Phrase, PolarityTable, worst_phrase
from ingo_lexicon.tokens import Token

# Log-odds for each unit of PMI. More than the packs' counts get, since the harm score has already read their corpus.
LEARNED_WEIGHT = 1.0


def weigh_polarity(tokens: Sequence[Token], pack: HarmModel, learned: PolarityTable) -> tuple[float, Phrase]:
    """The worst phrase, by the packs' counts or the community's, and its pull in log-odds."""
    shipped, local = worst_phrase(tokens, pack.polarity), worst_phrase(tokens if learned else (), learned)
    return max((pack.polarity_weight * shipped.excess, shipped), (LEARNED_WEIGHT * local.excess, local))
