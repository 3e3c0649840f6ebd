"""Turn the passages' scores into findings. The quick model and the encoder both end here."""

from collections.abc import Collection
from operator import itemgetter

from ingo_filter.models.harm import ABUSE, HARMS, HEADS, MIN_LOG_ODDS, pack_harm
from ingo_filter.models.logistic import sigmoid
from ingo_filter.reading import Passage, Reading
from ingo_filter.verdict import Evidence
from ingo_lexicon.categories import category_named
from ingo_lexicon.senses import Clues
from ingo_lexicon.senses.features import is_content_word
from ingo_lexicon.text.tokens import AUXILIARY, PARTICLE, SYMBOL, tokenize

# The log-odds of abuse below which a term of the packs is cleared. Chosen on the validation rows.
_CLEARS_WITH_STANCE = 0.0  # by either model, if it is quoted, negated and so on
_CLEARS_CONTEXT_TERM = -1.0  # by the encoder, if it has an innocent sense
_MAX_CLUES, _MIN_CLUE = 4, 0.2  # words shown, and the least log-odds worth showing
_LEARNED = ("harm", "polarity", "encoder")


def update_findings(reading: Reading, own: Collection[str]) -> None:
    """Replace the learned findings with one for each harm's worst passage, and lower the terms that are cleared."""
    worst_around: dict[Evidence, Passage] = {}
    for passage in reading.passages:
        for term in passage.terms:
            if term not in worst_around or passage.log_odds(ABUSE) > worst_around[term].log_odds(ABUSE):
                worst_around[term] = passage
    terms = {term[:5]: term if term.term in own else _cleared(term, passage) for term, passage in worst_around.items()}
    findings = [terms.get(found[:5], found) for found in reading.findings if found.signal not in _LEARNED]
    for head in HARMS:
        scores = [passage.log_odds(head) for passage in reading.passages]
        if (highest := max(scores)) > MIN_LOG_ODDS:
            findings.append(_finding(reading.passages[scores.index(highest)], head))
    reading.findings = findings


def _cleared(term: Evidence, passage: Passage) -> Evidence:
    """The term with its passage's score, if that clears it.

    A model may not know a rare slur, so it cannot clear an `always` term that is said directly. Nor is it asked about
    obscenity that is the writer's own, which is flagged for its words and not for its aim.
    """
    log_odds = passage.log_odds(ABUSE)
    if term.category == "obscenity":
        clears = term.stance in ("quoted", "reported", "foreign") and log_odds < _CLEARS_WITH_STANCE
    elif term.stance:
        clears = log_odds < _CLEARS_WITH_STANCE
    else:
        clears = term.signal == "sense" and passage.signal == "encoder" and log_odds < _CLEARS_CONTEXT_TERM
    return term._replace(score=sigmoid(log_odds), clues=()) if clears and sigmoid(log_odds) < term.score else term


def _finding(passage: Passage, head: str) -> Evidence:
    category = passage.kind if head == ABUSE else head
    signal = passage.signal if head == ABUSE or passage.signal == "encoder" else "harm"
    clues = passage.clues if signal == "polarity" else _clues(passage, head)
    probability, severity = sigmoid(passage.log_odds(head)), category_named(category).severity
    return Evidence(signal, None, category, passage.start, passage.end, probability, severity, clues=clues)


def _clues(passage: Passage, head: str) -> Clues:
    """The passage's words that weigh most in the quick model, content words first."""
    weights = pack_harm(passage.language).ngrams.by_character(passage.text, HEADS.index(head))
    totals = {
        token.surface: round(sum(weights[token.start : token.end]), 2)
        for token in tokenize(passage.text)
        if token.pos not in (PARTICLE, AUXILIARY, SYMBOL)
    }
    clues = sorted((clue for clue in totals.items() if clue[1] >= _MIN_CLUE), key=itemgetter(1), reverse=True)
    return tuple(([clue for clue in clues if is_content_word(clue[0])] or clues)[:_MAX_CLUES])
