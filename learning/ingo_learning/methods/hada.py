"""The method of Hada, Sei, Tahara and Ohsuga, and their baseline.

Messages with a known codeword are the Bad corpus and the rest the Good. A word is a codeword when known ones are
among its nearest words in Bad, and not in Good.
"""

from collections.abc import Callable, Container, Iterator, Sequence
from functools import cache

import numpy as np

from ingo_learning.corpus import Corpus
from ingo_learning.corpus.arrays import MISSING, Flags
from ingo_learning.corpus.tokenising import LINK, MENTION, Kind
from ingo_learning.methods.candidates import Candidate
from ingo_learning.results import TooLittleData, say

# As in the paper.
NEIGHBOURS = 20  # nearest words examined
_MIN_COUNT = 20  # uses that a word needs for a vector
_BOILERPLATE = {LINK, MENTION, "rt", "纏め", "お気に入り"}

Nearest = Callable[[int], Sequence[int]]


def matches(word: int, count: int, neighbours: Nearest, codewords: Container[int], loop: int = 1) -> int:
    """Algorithm 2: how many of a word's neighbours are codewords, or have enough of them among their own."""
    return sum(
        other in codewords or (loop <= 2 and matches(other, count // 2, neighbours, codewords, loop + 1) / count >= 0.2)
        for other in neighbours(word)[:count]
    )


def is_codeword(in_bad: int, in_good: int, count: int = NEIGHBOURS) -> bool:
    """Algorithm 1's thresholds."""
    return in_bad / count >= 0.2 or (abs(in_bad - in_good) / count >= 0.15 and in_bad / count >= 0.1)


def hada(corpus: Corpus, coded: Flags, seed: int) -> list[Candidate]:
    """The nouns that pass Algorithm 1, those with most matches first."""
    codewords, bad = set(corpus.tokens[coded].tolist()), corpus.holding(coded)
    in_bad = _neighbours(corpus, bad, seed)
    if not any(map(in_bad, codewords)):
        raise TooLittleData(say("too_little.hada", needed=_MIN_COUNT))
    in_good, candidates = _neighbours(corpus, ~bad, seed), []
    for candidate in nouns(corpus, coded):
        counts = [matches(candidate.word, NEIGHBOURS, neighbours, codewords) for neighbours in (in_bad, in_good)]
        if is_codeword(*counts):
            if like := next((corpus.known[word] for word in in_bad(candidate.word) if word in codewords), None):
                candidate = candidate._replace(stands_for=like.text, category=like.category)
            candidates.append(candidate._replace(score=counts[0] / NEIGHBOURS, convincing=True))
    return sorted(candidates, key=lambda candidate: -candidate.score)


def nouns(corpus: Corpus, coded: Flags) -> Iterator[Candidate]:
    """The baseline: every noun of the Bad corpus, the commonest first."""
    seeds = np.flatnonzero(coded)
    companion = np.full(len(corpus), MISSING)
    companion[corpus.message_of(seeds)] = corpus.tokens[seeds]
    uses = np.flatnonzero((companion != MISSING).repeat(corpus.lengths) & (corpus.kinds == Kind.NOUN)[corpus.tokens])
    words = corpus.tokens[uses]
    counts = np.bincount(words)
    by_word = np.split(uses[np.argsort(words, kind="stable")], counts.cumsum())
    for word in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
        if word not in corpus.known:
            term = corpus.known[int(np.bincount(companion[corpus.message_of(by_word[word])]).argmax())]
            yield Candidate(word, term.category, float(counts[word]), by_word[word], stands_for=term.text)


def _neighbours(corpus: Corpus, messages: Flags, seed: int) -> Nearest:
    """Train the paper's skip-gram on the messages, and return a look-up of nearest words. Latin letters are kept."""
    from ingo_learning.methods.embedding import word2vec  # `nouns` serves frozen runs, which load nothing that fits

    kept = np.array([word not in _BOILERPLATE and any(map(str.isalpha, word)) for word in corpus.words], bool)
    kept[list(corpus.known)] = True
    vectors = word2vec(corpus, messages, seed, kept, min_count=_MIN_COUNT, vector_size=200, window=5, sg=1)
    words = np.flatnonzero(vectors.any(axis=1))
    rows, vectors = {word: row for row, word in enumerate(words.tolist())}, vectors[words]

    @cache
    def nearest(word: int) -> list[int]:
        order = words[np.argsort(-(vectors @ vectors[rows[word]]), kind="stable")] if word in rows else words[:0]
        return list(order[order != word][:NEIGHBOURS].tolist())

    return nearest
