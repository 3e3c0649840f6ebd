"""Word-sense classification: a term's prior plus the weights of the words around it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from heapq import nlargest
from itertools import islice, repeat
from math import fsum
from operator import itemgetter, mul
from typing import NamedTuple

from ingo_filter.models.logistic import sigmoid
from ingo_lexicon.categories import ABUSE_CATEGORIES
from ingo_lexicon.matching.entries import Hit
from ingo_lexicon.message import CONTEXT_MESSAGES, Message
from ingo_lexicon.senses import Clues
from ingo_lexicon.senses.dictionary import (
    OFFER,
    Scopes,
    SenseDictionary,
    decisions_scope,
    pack_scopes,
    pack_senses,
)
from ingo_lexicon.senses.features import (
    CODEWORD,
    NEARBY,
    OF_THE_TERM,
    TERM,
    Features,
    Occurrence,
    earlier_words,
    is_content_word,
    name_of,
    nearby_value,
    read_occurrence,
    words_in,
)
from ingo_lexicon.terms import Mode, Term
from ingo_lexicon.text.folding import Folded
from ingo_lexicon.text.rewriting import Span
from ingo_lexicon.text.tokens import is_japanese

MAX_OCCURRENCES = 16  # judged in one message; bounds the time that a flood takes
_BLOCK = 100  # characters over which `_likeliest` sums
_MAX_CLUES, _MIN_CLUE = 4, 0.1  # shown, and the least log-odds worth showing

# How earlier messages count, in log-odds. Set by hand, and checked with `python -m bench DATA senses`.
_DOUBT = 3.0  # they are read only if the message alone scores within this of 0, and the writer's own add no more
_MOST_FROM_OTHERS = 1.0  # the most that other members' words add
_MOST_AGAINST = 2.0  # the most that they take away
_SMALL_TALK = 0.7  # any ordinary talk leans this far to the literal sense, so that much is ignored
_EARLIER_SHARE = 0.9  # an earlier word's weight, relative to one in the message

# So that added words cannot clear a message, an occurrence is also scored with only its nearest words.
_WINDOWS = (3, 5, 8)  # words on each side
_WINDOW_MARGIN = 3.0  # log-odds that such a score must exceed, as it knows less; chosen on the forums' train rows
_ASCII = re.compile("[ -~]+")

Source = tuple[SenseDictionary, Scopes]


class SenseResult(NamedTuple):
    hit: Hit
    probability: float  # that the term has its coded sense
    clues: Clues  # the words that weighed most towards that answer
    offer: bool


class SenseScore(NamedTuple):
    """An occurrence's log-odds under one source, with each feature's contribution."""

    log_odds: float
    source: Source
    features: Features
    contributions: list[float]


class SenseClassifier:
    """Classifies occurrences with the packs' dictionary, and the community's `own` terms with its `learned` one too."""

    def __init__(
        self, learned: SenseDictionary | None = None, own: Iterable[Term] = (), packs: SenseDictionary | None = None
    ) -> None:
        self._other_packs = packs
        self._learned = learned or SenseDictionary()
        self._own = frozenset(own if self._learned.tables else ())

    @property
    def _packs(self) -> SenseDictionary:
        """Loaded at the first hit, which most short runs never have."""
        return self._other_packs or pack_senses()

    def classify(
        self, folded: Folded, hits: Sequence[Hit], earlier: Sequence[Message | str] = (), user: str | None = None
    ) -> list[SenseResult]:
        """Return a result for each hit of a `context` term, and for each `always` hit that is an offer."""
        open_hits = [h for h in hits if h.term.category not in ABUSE_CATEGORIES or h.term.mode is Mode.CONTEXT]
        if len(open_hits) > MAX_OCCURRENCES:
            open_hits = self._likeliest(folded, open_hits)
        results = []
        for hit in open_hits:
            use = read_occurrence(folded, hit, hits)
            if hit.term.mode is Mode.CONTEXT:
                best = self.score(hit.term, use, earlier, user)
                if best.log_odds < 0 and (line := _own_line(folded.prose.text, hit)):
                    alone = read_occurrence(folded, hit, hits, line)
                    best, use = max((best, use), (self.score(hit.term, alone, earlier, user), alone), key=_log_odds)
                if best.log_odds < 0:
                    best, use = max([(best, use), *self._windows(hit.term, use, best)], key=_log_odds)
                offer = (
                    best.log_odds > -_DOUBT
                    and hit.term.category not in ABUSE_CATEGORIES
                    and self._offer_score(use).log_odds > 0
                )
                results.append(
                    SenseResult(hit, sigmoid(best.log_odds), _clues(best, use, self._packs.spellings), offer)
                )
            elif (offered := self._offer_score(use)).log_odds > 0:
                results.append(SenseResult(hit, 1.0, _clues(offered, use, self._packs.spellings), True))
        return results

    def score(
        self, term: Term, use: Occurrence, earlier: Sequence[Message | str] = (), user: str | None = None
    ) -> SenseScore:
        """Score an occurrence under each of the term's sources, and return the highest."""
        decisions = decisions_scope(use.name)
        correction = _score((self._learned, (decisions,)), use).log_odds if decisions in self._learned.tables else 0.0
        scores = []
        for source in self.sources(term):
            scored = _score(source, use, correction)
            in_doubt = earlier and abs(scored.log_odds) < _DOUBT
            local = source[0] is self._learned
            scores.append(_with_earlier(scored, use, earlier, user, local) if in_doubt else scored)
        return max(scores, key=itemgetter(0))

    def sources(self, term: Term) -> list[Source]:
        sources = [(self._packs, scopes) for scopes in pack_scopes(term.category)]
        if term in self._own and term.category in self._learned.tables:
            sources.append((self._learned, (term.category,)))
        return sources

    def _windows(self, term: Term, use: Occurrence, whole: SenseScore) -> Iterator[tuple[SenseScore, Occurrence]]:
        """Score the occurrence with only its nearest words, less a margin. A trade term must then be an offer."""
        if sum(value for value in whole.contributions if value > 0) < _WINDOW_MARGIN:
            return
        for size in _WINDOWS:
            narrow = use._replace(before=use.before[-size:], after=use.after[:size])
            if narrow != use and (term.category in ABUSE_CATEGORIES or self._offer_score(narrow).log_odds > 0):
                scored = self.score(term, narrow)
                if scored.log_odds > _WINDOW_MARGIN:
                    yield scored._replace(log_odds=scored.log_odds - _WINDOW_MARGIN), narrow

    def _offer_score(self, use: Occurrence) -> SenseScore:
        return _score((self._packs, (OFFER,)), use)

    def _likeliest(self, folded: Folded, hits: list[Hit]) -> list[Hit]:
        """Choose the hits likeliest to be coded, so that a flood of harmless ones neither hides one nor takes long."""
        japanese = is_japanese(folded.text)
        passages, distinct = [], dict[str, set[str]]()
        for start in range(0, len(folded.text), _BLOCK):
            passages.append(passage := folded.text[start : start + _BLOCK])
            if passage not in distinct:
                words = distinct[passage] = set(words_in(folded, start, start + _BLOCK, japanese))
                words.update(" ".join(filter(None, map(self._packs.classes.get, words))).split())

        @cache
        def block_scores(families: Scopes, learned: str | None) -> list[float]:
            """For each passage, the positive weights of the words in and beside it."""
            tables = [self._packs.tables[family] for family in families]
            tables += [self._learned.tables[learned]] if learned else []
            weights = [table.get(NEARBY, {}).get for table in tables]
            contributions = {
                passage: fsum([value for weight in weights for value in filter(None, map(weight, words)) if value > 0])
                for passage, words in distinct.items()
            }
            own = [contributions[passage] for passage in passages]
            return [own[at] + sum(own[max(at - 1, 0) : at + 2]) for at in range(len(own))]

        by_term = defaultdict[Term, list[Hit]](list)
        for hit in hits:
            by_term[hit.term].append(hit)
        ranked = []
        for term, found in by_term.items():
            scopes = pack_scopes(term.category)
            prior = self._packs.tables.get(term.category, {}).get(TERM, {}).get(name_of(term), 0.0)
            learned = term.category if term.category in self._learned.tables else None
            nearby = block_scores(tuple(family for family, *_ in scopes), learned)
            best = nlargest(MAX_OCCURRENCES, found, key=lambda hit: nearby[hit.start // _BLOCK])
            # Each term gets its turn before any gets many.
            ranked += [(prior + nearby[hit.start // _BLOCK] - turn, hit) for turn, hit in enumerate(best)]
        return [hit for _, hit in nlargest(MAX_OCCURRENCES, ranked, key=itemgetter(0))]


def _log_odds(candidate: tuple[SenseScore, Occurrence]) -> float:
    return candidate[0].log_odds


def _own_line(text: str, hit: Hit) -> Span | None:
    """The hit's line or, in a mix of scripts, its run of English; None if that is all of the text."""
    start, end = text.rfind("\n", 0, hit.start) + 1, (text.find("\n", hit.end) + 1 or len(text) + 1) - 1
    if text[hit.start : hit.end].isascii() and is_japanese(text[start:end]):
        runs = (run for run in _ASCII.finditer(text, start, end) if run.start() <= hit.start < run.end())
        start, end = next((run.span() for run in runs if len(run[0].split()) > 1), (start, end))
    return (start, end) if end - start < len(text) else None


def _score(source: Source, use: Occurrence, offset: float = 0.0) -> SenseScore:
    senses, scopes = source
    features = use.features(senses.has_seen(scopes, use.name))
    contributions = list(map(mul, map(senses.weight(scopes), features.roles, features.words), features.shares))
    return SenseScore(offset + sum(contributions), source, features, contributions)


def _with_earlier(
    alone: SenseScore, use: Occurrence, earlier: Sequence[Message | str], user: str | None, local: bool
) -> SenseScore:
    """Add the earlier messages' words to a score.

    Another member's words can only lower it, with one exception: under a community's own dictionary (`local`), a
    writer who takes up that member's term is no bystander. Then, as with words of unknown authorship, they add a
    little, and no more than the writer's own words do.
    """
    senses, scopes = alone.source
    known = {use.name, *use.before, *use.after}
    own, others = dict[str, None](), dict[str, None]()
    by_another = same_term = False
    for message in earlier[-CONTEXT_MESSAGES:]:
        text, author = (message, None) if isinstance(message, str) else (message.text, message.user)
        same_term |= use.form in text.lower()
        by_another |= author not in (None, user)
        (own if user is not None and author == user else others).update(dict.fromkeys(earlier_words(text)))
    own_words = [word for word in own if word not in known]
    other_words = [word for word in others if word not in known and word not in own]
    contributions = alone.contributions + _limited(senses.weight(scopes), own_words, _DOUBT)
    roles = alone.features.roles + [NEARBY] * len(own_words)
    given = sum(value for role, value in zip(roles, contributions, strict=True) if role not in OF_THE_TERM)
    bystander = by_another and not (local and same_term)
    most = 0 if bystander else min(max(given, 0), _MOST_FROM_OTHERS)
    contributions += _limited(senses.weight(scopes), other_words, most)
    features = Features(roles + [NEARBY] * len(other_words), alone.features.words + own_words + other_words, [])
    return SenseScore(
        alone.log_odds + sum(contributions[len(alone.contributions) :]), alone.source, features, contributions
    )


def _limited(weight_of: Callable[[str, str], float], words: list[str], most: float) -> list[float]:
    """The contributions of earlier messages' words, scaled so that they total at most `most`."""
    contributions = list(map(weight_of, repeat(NEARBY), words))
    total = sum(contributions)
    vote = total * nearby_value(len(words)) * _EARLIER_SHARE
    vote = min(vote, most) if vote > 0 else min(max(vote + _SMALL_TALK, -_MOST_AGAINST), 0)
    return [value * vote / total if vote else 0.0 for value in contributions]


def _clues(scored: SenseScore, use: Occurrence, spellings: Mapping[str, str]) -> Clues:
    totals: dict[str, float] = {}
    for role, word, value in zip(scored.features.roles, scored.features.words, scored.contributions, strict=True):
        if role == CODEWORD:
            word = use.codewords[word]
        elif role in OF_THE_TERM or " " in word:
            continue
        totals[word] = totals.get(word, 0.0) + value
    sign = 1 if scored.log_odds >= 0 else -1
    words = sorted((w for w in totals if totals[w] * sign >= _MIN_CLUE), key=totals.__getitem__, reverse=sign > 0)
    # In "kill you", "you" is all the explanation there is.
    shown = list(islice(filter(is_content_word, words), _MAX_CLUES)) or [word for word in words if word.isalpha()][:1]
    return tuple((spellings.get(word, word), round(totals[word], 2)) for word in shown)
