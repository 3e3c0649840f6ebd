"""Join the names that the tokeniser splits: ホワイト|ウィドー, 円|光, sour|diesel."""

import re
from dataclasses import replace

import numpy as np

from ingo_learning.corpus import Corpus
from ingo_learning.corpus.arrays import Flags, Ints
from ingo_learning.corpus.tokenising import Kind

_KATAKANA = re.compile("[ァ-ー]+")
_LEVELS = 5  # to a unit of log frequency, so that any count fits in a byte
_ROUNDS = 2  # so up to four pieces
_MIN_USES = 3  # of a pair; this and the next were set by hand
_COHESION = 0.2  # the product of the shares of each piece's uses that are in the pair


def join_compounds(corpus: Corpus) -> Corpus:
    """Return the corpus with each compound as one token."""
    for _ in range(_ROUNDS):
        corpus = _join_pairs(corpus)
    return corpus


def _join_pairs(corpus: Corpus) -> Corpus:
    """Join neighbours that are one run of katakana, or that are seldom seen apart."""
    tokens, size = corpus.tokens, len(corpus.words)
    katakana = np.array([_KATAKANA.fullmatch(word) is not None for word in corpus.words], bool)
    firsts = _candidates(corpus, katakana)
    spaced = corpus.spans[firsts, 1] != corpus.spans[firsts + 1, 0]
    codes = (tokens[firsts].astype(np.int64) * size + tokens[firsts + 1]) * 2 + spaced
    pairs, together = np.unique(codes, return_counts=True)
    (left, right), apart = np.divmod(pairs // 2, size), pairs % 2

    cohesion = together / corpus.counts[left] * together / corpus.counts[right]
    one_run = katakana[left] & katakana[right] & (apart == 0) & (together > 1)
    # Between Japanese words a space is meant to separate.
    latin = np.array([word.isascii() for word in corpus.words], bool)
    may_join = (left != right) & ((apart == 0) | (latin[left] & latin[right]))
    chosen = np.flatnonzero(may_join & (one_run | ((together >= _MIN_USES) & (cohesion >= _COHESION))))

    joined = np.isin(codes, pairs[chosen])
    firsts, codes = firsts[joined], codes[joined]
    free = np.diff(firsts, prepend=-2) > 1  # of pairs that overlap, the first is joined in this round
    firsts, codes = firsts[free], codes[free]

    words = list(corpus.words)
    numbers = {word: number for number, word in enumerate(words) if number not in corpus.known}
    names = [words[left[pair]] + " " * apart[pair] + words[right[pair]] for pair in chosen]
    for name in names:
        if numbers.setdefault(name, len(words)) == len(words):
            words.append(name)
    kept = np.ones(len(tokens), bool)
    kept[firsts + 1] = False
    tokens, spans = tokens[kept], corpus.spans[np.column_stack([kept, kept])].reshape(-1, 2)
    places = firsts - np.arange(len(firsts))
    tokens[places] = np.array([numbers[name] for name in names], int)[np.searchsorted(pairs[chosen], codes)]
    spans[places, 1] = corpus.spans[firsts + 1, 1]
    return replace(
        corpus,
        words=words,
        kinds=np.pad(corpus.kinds, (0, len(words) - size), constant_values=Kind.NOUN),
        tokens=tokens,
        spans=spans,
        coded=corpus.coded[kept],
        starts=corpus.starts - np.searchsorted(firsts + 1, corpus.starts).astype(np.int32),
    )


def _candidates(corpus: Corpus, katakana: Flags) -> Ints:
    """The uses that may join the next. Words far apart in frequency cannot cohere, which rules most pairs out."""

    def both(words: Flags) -> Flags:
        uses = words[corpus.tokens]
        return uses[:-1] & uses[1:]

    joinable = np.isin(corpus.kinds, (Kind.NOUN, Kind.AFFIX))
    joinable[list(corpus.known)] = False
    levels = (_LEVELS * np.log(np.maximum(corpus.counts, 1))).astype(np.int8)[corpus.tokens]
    close = np.abs(np.diff(levels)) <= np.ceil(-_LEVELS * np.log(_COHESION)).astype(np.int8)
    firsts = np.flatnonzero(both(joinable) & (close | both(katakana)))
    return np.asarray(firsts[corpus.message_of(firsts) == corpus.message_of(firsts + 1)])
