"""Tokenise a batch of texts into arrays. This is the part of learning that is shared out among workers."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ingo_lexicon.folding import Folded, fold
from ingo_lexicon.matching import Matcher
from ingo_lexicon.terms import Term
from ingo_lexicon.tokens import ADJECTIVAL_NOUN, ADJECTIVE, NOUN, SYMBOL, VERB, WORD, Token

LONGEST_TEXT = 40_000  # Slack's limit for a message; it lets a position fit in 16 bits
LINK, MENTION = "<link>", "<mention>"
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


class Chunk(NamedTuple):
    words: list[Word]
    lengths: NDArray[np.int32]  # tokens in each text
    tokens: NDArray[np.int32]  # indices into `words`
    kinds: NDArray[np.uint8]
    spans: NDArray[np.uint16]  # start and end of each token in the folded text


def tokenize_chunk(texts: Sequence[str], terms: tuple[Term, ...]) -> Chunk:
    matcher = _matcher(terms)
    numbers: dict[Word, int] = {}
    lengths, rows = [], list[int]()
    for text in texts:
        before = len(rows)
        for word, kind, start, end in _words(fold(text[:LONGEST_TEXT]), matcher):
            if end <= LONGEST_TEXT:
                rows += numbers.setdefault(word, len(numbers)), kind, start, end
        lengths.append((len(rows) - before) // 4)
    table = np.array(rows, np.int32).reshape(-1, 4)
    tokens, kinds, spans = table[:, 0].copy(), table[:, 1].astype(np.uint8), table[:, 2:].astype(np.uint16)
    return Chunk(list(numbers), np.array(lengths, np.int32), tokens, kinds, spans)


_matcher = lru_cache(maxsize=1)(Matcher)


def _words(folded: Folded, matcher: Matcher) -> list[tuple[Word, Kind, int, int]]:
    """The tokens, with each known term, link, mention and named emoji as one."""
    plain: list[tuple[Word, Kind, int, int]] = [(t.lemma, _kind(t), t.start, t.end) for t in folded.tokens]
    wholes = [*_markup(folded.text), *((hit.term, Kind.NOUN, hit.start, hit.end) for hit in matcher.find(folded))]
    if not wholes:
        return plain
    words, reached, at = [], 0, 0
    for whole in sorted(wholes, key=lambda whole: (whole[2], -whole[3])):
        if whole[2] >= reached:
            reached = whole[3]
            while at < len(plain) and plain[at][2] < reached:
                if plain[at][3] <= whole[2]:
                    words.append(plain[at])
                at += 1
            words.append(whole)
    return words + plain[at:]


def _markup(text: str) -> Iterator[tuple[Word, Kind, int, int]]:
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
