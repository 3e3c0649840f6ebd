"""The default method: find the words that are used where known codewords are."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ingo_lexicon.learn.chunks import Kind
from ingo_lexicon.learn.corpus import Corpus, Flags, Floats, Ints
from ingo_lexicon.learn.surroundings import Surroundings


class Finding(NamedTuple):
    word: int
    category: str
    score: float
    uses: Ints  # those that look coded, the clearest first
    share: float = 0.0  # of the word's uses that are coded
    stands_for: int | None = None
    convincing: bool = False


def discover(corpus: Corpus, vectors: Floats, coded: Flags, seed: int) -> list[Finding]:
    rng = np.random.default_rng(seed)
    nouns = (corpus.kinds == Kind.NOUN) & (corpus.counts > 1)
    uses = np.flatnonzero(
        coded | (nouns[corpus.tokens] & (rng.random(len(corpus.tokens)) < 600 / corpus.counts[corpus.tokens]))
    )
    around = Surroundings(corpus, uses, vectors)
    found: list[Finding] = []
    for category in sorted({term.category for term in corpus.known.values()}):
        terms = [word for word, term in corpus.known.items() if term.category == category]
        seeds = coded[uses] & np.isin(around.words, terms)
        if seeds.sum() >= 5 and not seeds.all():
            found += _rank(corpus, around, seeds, category, rng)
    return sorted(found, key=lambda finding: -finding.score)


def _rank(
    corpus: Corpus, around: Surroundings, seeds: Flags, category: str, rng: np.random.Generator
) -> Iterator[Finding]:
    odds = around.fit(np.flatnonzero(seeds), rng.permutation(np.flatnonzero(~seeds))[:15_000]).sum(axis=0)
    ratios, words, size = np.exp(np.clip(odds, -8, 8)), around.words, len(corpus.words)
    counts, shares = np.bincount(words, minlength=size), np.full(size, 0.2)
    for _ in range(12):
        mixed = shares[words] * (ratios - 1) + 1
        chances = shares[words] * ratios / mixed
        shares = np.bincount(words, chances, size) / (counts + 1)
    scores = np.bincount(words, np.log(mixed), size)
    known = np.unique(words[seeds])
    for word in np.argsort(-scores)[:500].tolist():
        if word not in corpus.known and scores[word] > 0:
            rows = np.flatnonzero((words == word) & (chances > 0.5))
            nearest = int(known[np.argmax(around.vectors[known] @ around.vectors[word])])
            clearest = around.uses[rows[np.argsort(-odds[rows])]]
            yield Finding(word, category, float(scores[word]), clearest, shares[word], nearest, bool(scores[word] > 10))
