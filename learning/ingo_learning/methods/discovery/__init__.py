"""The default method: find the words that are used where known codewords are. See docs/discovery.md."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import expit

from ingo_filter.models.senses import SenseClassifier
from ingo_learning.corpus.arrays import Ints
from ingo_learning.corpus.matrices import one_hot
from ingo_learning.corpus.occurrences import read_occurrences
from ingo_learning.methods.candidates import MIN_INDEPENDENT_USES, Candidate, independent_uses
from ingo_learning.methods.discovery.ranker import Ranking, shipped_ranker
from ingo_learning.methods.discovery.search import Search
from ingo_learning.methods.discovery.seeds import Seeds
from ingo_learning.results import TooLittleData, say
from ingo_lexicon.categories import TRADE_CATEGORIES
from ingo_lexicon.packs import pack_terms
from ingo_lexicon.terms import Mode, Term, codewords

# Set by hand.
MIN_SEEDS = 5  # different messages with a known term, for a category that has nothing to stand in for them
_ESTABLISHED = 8  # independent conversations with the community's own terms, before their likes are worth review
_MAX_CANDIDATES = 1_000  # of a category
_CODED_MARGIN = 2.0  # a use looks coded within this much of its word's best, in log-odds
_PACKS_SURE = 1.0  # log-odds from which the packs' dictionary confirms a use
_WORDS_CHECKED, _USES_CHECKED = 30, 30  # of a category, that may be worth review; and uses of each
_CONFIRMATION = 2.0  # log-odds that a word gains if it confirms enough uses
_BEST_FEW = 10  # words of a trade, for which that confirmation is enough: the packs seldom mistake an offer
_RELATED_LIFT = 1.0
# Chosen with `python -m bench DATA discovery`.
_CONVINCING = 0.6  # the probability that a word names a thing of the category


def discover(search: Search, terms: Sequence[Term]) -> tuple[list[Candidate], list[Candidate]]:
    """Return the likely codewords, and the words that go with known ones, each best first."""
    own = {term.category for term in set(codewords(terms)) - set(pack_terms())}
    every = [search.seeds(category) for category in sorted({term.category for term in codewords(terms)})]
    # The encoder can start from the names alone.
    usable = [s for s in every if len(s.rows) >= MIN_SEEDS or (search.has_encoder and s.names and s.category in own)]
    if not usable:
        raise TooLittleData(say("too_little.seeds", needed=MIN_SEEDS, found=max(len(s.rows) for s in every)))
    if not search.candidates.any():
        return [], []
    rankings = search.rank(usable, shipped_ranker())
    parts = zip(usable, rankings, _leading_rows(search, usable, rankings), strict=True)
    found = [each for part in parts for each in _candidates(search, *part)]
    related = [each for seeds in usable for each in _related(search, seeds)]
    return sorted(found, key=lambda each: -each.score), sorted(related, key=lambda each: -each.score)


def _candidates(search: Search, seeds: Seeds, ranking: Ranking, leading: Ints) -> Iterator[Candidate]:
    """Yield the best words. Unless the community's own terms are established, the packs must confirm them."""
    contexts, table, scores = search.contexts, ranking.table, ranking.use_scores
    order = np.lexsort((-scores, table.words))
    by_word = np.split(order, np.searchsorted(table.words[order], ranking.words[1:]))
    log_odds, word_scores = np.maximum(*ranking.of_words.values()), ranking.word_scores
    established = _is_established(search, seeds)
    best = np.argsort(-word_scores, kind="stable")[:_MAX_CANDIDATES].tolist()
    coded = [table.rows[by_word[at][scores[by_word[at]] >= scores[by_word[at][0]] - _CODED_MARGIN]] for at in best]
    for place, (at, rows, like) in enumerate(zip(best, coded, _nearest_terms(search, seeds, coded), strict=True)):
        uses, bonus, convincing = contexts.uses[rows], 0.0, False
        if place < _WORDS_CHECKED:
            clear = uses[np.isin(rows, leading)][:_USES_CHECKED]
            clear = clear if established else _confirmed(search, seeds.category, clear)
            if len(independent_uses(search.own, clear)) >= MIN_INDEPENDENT_USES:
                uses, bonus = clear, 0.0 if established else _CONFIRMATION
                offered = not established and seeds.category in TRADE_CATEGORIES and place < _BEST_FEW
                convincing = bool(offered or expit(log_odds[at] + bonus) >= _CONVINCING)
        word, share = int(ranking.words[at]), len(rows) / len(by_word[at])
        yield Candidate(word, seeds.category, float(word_scores[at] + bonus), uses, share, like, convincing)


def _leading_rows(search: Search, categories: Sequence[Seeds], rankings: Sequence[Ranking]) -> list[Ints]:
    """For each category, the rows that are the likeliest codeword of a message with no known term.

    Any other use is explained as the companion of that word or term.
    """
    rows = np.concatenate([ranking.table.rows for ranking in rankings])
    owners = np.repeat(np.arange(len(rankings)), [len(ranking.table.rows) for ranking in rankings])
    order = np.argsort(-np.concatenate([ranking.use_scores for ranking in rankings]), kind="stable")
    messages, first = np.unique(search.contexts.messages[rows[order]], return_index=True)
    known = search.contexts.messages[np.concatenate([seeds.rows for seeds in categories])]
    leading = order[first[~np.isin(messages, known)]]
    return [rows[leading[owners[leading] == number]] for number in range(len(rankings))]


def _is_established(search: Search, seeds: Seeds) -> bool:
    """Whether the community's own terms are in real use. Any chat has stray hits of the packs' many terms."""
    contexts, built_in = search.contexts, set(pack_terms())
    own = [word for word, term in search.own.known.items() if term not in built_in]
    rows = seeds.rows[np.isin(contexts.words[seeds.rows], own) & (contexts.messages[seeds.rows] < len(search.own))]
    return len(set(contexts.conversations[rows])) >= _ESTABLISHED and len(set(contexts.accounts[rows])) > 1


def _confirmed(search: Search, category: str, uses: Ints) -> Ints:
    """The uses that the packs' dictionary would flag, were their word a term of the category."""
    score, occurrences = SenseClassifier().score, read_occurrences(search.own, uses)
    return uses[np.array([score(Term(o.name, category, Mode.CONTEXT), o).log_odds for o in occurrences]) >= _PACKS_SURE]


def _nearest_terms(search: Search, seeds: Seeds, groups: Sequence[Ints]) -> list[str | None]:
    """For each group of rows, the known term whose messages are most like theirs."""
    contexts, view = search.contexts, search.contexts.views["message"]
    if not (len(seeds.rows) and groups):
        return [next(iter(seeds.names), None)] * len(groups)
    known, kinds, counts = np.unique(contexts.words[seeds.rows], return_inverse=True, return_counts=True)
    theirs = one_hot(kinds, len(known), 1 / (counts[kinds] + 3)).T @ view.rows(seeds.rows)
    owners = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    overlaps = (one_hot(owners, len(groups)).T @ view.rows(np.concatenate(groups)) @ theirs.T).toarray()
    return [contexts.corpus.known[word].text for word in known[overlaps.argmax(axis=1)].tolist()]


def _related(search: Search, seeds: Seeds) -> Iterator[Candidate]:
    """The words that are far more common in the messages of known terms than elsewhere."""
    contexts = search.contexts
    beside = search.candidates & np.isin(contexts.messages, contexts.messages[seeds.rows])
    rows, lifts = np.flatnonzero(beside), search.features.lifts(seeds, "message")
    words, counts = np.unique(contexts.words[rows], return_counts=True)
    for word in words[(counts >= MIN_INDEPENDENT_USES) & (lifts[words] >= _RELATED_LIFT)].tolist():
        yield Candidate(word, seeds.category, float(lifts[word]), contexts.uses[rows[contexts.words[rows] == word]])
