"""Learn a community's own peripheral-word dictionary from its unlabelled messages."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from ingo_lexicon.entries import Hit
from ingo_lexicon.folding import fold
from ingo_lexicon.learn.chunks import LONGEST_TEXT, Kind
from ingo_lexicon.learn.concepts import as_classes, clusters
from ingo_lexicon.learn.corpus import Corpus, Flags, Floats, Ints
from ingo_lexicon.learn.hindsight import guess_senses
from ingo_lexicon.learn.regression import Sample, fit_tables
from ingo_lexicon.learn.results import Decision
from ingo_lexicon.packs import pack_terms
from ingo_lexicon.senses import Judge, Senses, cues
from ingo_lexicon.senses.cues import Use, read_use
from ingo_lexicon.senses.dictionary import is_class
from ingo_lexicon.terms import Mode, Term

_FEWEST_CODED = 5
_MOST_USES = 3000
_CLUSTER_SIZE = 25


def learn_senses(
    corpus: Corpus,
    vectors: Floats,
    terms: Iterable[Term],
    *,
    candidates: Mapping[int, str] | None = None,
    decisions: Sequence[Decision] = (),
    seed: int = 0,
) -> Senses:
    """A table for each category that has `context` terms of the community's own, or `candidates` for such."""
    chance, built_in = np.random.default_rng(seed), set(pack_terms())
    named = {word: Term(corpus.words[word], kind, Mode.CONTEXT) for word, kind in (candidates or {}).items()}
    named |= corpus.known
    open_words = {word: term for word, term in named.items() if term.mode is Mode.CONTEXT and term not in built_in}
    sure = np.flatnonzero(coded_uses(corpus)) if open_words else np.zeros(0, int)
    samples: list[Sample] = []
    for category in sorted({term.category for term in open_words.values()}):
        words = [word for word, term in named.items() if term.category == category]
        coded = chance.permutation(sure[np.isin(corpus.tokens[sure], words)])[:_MOST_USES]
        nouns = np.flatnonzero((corpus.kinds == Kind.NOUN)[corpus.tokens] & ~np.isin(corpus.tokens, words))
        if len(coded) >= _FEWEST_CODED and len(nouns):
            plain = chance.permutation(nouns)[:_MOST_USES]
            open_uses = chance.permutation(corpus.uses_of([w for w in words if w in open_words]))[: 3 * _MOST_USES]
            guesses = guess_senses(corpus, vectors, coded, plain, open_uses)
            for uses, labels, seen in (
                (coded, np.ones(len(coded)), False),
                (plain, np.zeros(len(plain)), False),
                (open_uses, guesses, True),
            ):
                for use, label in zip(_read(corpus, uses, named), labels.tolist(), strict=True):
                    samples.append(Sample(use.cues(seen), (category,), label))
    if not samples:
        return Senses()
    common = np.flatnonzero(vectors.any(axis=1))
    classes = as_classes(clusters([corpus.words[word] for word in common], vectors[common], _CLUSTER_SIZE, "c", seed))
    return Senses(fit_tables(samples, classes, _spread), classes)


def coded_uses(corpus: Corpus) -> Flags:
    """For each token: is it an `always` term, or a `context` term that the packs judge coded?"""
    coded = np.isin(corpus.tokens, [word for word, term in corpus.known.items() if term.mode is Mode.ALWAYS])
    uses, judge = corpus.uses_of([word for word, term in corpus.known.items() if term.mode is Mode.CONTEXT]), Judge()
    for at, use in zip(uses.tolist(), _read(corpus, uses, corpus.known), strict=True):
        coded[at] = judge.weigh(corpus.known[corpus.tokens[at]], use).odds >= 0
    return coded


def _read(corpus: Corpus, uses: Ints, named: Mapping[int, Term]) -> Iterator[Use]:
    """Each use as the filter would read it."""

    def hit(at: int) -> Hit:
        word = int(corpus.tokens[at])
        return Hit(named.get(word) or Term(corpus.words[word]), *corpus.spans[at].tolist())

    current, folded, hits = None, fold(""), list[Hit]()
    for at, message in zip(uses.tolist(), corpus.message_of[uses].tolist(), strict=True):
        if message != current:
            first, last = corpus.starts[message : message + 2]
            hits = [hit(n) for n, word in enumerate(corpus.tokens[first:last].tolist(), first) if word in corpus.known]
            current, folded = message, fold(corpus.texts[message][:LONGEST_TEXT])
        yield read_use(folded, hit(at), hits)


def _spread(scope: str, role: str, key: str) -> float:
    if role in (cues.PRIOR, cues.TERM):
        return 0.0 if is_class(key) else 2.0
    return 0.7 if role == cues.NEARBY else 0.35
