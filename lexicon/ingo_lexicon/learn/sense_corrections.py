"""Correct the dictionary from moderators' decisions. A decision moves only the terms that its message has."""

from collections.abc import Sequence

from ingo_lexicon.folding import fold
from ingo_lexicon.learn.chunks import LONGEST_TEXT
from ingo_lexicon.learn.regression import Sample, fit_tables
from ingo_lexicon.learn.results import Decision
from ingo_lexicon.matching import Matcher
from ingo_lexicon.packs import pack_terms
from ingo_lexicon.senses import Judge, Senses, cues
from ingo_lexicon.senses.cues import read_use
from ingo_lexicon.senses.dictionary import Table, decisions_on, is_class
from ingo_lexicon.senses.judge import MOST_USES
from ingo_lexicon.terms import Mode, Term

_WEIGHT = 5.0


def correct_senses(decisions: Sequence[Decision], terms: Sequence[Term], learned: Senses) -> dict[str, Table]:
    if not decisions:
        return {}
    matcher, judge = Matcher(terms), Judge(learned, set(terms) - set(pack_terms()))
    samples = []
    for text, harmful in decisions:
        folded = fold(text[:LONGEST_TEXT])
        hits = matcher.find(folded)
        for hit in [hit for hit in hits if hit.term.mode is Mode.CONTEXT][:MOST_USES]:
            use = read_use(folded, hit, hits)
            odds = judge.weigh(hit.term, use).odds
            # A harmful message may hold a literal use too, so confirming it backs only those that were flagged.
            if odds >= 0 or not harmful:
                samples.append(Sample(use.cues(), (decisions_on(use.name),), harmful, _WEIGHT, odds))
    return fit_tables(samples, {}, _spread)


def _spread(scope: str, role: str, key: str) -> float:
    """Mostly the exact wording, so that one false alarm does not excuse the term everywhere."""
    if role == cues.TERM:
        return 0.1
    if role in cues.OF_THE_TERM or role == cues.CODEWORD or is_class(key) or key == cues.EDGE:
        return 0.0
    return 0.8 if " " in key else 0.25
