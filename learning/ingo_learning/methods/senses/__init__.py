"""Learn a community's own peripheral-word dictionary from its unlabelled messages."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ingo_learning.corpus import Corpus
from ingo_learning.corpus.arrays import Floats, Ints
from ingo_learning.corpus.occurrences import read_occurrences
from ingo_learning.corpus.privacy import MIN_AUTHORS, common_words
from ingo_learning.corpus.tokenising import Kind
from ingo_learning.methods.embedding import embed
from ingo_learning.methods.senses.classes import as_classes, bands, cluster, members
from ingo_learning.methods.senses.corrections import correct_senses
from ingo_learning.methods.senses.labelling import SenseLabeller
from ingo_learning.methods.senses.tables import Sample, fit_tables, only
from ingo_learning.results import Decision
from ingo_lexicon.packs import pack_terms
from ingo_lexicon.senses import SenseDictionary
from ingo_lexicon.senses import features as roles
from ingo_lexicon.senses.dictionary import Table, is_class
from ingo_lexicon.terms import Mode, Term

# Set by hand, and checked with `python -m bench DATA senses`.
_MIN_CODED = 5  # uses of a category's known terms, to learn it from
_MAX_USES = 12_000  # of one category
_USUAL_USES, _PLAIN_USES = 20_000, 2_000  # of ordinary nouns: to count usual neighbours, and to fit as literal
_PLAIN_WEIGHT = 0.3  # of each of the latter
_CLUSTER_SIZE = 25  # words in a class
_BANDS_A_BIT = 1.5  # classes for each doubling of a word's rate around coded uses
_MISS_COST = 2.0  # the weight of a coded use: a moderator has said that these words are codewords here
_MAX_CLASSED, _MAX_WEIGHTS = 10_000, 16_000  # words and weights kept, as a bot holds a model for each community


def learn_senses(
    corpus: Corpus,
    terms: Iterable[Term],
    *,
    candidates: Mapping[int, str] | None = None,
    decisions: Sequence[Decision] = (),
    seed: int = 0,
) -> SenseDictionary:
    """A table for each category that has `context` terms of the community's own, and corrections from decisions.

    `candidates` are words, each with its category, that may soon be approved as such terms.
    """
    common = common_words(corpus)
    named = {word: Term(corpus.words[word], category, Mode.CONTEXT) for word, category in (candidates or {}).items()}
    named = {word: term for word, term in named.items() if term.text in common}
    senses = _Learner(corpus, named | corpus.known, common, seed).learn()
    return SenseDictionary(senses.tables | correct_senses(decisions, list(terms), senses, common), senses.classes)


class _Learner:
    def __init__(self, corpus: Corpus, named: dict[int, Term], common: set[str], seed: int) -> None:
        self._corpus, self._named, self._seed = corpus, named, seed
        self._storable = set(common)  # the words and phrases that enough members wrote
        self._random = np.random.default_rng(seed)
        built_in = set(pack_terms())
        self._open = [word for word, term in named.items() if term.mode is Mode.CONTEXT and term not in built_in]

    def learn(self) -> SenseDictionary:
        corpus = self._corpus
        categories = sorted({self._named[word].category for word in self._open})
        sure = np.flatnonzero(corpus.coded)
        theirs = np.array([corpus.known[word].category for word in corpus.tokens[sure].tolist()], object)
        coded = {category: sure[theirs == category] for category in categories}
        if not (categories := [category for category in categories if len(coded[category]) >= _MIN_CODED]):
            return SenseDictionary()
        labels = cluster(embed(corpus, self._seed), _CLUSTER_SIZE, self._seed)
        memberships = list(members(corpus.words, labels, "c"))
        samples = []
        for number, category in enumerate(categories):
            found, leanings = self._samples(category, coded[category], labels)
            samples.append(found)
            memberships += bands(corpus.words, leanings * _BANDS_A_BIT * (corpus.counts > 2), f"t{number}")
        commonest = {corpus.words[word] for word in np.argsort(-corpus.counts, kind="stable")[:_MAX_CLASSED]}
        memberships = [pair for pair in memberships if pair[0] in commonest and pair[0] in self._storable]
        classes, tables = as_classes(memberships), dict[str, Table]()
        for found in samples:
            tables |= fit_tables(found, classes, only(self._storable, _spread))
        tables = _heaviest(tables)
        weighed = {key for table in tables.values() for weights in table.values() for key in weights}
        return SenseDictionary(tables, as_classes(pair for pair in memberships if f"#{pair[1]}" in weighed))

    def _samples(self, category: str, coded: Ints, labels: Ints) -> tuple[list[Sample], Floats]:
        """The category's uses with their likely senses, and each word's leaning towards it."""
        corpus = self._corpus
        open_words = [word for word in self._open if self._named[word].category == category]
        uses = self._thinned(np.union1d(coded, corpus.uses_of(open_words)))
        plain = self._plain(category, np.union1d(coded, uses))
        labeller, sure = SenseLabeller(corpus, labels, plain), np.isin(uses, coded)
        # A candidate may be no codeword at all, so it does not shape the coded sense.
        approved = np.isin(corpus.tokens[uses], list(corpus.known))
        chances = labeller.guess(uses, sure, approved)
        samples = [
            Sample(use.features(word in open_words), (category,), chance, 1 + (_MISS_COST - 1) * chance)
            for use, word, chance in zip(
                read_occurrences(corpus, uses, self._named), corpus.tokens[uses].tolist(), chances.tolist(), strict=True
            )
        ]
        samples += [
            Sample(use.features(False), (category,), 0, _PLAIN_WEIGHT)
            for use in read_occurrences(corpus, plain[:_PLAIN_USES])
        ]
        self._note_authors(samples, np.append(uses, plain[:_PLAIN_USES]))
        return samples, labeller.leanings(uses, chances * approved)

    def _note_authors(self, samples: Sequence[Sample], uses: Ints) -> None:
        """Make storable each of the samples' words and pairs of words that enough accounts wrote."""
        accounts = self._corpus.accounts[self._corpus.message_of(uses)].tolist()
        written = {(w, account) for sample, account in zip(samples, accounts, strict=True) for w in sample.cues.words}
        self._storable.update(w for w, count in Counter(w for w, _ in written).items() if count >= MIN_AUTHORS)

    def _thinned(self, uses: Ints) -> Ints:
        """Too many uses are thinned out, those of the commonest words first."""
        counts = self._corpus.counts[self._corpus.tokens[uses]]
        return np.sort(uses[np.argsort(self._random.random(len(uses)) * counts)[:_MAX_USES]])

    def _plain(self, category: str, taken: Ints) -> Ints:
        """Uses of ordinary nouns, the rarer favoured, and above all the literal uses of the category's terms."""
        corpus = self._corpus
        appeal = (corpus.kinds == Kind.NOUN) / np.maximum(corpus.counts, 1) ** 0.5
        appeal[[word for word, term in corpus.known.items() if term.category == category]] = 1
        appeal[self._open] = 0
        eligible = (appeal > 0)[corpus.tokens]
        eligible[taken] = False
        uses = np.flatnonzero(eligible)
        return uses[np.argsort(self._random.exponential(size=len(uses)) / appeal[corpus.tokens[uses]])[:_USUAL_USES]]


def _heaviest(tables: dict[str, Table]) -> dict[str, Table]:
    """Keep the largest weights, and each term's own, which shows that the term was seen."""
    sizes = sorted(abs(size) for table in tables.values() for weights in table.values() for size in weights.values())
    bar = sizes[-_MAX_WEIGHTS - 1] if len(sizes) > _MAX_WEIGHTS else 0
    return {
        scope: {
            role: {key: weight for key, weight in weights.items() if abs(weight) > bar or role == roles.TERM}
            for role, weights in table.items()
        }
        for scope, table in tables.items()
    }


def _spread(scope: str, role: str, key: str) -> float:
    """The standard deviation of a weight's prior. Set by hand."""
    if role in (roles.PRIOR, roles.TERM):
        return 0.0 if is_class(key) else 2.0
    return 0.7 if role == roles.NEARBY else 0.28
