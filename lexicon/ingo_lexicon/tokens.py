"""Words of folded text: Sudachi's for Japanese, a regular expression's for the rest."""

import re
import threading
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import NamedTuple

from sudachipy import Dictionary, Morpheme, Tokenizer

# Sudachi raises above 49,149 bytes. Folding has already done its normalising, so a piece cannot grow.
_PIECE = re.compile(r".{1,4000}(?:[\s。、!?]|\Z)|.{1,4000}", re.DOTALL)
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
    return not text.isascii() and _JAPANESE.search(text) is not None


def tokenize(folded: str) -> list[Token]:
    """Split folded text, leaving out white space. Each emoji or punctuation mark is a token of its own."""
    if not is_japanese(folded):
        return [Token(m[0], m[0], WORD if m[1] else SYMBOL, *m.span()) for m in _WORD.finditer(folded)]
    return [token for piece in _PIECE.finditer(folded) for token in _japanese_tokens(piece[0], piece.start())]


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


def _japanese_tokens(text: str, offset: int) -> list[Token]:
    tokens = []
    for morpheme in _tokenizer().tokenize(text):
        surface, start = morpheme.surface(), offset + morpheme.begin()
        if surface.isalnum() or any(map(str.isalnum, surface)):
            lemma, pos, base, groups, subpos = _entries.get((surface, morpheme.word_id())) or _entry(morpheme)
            tokens.append(_new_token((surface, lemma, pos, start, start + len(surface), base, groups, subpos)))
        else:
            tokens += [Token(c, c, SYMBOL, at, at + 1) for at, c in enumerate(surface, start) if not c.isspace()]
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
