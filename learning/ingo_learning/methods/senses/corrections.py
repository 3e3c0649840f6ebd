"""Correct the dictionary from moderators' decisions. A decision moves only the terms that its message has."""

from collections.abc import Container, Sequence

from ingo_filter.models.senses import MAX_OCCURRENCES, SenseClassifier
from ingo_learning.corpus.tokenising import MAX_TEXT
from ingo_learning.methods.senses.tables import Sample, fit_tables, only
from ingo_learning.results import Decision
from ingo_lexicon.matching import Matcher
from ingo_lexicon.packs import pack_terms
from ingo_lexicon.senses import SenseDictionary
from ingo_lexicon.senses import features as roles
from ingo_lexicon.senses.dictionary import Table, decisions_scope, is_class
from ingo_lexicon.senses.features import read_occurrence
from ingo_lexicon.terms import Mode, Term
from ingo_lexicon.text.folding import fold

_WEIGHT = 5.0  # of one decision; set by hand


def correct_senses(
    decisions: Sequence[Decision], terms: Sequence[Term], learned: SenseDictionary, common: Container[str]
) -> dict[str, Table]:
    """Return a table of corrections for each `context` term of the decided messages, over `common` words only."""
    if not decisions:
        return {}
    matcher, classifier = Matcher(terms), SenseClassifier(learned, set(terms) - set(pack_terms()))
    samples = []
    for text, harmful, *_ in decisions:
        folded = fold(text[:MAX_TEXT])
        hits = matcher.find(folded)
        for hit in [hit for hit in hits if hit.term.mode is Mode.CONTEXT][:MAX_OCCURRENCES]:
            use = read_occurrence(folded, hit, hits)
            odds = classifier.score(hit.term, use).log_odds
            # A harmful message may hold a literal use too, so confirming it backs only those that were flagged.
            if odds >= 0 or not harmful:
                samples.append(Sample(use.features(), (decisions_scope(use.name),), harmful, _WEIGHT, odds))
    return fit_tables(samples, {}, only(common, _spread))


def _spread(scope: str, role: str, key: str) -> float:
    """The prior's standard deviation: narrow for the term itself, so that one decision does not excuse it."""
    if role == roles.TERM:
        return 0.1
    if role in roles.OF_THE_TERM or role == roles.CODEWORD or is_class(key) or key == roles.EDGE:
        return 0.0
    return 0.6
