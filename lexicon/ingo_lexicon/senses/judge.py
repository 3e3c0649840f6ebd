"""The sense of each use: the term's prior, plus the pull of every word around it."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from heapq import nlargest
from itertools import chain, repeat
from math import exp
from operator import itemgetter, mul
from typing import NamedTuple

from ingo_lexicon.entries import Hit
from ingo_lexicon.folding import Folded
from ingo_lexicon.message import CONTEXT_MESSAGES, Message
from ingo_lexicon.senses.cues import (
    CODEWORD,
    EDGE,
    NEARBY,
    OF_THE_TERM,
    Cues,
    Use,
    earlier_words,
    read_use,
    share,
    words_in,
)
from ingo_lexicon.senses.dictionary import ABUSE, OFFER, TRADE, Scopes, Senses, decisions_on, pack_senses
from ingo_lexicon.terms import ABUSE_CATEGORIES, TRADE_CATEGORIES, Mode, Term
from ingo_lexicon.tokens import is_japanese

MOST_USES = 24  # judged in one message
_PASSAGE = 100  # characters
_CLUES = 4
_FAINTEST_CLUE = 0.1

# Earlier messages, in log-odds. They settle a doubt and no more, so they are read only when there is one.
_DOUBT = 3.0
_MOST_FROM_OTHERS = 2.0
_MOST_AGAINST = 1.5
_SMALL_TALK = 0.7  # any talk leans this far against, which says nothing
_EARLIER_SHARE = 0.6

Clues = tuple[tuple[str, float], ...]
Source = tuple[Senses, Scopes]


class Judgement(NamedTuple):
    hit: Hit
    chance: float  # that the term has its coded sense
    clues: Clues  # the words that pulled hardest towards that answer, in log-odds
    offer: bool


class Weighing(NamedTuple):
    odds: float
    source: Source
    cues: Cues
    pulls: list[float]


class Judge:
    """Judges by the packs' dictionary, and the community's `own` terms by its `learned` one too."""

    def __init__(self, learned: Senses | None = None, own: Iterable[Term] = ()) -> None:
        self._learned = learned or Senses()
        self._own = frozenset(own if self._learned.tables else ())

    def judge(
        self, folded: Folded, hits: Sequence[Hit], earlier: Sequence[Message | str] = (), user: str | None = None
    ) -> list[Judgement]:
        """A judgement for each hit of a `context` term, and for each `always` hit that is an offer."""
        open_hits = [h for h in hits if h.term.mode is Mode.CONTEXT or h.term.category not in ABUSE_CATEGORIES]
        if len(open_hits) > MOST_USES:
            open_hits = self._likeliest(folded, open_hits)
        judgements = []
        for hit in open_hits:
            use = read_use(folded, hit, hits)
            if hit.term.mode is Mode.CONTEXT:
                best = self.weigh(hit.term, use, earlier, user)
                offer = best.odds > -_DOUBT and hit.term.category not in ABUSE_CATEGORIES and _offering(use).odds > 0
                judgements.append(Judgement(hit, chance(best.odds), _clues(best, use, folded), offer))
            elif (offering := _offering(use)).odds > 0:
                judgements.append(Judgement(hit, 1.0, _clues(offering, use, folded), True))
        return judgements

    def weigh(self, term: Term, use: Use, earlier: Sequence[Message | str] = (), user: str | None = None) -> Weighing:
        """The reading that makes the use most likely coded."""
        decisions = decisions_on(use.name)
        correction = _weigh((self._learned, (decisions,)), use).odds if decisions in self._learned.tables else 0.0
        weighings = []
        for source in self.sources(term):
            weighing = _weigh(source, use, correction)
            in_doubt = earlier and abs(weighing.odds) < _DOUBT
            weighings.append(_with_earlier(weighing, use, earlier, user) if in_doubt else weighing)
        return max(weighings, key=itemgetter(0))

    def sources(self, term: Term) -> list[Source]:
        sources = [(pack_senses(), scopes) for scopes in pack_scopes(term.category)]
        if term in self._own and term.category in self._learned.tables:
            sources.append((self._learned, (term.category,)))
        return sources

    def _likeliest(self, folded: Folded, hits: list[Hit]) -> list[Hit]:
        """The hits in the most suspicious passages, so that a flood of harmless ones neither hides nor slows."""
        japanese, sources = is_japanese(folded.text), cache(self.sources)

        @cache
        def words(passage: int) -> set[str]:
            return set(words_in(folded, max(passage - 1, 0) * _PASSAGE, (passage + 2) * _PASSAGE, japanese))

        @cache
        def suspicion(category: str, passage: int, own: bool) -> float:
            senses, scopes = sources(examples[category, own])[-1]
            tables = [senses.tables[scope].get(NEARBY, {}) for scope in scopes]
            return max(chain.from_iterable(map(table.get, words(passage), repeat(0.0)) for table in tables), default=0)

        examples = {(hit.term.category, hit.term in self._own): hit.term for hit in hits}
        turns: dict[Term, int] = {}

        def rank(hit: Hit) -> float:
            turns[hit.term] = turns.get(hit.term, 0) + 1
            return suspicion(hit.term.category, hit.start // _PASSAGE, hit.term in self._own) - turns[hit.term] * 1e-3

        return nlargest(MOST_USES, hits, key=rank)


def pack_scopes(category: str) -> list[Scopes]:
    """A category of the community's own may be of either family."""
    if category in TRADE_CATEGORIES:
        return [(TRADE, category)]
    return [(ABUSE, category)] if category in ABUSE_CATEGORIES else [(TRADE,), (ABUSE,)]


def chance(odds: float) -> float:
    return 1 / (1 + exp(-max(odds, -30)))


def _offering(use: Use) -> Weighing:
    return _weigh((pack_senses(), (OFFER,)), use)


def _weigh(source: Source, use: Use, offset: float = 0.0) -> Weighing:
    senses, scopes = source
    cues = use.cues(senses.has_seen(scopes, use.name))
    pulls = list(map(mul, map(senses.pull(scopes), cues.roles, cues.words), cues.shares))
    return Weighing(offset + sum(pulls), source, cues, pulls)


def _with_earlier(alone: Weighing, use: Use, earlier: Sequence[Message | str], user: str | None) -> Weighing:
    """Others can at most double what the writer's own words give, so they cannot get an innocent message flagged."""
    senses, scopes = alone.source
    known = {use.name, *use.before, *use.after}
    own, others = dict[str, None](), dict[str, None]()
    for message in earlier[-CONTEXT_MESSAGES:]:
        text, author = (message, None) if isinstance(message, str) else (message.text, message.user)
        (own if user is not None and author == user else others).update(dict.fromkeys(earlier_words(text)))
    own_words = [word for word in own if word not in known]
    other_words = [word for word in others if word not in known and word not in own]
    pulls = alone.pulls + _limited(senses.pull(scopes), own_words, _DOUBT)
    roles = alone.cues.roles + [NEARBY] * len(own_words)
    given = sum(pull for role, pull in zip(roles, pulls, strict=True) if role not in OF_THE_TERM)
    pulls += _limited(senses.pull(scopes), other_words, min(max(given, 0), _MOST_FROM_OTHERS))
    cues = Cues(roles + [NEARBY] * len(other_words), alone.cues.words + own_words + other_words, [])
    return Weighing(alone.odds + sum(pulls[len(alone.pulls) :]), alone.source, cues, pulls)


def _limited(pull: Callable[[str, str], float], words: list[str], most: float) -> list[float]:
    """The pulls of an earlier message's words, scaled to a total within bounds."""
    pulls = list(map(pull, repeat(NEARBY), words))
    total = sum(pulls)
    vote = total * share(len(words)) * _EARLIER_SHARE
    vote = min(vote, most) if vote > 0 else min(max(vote + _SMALL_TALK, -_MOST_AGAINST), 0)
    return [value * vote / total if vote else 0.0 for value in pulls]


def _clues(weighing: Weighing, use: Use, folded: Folded) -> Clues:
    totals: dict[str, float] = {}
    for role, word, pull in zip(weighing.cues.roles, weighing.cues.words, weighing.pulls, strict=True):
        if role == CODEWORD:
            word = use.codewords[word]
        elif role in OF_THE_TERM or " " in word:
            continue
        totals[word] = totals.get(word, 0.0) + pull
    totals.pop(EDGE, None)
    sign = 1 if weighing.odds >= 0 else -1
    strongest = sorted(totals.items(), key=itemgetter(1), reverse=sign > 0)[:_CLUES]
    # Sudachi's lemmas can be hard to read: 為る for する.
    spellings = {token.lemma: token.base or token.surface for token in folded.tokens[:200]} if use.japanese else {}
    return tuple((spellings.get(w, w), round(pull, 2)) for w, pull in strongest if pull * sign >= _FAINTEST_CLUE)
