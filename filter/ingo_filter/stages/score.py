"""Stage 5: the harm score, for abuse that no single term gives away."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from operator import itemgetter

from ingo_filter.models.harm import MIN_LOG_ODDS, pack_harm, term_features
from ingo_filter.models.logistic import sigmoid
from ingo_filter.models.ngrams import Ngram, Weights, length_scale, ngram_text
from ingo_filter.models.polarity import PolarityTable, worst_phrase
from ingo_filter.reading import Passage, Reading
from ingo_filter.verdict import Evidence
from ingo_lexicon.categories import ABUSE_CATEGORIES
from ingo_lexicon.senses import Clues
from ingo_lexicon.text.folding import Folded
from ingo_lexicon.text.tokens import AUXILIARY, PARTICLE, SYMBOL, Token, is_japanese

# Log-odds for each unit of PMI. Set by hand above the packs' fitted weight, whose corpus the harm score has also read.
COMMUNITY_POLARITY_WEIGHT = 1.0
_MAX_CLUES, _MIN_CLUE = 4, 0.2  # words shown, and the least log-odds worth showing


def score(corrections: Mapping[str, Weights], polarity: PolarityTable, batch: Sequence[Reading]) -> None:
    """Score each reading's passages, and add a finding for the highest if any sensitivity could flag it."""
    for reading in batch:
        if reading.passages:
            scores = [
                pack_harm(p.language).log_odds(p.text, p.hits, corrections.get(p.language)) for p in reading.passages
            ]
            worst = reading.passages[scores.index(log_odds := max(scores))]
            if log_odds > MIN_LOG_ODDS and worst.text.strip():
                reading.findings = [*reading.findings, _finding(reading.folded, worst, log_odds, polarity)]


def _finding(folded: Folded, passage: Passage, log_odds: float, polarity: PolarityTable) -> Evidence:
    """Add polarity to a passage's score, and give it a category, a span and clues."""
    text, start, language, hits = passage
    pack = pack_harm(language)
    inside = folded.lazy_tokens.between(start, start + len(text), is_japanese(text))
    tokens = [token for token in inside if token.start >= start and text[token.start - start] != " "]
    shipped, local = worst_phrase(tokens, pack.polarity), worst_phrase(tokens if polarity else (), polarity)
    added, phrase = max(
        (pack.polarity_weight * shipped.excess, shipped), (COMMUNITY_POLARITY_WEIGHT * local.excess, local)
    )
    probability = sigmoid(log_odds + added)
    if log_odds < 0 <= log_odds + added:
        clue = folded.text[phrase.start : phrase.end], round(added, 2)
        return Evidence(
            "polarity", None, phrase.category, *folded.span(phrase.start, phrase.end), probability, clues=(clue,)
        )

    searched = ngram_text(text, language)
    votes, found = dict.fromkeys(ABUSE_CATEGORIES, 0.0), pack.ngrams.find(searched)
    for _, _, ngram, weight in found:
        if weight > 0:
            votes[pack.categories.get(ngram, "insult")] += weight
    for hit in hits:
        votes[hit.term.category] += sum(pack.kinds.get(kind, 0) for kind in term_features([hit]))
    span = folded.span(start + len(text) - len(text.lstrip()), start + len(text.rstrip()))
    clues = _clues(tokens, start, found, searched, length_scale(len(text), language))
    return Evidence("harm", None, max(votes, key=votes.__getitem__), *span, probability, clues=clues)


def _clues(tokens: list[Token], start: int, found: list[Ngram], searched: str, scale: float) -> Clues:
    """The words that carry most weight in the passage at `start`. An n-gram's weight is shared among its letters."""
    changes = [0.0] * (len(searched) + 1)
    for first, last, _, weight in found:
        share = scale * weight / (last - first - searched.count(" ", first, last) or 1)
        changes[first] += share
        changes[last] -= share
    by_letter = list(accumulate(changes))[1:]
    totals = {
        token.surface: sum(by_letter[token.start - start : token.end - start])
        for token in tokens
        if token.pos not in (PARTICLE, AUXILIARY, SYMBOL)
    }
    clues = [(word, round(total, 2)) for word, total in totals.items() if total >= _MIN_CLUE]
    return tuple(sorted(clues, key=itemgetter(1), reverse=True)[:_MAX_CLUES])
