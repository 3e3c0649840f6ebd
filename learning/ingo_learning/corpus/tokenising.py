"""Tokenise a batch of texts, count its words and classify its known terms. This runs in worker processes."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ingo_filter.models.senses import SenseClassifier
from ingo_learning.corpus.arrays import Flags, Ints
from ingo_lexicon.matching import Hit, Matcher
from ingo_lexicon.senses.features import read_occurrence
from ingo_lexicon.terms import HARMLESS, Mode, Term
from ingo_lexicon.text.folding import Folded, fold
from ingo_lexicon.text.tokens import ADJECTIVAL_NOUN, ADJECTIVE, NOUN, SYMBOL, VERB, WORD, Token

MAX_TEXT = 40_000  # Slack's limit for a message; it lets a position fit in 16 bits
LINK, MENTION = "<link>", "<mention>"
_SURE_ODDS = 1.0  # log-odds from which a `context` hit is taken as coded; set by hand
_MARKUP = re.compile(
    r"(?P<link><?https?://[!-(*-~]+)|(?P<mention><[@#!][^<>\s]{1,100}>|(?<![!-~])@[a-z0-9_.-]+)"
    r"|<a?(?P<discord>:\w{2,32}:)\d+>|(?<![0-9a-z]):[a-z][a-z0-9_+-]{1,99}:"
)


class Kind(IntEnum):
    NOUN = 0  # or an emoji, or any word of a message with no Japanese: what a codeword can be
    PREDICATE = 1  # a verb or adjective
    AFFIX = 2
    FUNCTION = 3  # a particle, pronoun, number, punctuation mark, link or mention


Word = str | Term  # a lemma, or a known term however it was spelled
_Row = tuple[Word, Kind, int, int]  # with its span


class Chunk(NamedTuple):
    words: list[Word]
    counts: Ints  # of each word, as each Kind
    lengths: Ints  # tokens in each text
    tokens: Ints  # indices into `words`
    spans: NDArray[np.uint16]  # start and end of each token in the folded text
    coded: Flags  # whether a token is an `always` term, or a `context` term that the packs clearly judge coded


def read_chunk(texts: Sequence[str], terms: tuple[Term, ...]) -> Chunk:
    """Tokenise the texts, with each hit of a term as one token."""
    matcher = _matcher(terms)
    rows, ends, coded = list[_Row](), [0], list[int]()
    for text in texts:
        folded = fold(text[:MAX_TEXT])
        hits = matcher.find(folded)
        found = _rows(folded, hits)
        if len(folded.text) > MAX_TEXT:  # folding can lengthen it
            found = [row for row in found if row[3] <= MAX_TEXT]
        if hits:
            coded += (len(rows) + place for place in _coded_places(folded, found))
        rows += found
        ends.append(len(rows))
    words, kinds, *edges = (list(map(itemgetter(column), rows)) for column in range(4))
    numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
    tokens = np.fromiter(map(numbers.__getitem__, words), np.int32)
    counts = np.bincount(tokens * len(Kind) + np.fromiter(kinds, int), minlength=len(numbers) * len(Kind))
    spans, flags = np.array(edges, np.uint16).T, np.isin(np.arange(len(rows)), coded)
    return Chunk(list(numbers), counts.reshape(-1, len(Kind)), np.diff(ends), tokens, spans, flags)


_matcher = lru_cache(maxsize=1)(Matcher)


def _rows(folded: Folded, hits: list[Hit]) -> list[_Row]:
    """The tokens, with each known term, link, mention and named emoji as one."""
    plain: list[_Row] = [(t.lemma, _kind(t), t.start, t.end) for t in folded.tokens]
    wholes = [*_markup(folded.text), *((hit.term, Kind.NOUN, hit.start, hit.end) for hit in hits)]
    if not wholes:
        return plain
    rows, reached, at = [], 0, 0
    for whole in sorted(wholes, key=lambda whole: (whole[2], -whole[3])):
        if whole[2] >= reached:
            reached = whole[3]
            while at < len(plain) and plain[at][2] < reached:
                if plain[at][3] <= whole[2]:
                    rows.append(plain[at])
                at += 1
            rows.append(whole)
    return rows + plain[at:]


def _coded_places(folded: Folded, rows: list[_Row]) -> Iterator[int]:
    """Yield the indices of the rows that are surely coded. A harmless term, such as a profiled word, never is."""
    places = {Hit(word, start, end): at for at, (word, _, start, end) in enumerate(rows) if isinstance(word, Term)}
    hits, classifier = list(places), SenseClassifier()
    for hit, place in places.items():
        if hit.term.mode is not Mode.CONTEXT or (
            hit.term.category != HARMLESS
            and classifier.score(hit.term, read_occurrence(folded, hit, hits)).log_odds >= _SURE_ODDS
        ):
            yield place


def _markup(text: str) -> Iterator[_Row]:
    for match in _MARKUP.finditer(text):
        if match["link"] or match["mention"]:
            yield LINK if match["link"] else MENTION, Kind.FUNCTION, *match.span()
        else:
            yield match["discord"] or match[0], Kind.NOUN, *match.span("discord" if match["discord"] else 0)


_KINDS = {
    **dict.fromkeys((NOUN, WORD), Kind.NOUN),
    **dict.fromkeys((VERB, ADJECTIVE, ADJECTIVAL_NOUN), Kind.PREDICATE),
    **dict.fromkeys(("接頭辞", "接尾辞"), Kind.AFFIX),
}


def _kind(token: Token) -> Kind:
    if token.pos == SYMBOL:
        return Kind.NOUN if unicodedata.category(token.surface[0]) == "So" else Kind.FUNCTION
    return Kind.FUNCTION if token.subpos == "数詞" else _KINDS.get(token.pos, Kind.FUNCTION)
