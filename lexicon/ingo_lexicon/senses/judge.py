"""The sense of each use: the term's prior, plus the pull of every word around it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from heapq import nlargest
from itertools import islice, repeat
from math import fsum
from operator import itemgetter, mul
from typing import NamedTuple

from ingo_lexicon.entries import Hit
from ingo_lexicon.folding import Folded
from ingo_lexicon.harm import probability
from ingo_lexicon.message import CONTEXT_MESSAGES, Message
from ingo_lexicon.senses.cues import (
    CODEWORD,
    NEARBY,
    OF_THE_TERM,
    TERM,
    Cues,
    Use,
    earlier_words,
    is_telling,
    name_of,
    read_use,
    share,
    words_in,
)
from ingo_lexicon.senses.dictionary import ABUSE, OFFER, TRADE, Scopes, Senses, decisions_on, pack_senses
from ingo_lexicon.terms import ABUSE_CATEGORIES, TRADE_CATEGORIES, Mode, Term
from ingo_lexicon.tokens import is_japanese

MOST_USES = 16  # judged in one message
_PASSAGE = 100  # characters
_CLUES = 4
_FAINTEST_CLUE = 0.1

# Earlier messages, in log-odds. They settle a doubt and no more, so they are read only when there is one.
_DOUBT = 3.0
_MOST_FROM_OTHERS = 1.0
_MOST_AGAINST = 2.0
_SMALL_TALK = 0.7  # any talk leans this far against, which says nothing
_EARLIER_SHARE = 0.9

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

    def __init__(self, learned: Senses | None = None, own: Iterable[Term] = (), packs: Senses | None = None) -> None:
        self._other_packs = packs
        self._learned = learned or Senses()
        self._own = frozenset(own if self._learned.tables else ())

    @property
    def _packs(self) -> Senses:
        """Loaded at the first hit, which most short runs never have."""
        return self._other_packs or pack_senses()

    def judge(
        self, folded: Folded, hits: Sequence[Hit], earlier: Sequence[Message | str] = (), user: str | None = None
    ) -> list[Judgement]:
        """A judgement for each hit of a `context` term, and for each `always` hit that is an offer."""
        open_hits = [h for h in hits if h.term.category not in ABUSE_CATEGORIES or h.term.mode is Mode.CONTEXT]
        if len(open_hits) > MOST_USES:
            open_hits = self._likeliest(folded, open_hits)
        judgements = []
        for hit in open_hits:
            use = read_use(folded, hit, hits)
            if hit.term.mode is Mode.CONTEXT:
                best = self.weigh(hit.term, use, earlier, user)
                offer = (
                    best.odds > -_DOUBT and hit.term.category not in ABUSE_CATEGORIES and self._offering(use).odds > 0
                )
                judgements.append(
                    Judgement(hit, probability(best.odds), _clues(best, use, self._packs.spellings), offer)
                )
            elif (offering := self._offering(use)).odds > 0:
                judgements.append(Judgement(hit, 1.0, _clues(offering, use, self._packs.spellings), True))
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
        sources = [(self._packs, scopes) for scopes in pack_scopes(term.category)]
        if term in self._own and term.category in self._learned.tables:
            sources.append((self._learned, (term.category,)))
        return sources

    def _offering(self, use: Use) -> Weighing:
        return _weigh((self._packs, (OFFER,)), use)

    def _likeliest(self, folded: Folded, hits: list[Hit]) -> list[Hit]:
        """A quick guess at which hits to judge, so that a flood of harmless ones neither hides one nor takes long."""
        japanese = is_japanese(folded.text)
        passages, distinct = [], dict[str, set[str]]()
        for start in range(0, len(folded.text), _PASSAGE):
            passages.append(passage := folded.text[start : start + _PASSAGE])
            if passage not in distinct:
                words = distinct[passage] = set(words_in(folded, start, start + _PASSAGE, japanese))
                words.update(" ".join(filter(None, map(self._packs.classes.get, words))).split())

        @cache
        def suspicions(families: Scopes, learned: str | None) -> list[float]:
            """For each passage, the pull towards the coded sense of the words in and beside it."""
            tables = [self._packs.tables[family] for family in families]
            tables += [self._learned.tables[learned]] if learned else []
            weights = [table.get(NEARBY, {}).get for table in tables]
            pulls = {
                passage: fsum([pull for weight in weights for pull in filter(None, map(weight, words)) if pull > 0])
                for passage, words in distinct.items()
            }
            own = [pulls[passage] for passage in passages]
            return [own[at] + sum(own[max(at - 1, 0) : at + 2]) for at in range(len(own))]

        by_term = defaultdict[Term, list[Hit]](list)
        for hit in hits:
            by_term[hit.term].append(hit)
        ranked = []
        for term, found in by_term.items():
            scopes = pack_scopes(term.category)
            prior = self._packs.tables.get(term.category, {}).get(TERM, {}).get(name_of(term), 0.0)
            learned = term.category if term.category in self._learned.tables else None
            nearby = suspicions(tuple(family for family, *_ in scopes), learned)
            best = nlargest(MOST_USES, found, key=lambda hit: nearby[hit.start // _PASSAGE])
            # Each term gets its turn before any gets many.
            ranked += [(prior + nearby[hit.start // _PASSAGE] - turn, hit) for turn, hit in enumerate(best)]
        return [hit for _, hit in nlargest(MOST_USES, ranked, key=itemgetter(0))]


def pack_scopes(category: str) -> list[Scopes]:
    """A category of the community's own may be of either family."""
    if category in TRADE_CATEGORIES:
        return [(TRADE, category)]
    return [(ABUSE, category)] if category in ABUSE_CATEGORIES else [(TRADE,), (ABUSE,)]


def _weigh(source: Source, use: Use, offset: float = 0.0) -> Weighing:
    senses, scopes = source
    cues = use.cues(senses.has_seen(scopes, use.name))
    pulls = list(map(mul, map(senses.pull(scopes), cues.roles, cues.words), cues.shares))
    return Weighing(offset + sum(pulls), source, cues, pulls)


def _with_earlier(alone: Weighing, use: Use, earlier: Sequence[Message | str], user: str | None) -> Weighing:
    """Others add little, and no more than the writer's own words give, so they cannot get the innocent flagged."""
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


def _clues(weighing: Weighing, use: Use, spellings: Mapping[str, str]) -> Clues:
    totals: dict[str, float] = {}
    for role, word, pull in zip(weighing.cues.roles, weighing.cues.words, weighing.pulls, strict=True):
        if role == CODEWORD:
            word = use.codewords[word]
        elif role in OF_THE_TERM or " " in word:
            continue
        totals[word] = totals.get(word, 0.0) + pull
    sign = 1 if weighing.odds >= 0 else -1
    words = sorted((w for w in totals if totals[w] * sign >= _FAINTEST_CLUE), key=totals.__getitem__, reverse=sign > 0)
    # In "kill you", "you" is all the explanation there is.
    shown = list(islice(filter(is_telling, words), _CLUES)) or [word for word in words if word.isalpha()][:1]
    return tuple((spellings.get(word, word), round(totals[word], 2)) for word in shown)
