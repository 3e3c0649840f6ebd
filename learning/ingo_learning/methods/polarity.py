"""Polarity from corpus counts: PMI with categories of seed words, and SO-PMI to propose new seeds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from heapq import nlargest
from math import log
from statistics import fmean, geometric_mean, pstdev
from typing import NamedTuple

from ingo_filter.models.polarity import PolarityTable, content_words, phrases, worst_phrase
from ingo_learning.corpus import FEW_CHUNKS, batches, silent
from ingo_learning.corpus.privacy import MIN_AUTHORS
from ingo_learning.results import Progress
from ingo_learning.workers import map_in_order
from ingo_lexicon.categories import ABUSE_CATEGORIES
from ingo_lexicon.matching import Matcher, term_key
from ingo_lexicon.message import Message
from ingo_lexicon.terms import HARMLESS, Mode, Term
from ingo_lexicon.text.folding import Folded, fold

# Set by hand.
_SMOOTHING = 1  # co-occurrences with a seed, at the rate of chance, added to every count
_MIN_USES = 3  # of an entry of the table
_NEGLIGIBLE = 0.4  # an entry whose PMI is this near to what it would back off to is left out
_MIN_MEETINGS = 8  # co-occurrences with seeds, before a word is proposed as one
_LATEST, _LONGEST = 60_000, 500  # messages of a community, and characters of each
_MAX_KEPT = 3_000  # words and phrases of its table, the commonest
_AUTHOR_BITS = 61  # authors that share a bit count as one, which errs on the side of privacy


class Counts:
    """How many messages hold each word and phrase, in all and beside each category of seed."""

    def __init__(self, messages: Iterable[Folded], seeds: Sequence[Term], authors: Sequence[int] = ()) -> None:
        matcher = Matcher(seed._replace(mode=Mode.ALWAYS) for seed in seeds)
        self.messages = 0
        self.uses = Counter[str]()
        self.seeded = Counter[str]()  # by category
        self.beside: dict[str, Counter[str]] = defaultdict(Counter)  # by category
        self.seed_uses = Counter[str]()
        self.authors = defaultdict[str, int](int)  # a bit set for each item, if the messages' authors are given
        for message in messages:
            words = content_words(message.tokens)
            items = {word.lemma for word in words} | {f"{a.lemma} {b.lemma}" for a, b in phrases(words)}
            found = {hit.term for hit in matcher.find(message)}
            for item in items if authors else ():
                self.authors[item] |= 1 << authors[self.messages] % _AUTHOR_BITS
            self.messages += 1
            self.uses.update(items)
            self.seed_uses.update(seed.text for seed in found)
            for category in {seed.category for seed in found}:
                self.seeded[category] += 1
                self.beside[category].update(items)

    def add(self, other: "Counts") -> None:
        self.messages += other.messages
        self.uses.update(other.uses)
        self.seeded.update(other.seeded)
        self.seed_uses.update(other.seed_uses)
        for item, bits in other.authors.items():
            self.authors[item] |= bits
        for category, counts in other.beside.items():
            self.beside[category].update(counts)

    def table(self) -> PolarityTable:
        """Each harmful word's highest PMI, and that of each phrase that is unlike its words."""
        categories = sorted(self.seeded.keys() - {HARMLESS})
        table: dict[str, tuple[float, str]] = {}
        for item in sorted(self.uses, key=lambda item: (" " in item, item)) if categories else ():
            if self.uses[item] < _MIN_USES:
                continue
            pmi, category = max((self.pmi(item, category), category) for category in categories)
            backed_off = fmean(table.get(word, (0.0,))[0] for word in item.split(" "))
            if abs(max(pmi, 0) - backed_off) > _NEGLIGIBLE:
                table[item] = round(max(pmi, 0), 2), category
        return table

    def pmi(self, item: str, category: str) -> float:
        return log(self._lift(item, category))

    def orientations(self, words: Iterable[str]) -> dict[str, tuple[float, str]]:
        """SO-PMI: how much more each word goes with its closest harmful seeds than with the harmless ones."""
        categories = sorted(self.seeded.keys() - {HARMLESS})
        if not categories or not self.seeded[HARMLESS]:
            return {}
        return {
            word: max((self.pmi(word, category) - self.pmi(word, HARMLESS), category) for category in categories)
            for word in words
        }

    def _lift(self, item: str, category: str) -> float:
        """Meetings with the seeds over those expected by chance, drawn towards 1, or a phrase's words."""
        prior = geometric_mean(self._lift(word, category) for word in item.split(" ")) if " " in item else 1
        expected = self.uses[item] * self.seeded[category] / self.messages
        return (self.beside[category][item] + _SMOOTHING * prior) / (expected + _SMOOTHING)


def seeds_in(terms: Iterable[Term]) -> list[Term]:
    """The seeds, and the abusive terms that always flag: those are as sure, and chat is too sparse for a few seeds."""
    return [t for t in terms if t.mode is Mode.SEED or (t.mode is Mode.ALWAYS and t.category in ABUSE_CATEGORIES)]


def polarities(messages: Iterable[Message], corpus: Iterable[Message], seeds: Sequence[Term]) -> list[float]:
    """Each message's polarity with these seeds, counted in the corpus."""
    table = Counts((fold(message.text) for message in corpus), seeds).table()
    return [worst_phrase(fold(message.text).tokens, table).pmi for message in messages]


def outliers(orientations: dict[str, tuple[float, str]]) -> list[str]:
    """The words more than two standard deviations on the harmful side of the mean, most harmful first."""
    values = [value for value, _ in orientations.values()]
    bar = fmean(values) + 2 * pstdev(values) if values else 0
    return sorted(
        (word for word in orientations if orientations[word][0] > bar), key=lambda w: (-orientations[w][0], w)
    )


class SeedProposal(NamedTuple):
    word: str  # a lemma
    category: str
    orientation: float  # SO-PMI


def learn_polarity(
    texts: Sequence[str],
    terms: Sequence[Term],
    executor: Executor | None = None,
    progress: Progress = silent,
    authors: Sequence[int] = (),
) -> tuple[PolarityTable, list[SeedProposal]]:
    """Return a community's own table, and new seeds for its moderators to approve, most harmful first.

    `authors` numbers each text's author; without it, each text is taken to have its own.
    """
    seeds = seeds_in(terms)
    if all(seed.category == HARMLESS for seed in seeds):
        return {}, []
    # Copies of a message count once, so that repeating one teaches nothing.
    latest = zip(texts[-_LATEST:], (authors or range(len(texts)))[-_LATEST:], strict=True)
    distinct, counts = {text[:_LONGEST]: author for text, author in latest}, Counts((), ())
    parts = ({text: distinct[text] for text in batch} for batch in batches(distinct))
    for part in map_in_order(executor, partial(_count, seeds=seeds), parts, FEW_CHUNKS):
        counts.add(part)
        progress("Counting phrases", counts.messages, len(distinct))
    listed = {term_key(term.text) for term in terms}
    orientations = counts.orientations(w for w, uses in counts.uses.items() if " " not in w and uses >= _MIN_MEETINGS)
    proposals = [
        SeedProposal(word, category, round(orientation, 2))
        for word in outliers(orientations)
        for orientation, category in [orientations[word]]
        if counts.beside[category][word] >= _MIN_MEETINGS
        and counts.pmi(word, category) > 1
        and term_key(word) not in listed
    ]
    table = {item: entry for item, entry in counts.table().items() if counts.authors[item].bit_count() >= MIN_AUTHORS}
    return {item: table[item] for item in nlargest(_MAX_KEPT, table, key=counts.uses.__getitem__)}, proposals


def _count(authors: Mapping[str, int], seeds: Sequence[Term]) -> Counts:
    return Counts(map(fold, authors), seeds, list(authors.values()))
