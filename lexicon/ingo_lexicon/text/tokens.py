"""Words of folded text: Sudachi's for Japanese, a regular expression's for the rest."""

import re
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import cache, lru_cache, partial
from operator import attrgetter
from typing import NamedTuple

from sudachipy import Dictionary, Morpheme, Tokenizer

# Sudachi raises above 49,149 bytes. Folding has already done its normalising, so a piece cannot grow.
_PIECE = re.compile(r".{1,4000}(?:[\s。、!?]|\Z)|.{1,4000}", re.DOTALL)
_BLOCK, _MARGIN = 300, 16  # characters
_START, _END = attrgetter("start"), attrgetter("end")
_JAPANESE = re.compile("[ぁ-ヿ㐀-鿿]")
_WORD = re.compile(r"([^\W_]+(?:['-][^\W_]+)*)|\S")

NOUN, VERB, ADJECTIVE, ADJECTIVAL_NOUN = "名詞", "動詞", "形容詞", "形状詞"
PARTICLE, AUXILIARY, SUFFIX, SYMBOL = "助詞", "助動詞", "接尾辞", "補助記号"
WORD = "word"  # the part of speech of any word in a message with no Japanese


class Token(NamedTuple):
    surface: str
    lemma: str  # Sudachi's normalised form, which merges inflections and spellings
    pos: str
    start: int
    end: int
    base: str = ""  # the dictionary form, spelled as it was typed; empty unless Sudachi's dictionary has the word
    groups: tuple[int, ...] = ()  # Sudachi's synonym groups
    subpos: str = ""  # the second level of the part of speech, such as 固有名詞


def is_japanese(text: str) -> bool:
    """Whether the text has any kana or kanji."""
    return not text.isascii() and _JAPANESE.search(text) is not None


def tokenize(folded: str) -> list[Token]:
    """Split folded text, leaving out white space. Each emoji or punctuation mark is a token of its own."""
    if not is_japanese(folded):
        return _spaced_tokens(folded, 0, len(folded))
    return [token for piece in _PIECE.finditer(folded) for token in _japanese_tokens(piece[0], piece.start())]


class LazyTokens:
    """The tokens of a text, found only where they are asked for. Sudachi takes longer than all the rest of a check."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._blocks: dict[int, tuple[list[Token], list[int]]] = {}

    def at(self, index: int) -> Token:
        """Sudachi's token that holds this character or, in a space, the one before."""
        number = (index if index < len(self._text) else index - 1) // _BLOCK
        tokens, starts = self._blocks.get(number) or self._read(number)
        return tokens[bisect_right(starts, index) - 1]

    def between(self, start: int, end: int, japanese: bool) -> list[Token]:
        """The tokens that overlap a span: Sudachi's if `japanese`, or else space-separated words."""
        if not japanese:
            return _spaced_tokens(self._text, start, end)
        found: list[Token] = []
        for number in range(start // _BLOCK, (min(end, len(self._text)) - 1) // _BLOCK + 1) if start < end else ():
            tokens, starts = self._blocks.get(number) or self._read(number)
            first = bisect_right(tokens, found[-1].end if found else start, key=_END)
            found += tokens[first : bisect_left(starts, min(end, (number + 1) * _BLOCK))]
        return found

    def _read(self, number: int) -> tuple[list[Token], list[int]]:
        """Tokenise one block, with a margin so that its edge words are whole; return the tokens and their starts."""
        start = max(number * _BLOCK - _MARGIN, 0)
        tokens = _japanese_tokens(self._text[start : (number + 1) * _BLOCK + _MARGIN], start)
        block = self._blocks[number] = tokens, list(map(_START, tokens))
        return block


@lru_cache(maxsize=20_000)
def inner_boundaries(word: str) -> frozenset[int]:
    """Where a compound divides into its shortest units: 覚醒剤中毒 at 2 and 3."""
    return frozenset(morpheme.end() for morpheme in _tokenizer().tokenize(word, "A"))


@lru_cache(maxsize=20_000)
def lemmas(word: str) -> frozenset[str]:
    """The words that Sudachi's dictionary has under this spelling."""
    return frozenset(morpheme.normalized_form() for morpheme in _dictionary().lookup(word))


def is_adverbial(word: str) -> bool:
    """Whether it is a noun that also serves as an adverb, such as 毎日."""
    return all("副詞可能" in morpheme.part_of_speech() for morpheme in _tokenizer().tokenize(word))


def _spaced_tokens(text: str, start: int, end: int) -> list[Token]:
    matches = _WORD.finditer(text, start, end)
    return [_new_token((word := m[0], word, WORD if m[1] else SYMBOL, m.start(), m.end(), "", (), "")) for m in matches]


def _japanese_tokens(text: str, offset: int) -> list[Token]:
    tokens, end = [], offset
    for morpheme in _tokenizer().tokenize(text):
        surface = morpheme.surface()
        start, end = end, end + len(surface)
        if surface.isalnum() or (len(surface) > 1 and any(map(str.isalnum, surface))):
            lemma, pos, base, groups, subpos = _entries.get((surface, morpheme.word_id())) or _entry(morpheme)
            tokens.append(_new_token((surface, lemma, pos, start, end, base, groups, subpos)))
        elif surface != " ":
            for at, mark in enumerate(surface, start):
                if not mark.isspace():
                    tokens.append(_new_token((mark, mark, SYMBOL, at, at + 1, "", (), "")))
    return tokens


# Each question to a morpheme costs as much as finding it, so the answers are kept.
_Entry = tuple[str, str, str, tuple[int, ...], str]
_entries: dict[tuple[str, int], _Entry] = {}
_new_token: Callable[[tuple[object, ...]], Token] = partial(tuple.__new__, Token)


def _entry(morpheme: Morpheme) -> _Entry:
    surface, (pos, subpos, *_) = morpheme.surface(), morpheme.part_of_speech()
    # Sudachi spells English words in katakana, which would part them from those of English messages.
    lemma = surface if surface.isascii() else morpheme.normalized_form()
    base = "" if morpheme.is_oov() else morpheme.dictionary_form()
    if len(_entries) > 50_000:
        _entries.clear()
    entry = _entries[surface, morpheme.word_id()] = lemma, pos, base, tuple(morpheme.synonym_group_ids()), subpos
    return entry


@cache
def _dictionary() -> Dictionary:
    return Dictionary()


_thread = threading.local()


def _tokenizer() -> Tokenizer:
    """A tokenizer cannot be shared between threads."""
    if not hasattr(_thread, "tokenizer"):
        _thread.tokenizer = _dictionary().tokenizer()
    tokenizer: Tokenizer = _thread.tokenizer
    return tokenizer
