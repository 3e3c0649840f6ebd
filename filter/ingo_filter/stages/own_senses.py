"""After the sense stage: let the encoder judge the community's own `context` terms, which the packs know nothing of."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from math import log
from pathlib import Path

from ingo_filter.models.logistic import sigmoid
from ingo_filter.models.stance import stances
from ingo_filter.reading import Reading
from ingo_filter.verdict import THRESHOLD, Evidence
from ingo_lexicon.categories import ABUSE_CATEGORIES
from ingo_lexicon.languages import language_of
from ingo_lexicon.message import Message
from ingo_lexicon.packs import pack_terms
from ingo_lexicon.senses import SenseDictionary
from ingo_lexicon.senses.dictionary import decisions_scope
from ingo_lexicon.senses.features import name_of
from ingo_lexicon.terms import Mode, Term
from ingo_lexicon.text.folding import fold

# Set by hand.
_MAX_NAMES = 16
_MAX_USES = 4  # read in one message
_REACH = {"ja": 60}  # characters read on each side, and of the earlier messages together
_DEFAULT_REACH = 160
# In log-odds. Chosen with `python -m bench DATA discovery`.
_MOST_FROM_OTHERS, _MOST_AGAINST = 1.0, 3.0  # what other members' messages may add, and take away
_BIAS = 1.3  # the encoder's weights were fitted on noisier text than chat, where they are too cautious
_DICTIONARY_SHARE, _LEARNED_BIAS = 0.5, 1.0  # of the dictionary's score in a blend; added if it learned the category


class OwnSenses:
    """The stage. `own` are the community's terms, and `learned` its dictionary, which may be empty."""

    def __init__(self, encoder: bool | Path, own: Iterable[Term], learned: SenseDictionary) -> None:
        self._encoder, self._learned, self._own = encoder, learned, tuple(own)
        self._terms = {t.text: t for t in self._own if t.mode is Mode.CONTEXT and t.category not in ABUSE_CATEGORIES}

    def mark(self, batch: Sequence[Reading]) -> None:
        """Set `needs_encoder` on the verdicts that this stage could change."""
        for reading in batch if self._terms else ():
            if reading.findings and self._wanted(reading):
                reading.verdict = reading.verdict._replace(needs_encoder=True)

    def _wanted(self, reading: Reading) -> list[Evidence]:
        """The findings that the encoder would judge again. An offer that the dictionary flags stands as it is."""
        found = [e for e in reading.findings if e.signal == "sense" and e.term in self._terms]
        found = [e for e in found if not (e.offer and e.score >= THRESHOLD) and self._names(self._terms[e.term or ""])]
        return sorted(found, key=lambda evidence: -evidence.score)[:_MAX_USES]

    def __call__(self, batch: Sequence[Reading]) -> None:
        """Replace the scores of the findings of own `context` terms."""
        uses = [(reading, e) for reading in batch if reading.findings and self._terms for e in self._wanted(reading)]
        if not uses:
            return
        from ingo_filter.encoder.senses import Question, load_senses

        pairs = []
        for reading, evidence in uses:
            term = self._terms[evidence.term or ""]
            pairs.append(
                [Question(passage, name_of(term), self._names(term)) for passage in passages(reading, evidence)]
            )
        distinct = list(dict.fromkeys(question for pair in pairs for question in pair))
        answers = dict(zip(distinct, load_senses(self._encoder).log_odds(distinct), strict=True))
        for (reading, evidence), (alone, with_others) in zip(uses, pairs, strict=True):
            # Others count towards the coded sense only where they used the word too.
            most = _MOST_FROM_OTHERS * (len(with_others.passage) > len(alone.passage))
            log_odds = _BIAS + answers[alone] + min(max(answers[with_others] - answers[alone], -_MOST_AGAINST), most)
            rescored = evidence._replace(score=self._combine(evidence, log_odds))
            if (rescored.score >= THRESHOLD) != (evidence.score >= THRESHOLD):
                rescored = rescored._replace(clues=())  # they pointed the other way
            if rescored.score > evidence.score and not evidence.stance:  # a plainly literal use was given none
                hit = next(
                    h for h in reading.hits if reading.folded.span(h.start, h.end) == (evidence.start, evidence.end)
                )
                rescored = rescored._replace(stance=next(iter(stances(reading.prose, [hit]))))
            reading.findings = [rescored if finding is evidence else finding for finding in reading.findings]

    def _combine(self, evidence: Evidence, log_odds: float) -> float:
        """Blend with the dictionary's score where it knows the category or the term; otherwise take the higher."""
        term, tables = self._terms[evidence.term or ""], self._learned.tables
        if self._own_names(term) and term.category not in tables and decisions_scope(name_of(term)) not in tables:
            return max(evidence.score, sigmoid(log_odds))
        dictionary = log((evidence.score + 1e-4) / (1 - evidence.score + 1e-4))
        return sigmoid(log_odds + _DICTIONARY_SHARE * dictionary + _LEARNED_BIAS * (term.category in tables))

    def _names(self, term: Term) -> tuple[str, ...]:
        return self._own_names(term) or _pack_names(term.category, language_of(name_of(term)))

    def _own_names(self, term: Term) -> tuple[str, ...]:
        return plain_names(self._own, term.category)


def plain_names(terms: Iterable[Term], category: str) -> tuple[str, ...]:
    """The first few `always` terms of the category that are no patterns, folded."""
    names = [t for t in terms if t.category == category and t.mode is Mode.ALWAYS]
    return tuple(name_of(term) for term in names if not term.is_regex and "*" not in term.text)[:_MAX_NAMES]


def passages(reading: Reading, evidence: Evidence) -> Iterator[tuple[str, ...]]:
    """Yield the use's passage after its writer's own earlier messages, and then after everyone's.

    Every use of the word before this one is masked too, and the text ends at the next, so the last mask is this use.
    """
    text, reach = reading.text, _REACH.get(language_of(reading.folded.text), _DEFAULT_REACH)
    word = fold(text[evidence.start : evidence.end]).text or text[evidence.start : evidence.end]
    uses = re.compile(rf"(?<![a-z]){re.escape(word)}(?![a-z])" if word.isascii() else re.escape(word))
    before, after = text[max(evidence.start - reach, 0) : evidence.start], text[evidence.end : evidence.end + reach]
    earlier = [Message(each) if isinstance(each, str) else each for each in reading.earlier]
    for messages in ([m for m in earlier if m.user is not None and m.user == reading.user], earlier):
        context = " ".join(message.text for message in messages)[-reach:]
        opening, ending = fold(f"{context} {before}").text.lstrip(), uses.split(fold(after).text)[0]
        yield *uses.split(opening), " " * after[:1].isspace() + ending.lstrip()


@cache
def _pack_names(category: str, language: str) -> tuple[str, ...]:
    return plain_names((term for term in pack_terms() if language_of(term.text) == language), category)
