"""Undo the ways in which the same text can be typed, and remember where each character came from.

These steps cannot invent a word. Those that can, such as reading 1 as i, are left to the matcher (`matching/`),
which takes them only when they lead to a listed term.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cached_property
from operator import itemgetter
from string import ascii_letters
from urllib.parse import unquote

from ingo_lexicon.memo import Memo
from ingo_lexicon.text.characters import FLAGS, FOREIGN_LOOKALIKES, PLAIN, TURNED, TURNED_ALPHABET, VOICING
from ingo_lexicon.text.prose import blank_non_prose
from ingo_lexicon.text.rewriting import History, Replace, Reverse, Span, Step, Translate, rewrite, span_mapper
from ingo_lexicon.text.tokens import LazyTokens, Token, tokenize


class Folded:
    """Normalised text, with its tokens and a map back to the text as typed."""

    def __init__(self, text: str, history: History = ()) -> None:
        self.text = text
        self._history = history

    def span(self, start: int, end: int) -> Span:
        """Where the non-empty `text[start:end]` was before the rewriting."""
        return self._original_span(start, end) if self._history else (start, end)

    @cached_property
    def prose(self) -> "Folded":
        """The same text with its links, mentions and faces blanked."""
        text = blank_non_prose(self.text)
        return self if text == self.text else Folded(text, self._history)

    @cached_property
    def tokens(self) -> list[Token]:
        return tokenize(self.text)

    @cached_property
    def lazy_tokens(self) -> LazyTokens:
        return LazyTokens(self.text)

    @cached_property
    def _original_span(self) -> Callable[[int, int], Span]:
        return span_mapper(self._history)


def fold(text: str) -> Folded:
    """Lower-case the text and undo width, styled letters, reversal, hidden marks, emphasis and percent-encoding."""
    if text.isascii() and not text.encode().translate(None, _NEVER_ENCODED_OR_HIDDEN):
        if not ("*" in text or "_" in text or "~" in text or "  " in text):
            return Folded(text.lower())
        text, history = rewrite(text, _MARKUP)
    else:
        text, history = rewrite(text, _RARE_STEPS + _STEPS if _RARE.search(text) else _STEPS)
    return Folded(text.lower(), history)


def _as_latin(match: re.Match[str]) -> str:
    """соcаine is cocaine, but Russian stays Russian."""
    word, text, (start, end) = match[0], match.string, match.span()
    if (latin := word.translate(FOREIGN_LOOKALIKES)) == word:
        return word
    before, after = text[start - 1 : start] in _LETTERS, text[end : end + 1] in _LETTERS
    if not word[0].isalpha():
        return latin if before and after else word
    if before or after or (len(word) > 2 and latin.isascii()):
        return latin
    sides = text[max(start - 9, 0) : start][::-1], text[end : end + 9]
    return latin if len(word) == 1 and any(map(_LONE_LETTER.match, sides)) else word


def _spelled_unless_flags(match: re.Match[str]) -> str:
    """Regional indicators spell a word (🇫🇺🇳), unless every pair of them is a country's flag."""
    letters = "".join(chr(ord(indicator) - ord("🇦") + ord("a")) for indicator in match[0])
    return match[0] if all(letters[at : at + 2] in FLAGS for at in range(0, len(letters), 2)) else letters


_LETTERS = frozenset(ascii_letters)
_LONE_LETTER = re.compile(r"(?:[ .][α-ԯ])*[ .][a-zA-Z]\b")  # the next of a word that is spaced out
_ONE_ENCODED = (
    "%(?:[0-7][0-9a-f]|[cd][0-9a-f]%[89ab][0-9a-f]|e[0-9a-f](?:%[89ab][0-9a-f]){2}|f[0-4](?:%[89ab][0-9a-f]){3})"
)
_DECODED = Memo[str, str](unquote)
# ｶﾞ and カ゛ are ガ, never カ; a mark that voices nothing is dropped.
_VOICED = Memo[str, str](lambda pair: unicodedata.normalize("NFC", pair).rstrip(VOICING))
_UNUSUAL = "[^ -~\nぁ-ゖァ-ー一-鿿、。]"
_NEVER_ENCODED_OR_HIDDEN = bytes(c for c in range(128) if not re.match(f"%|{_UNUSUAL}", chr(c)))
_FIRST, _SECOND = itemgetter(1), itemgetter(2)

_MARKUP = (
    *(Replace(re.compile(rf"([{mark}])\1([^\s*_~]{{1,40}})\1\1"), _SECOND, mark * 2) for mark in "*_~"),
    # Left in, the end of a bold phrase would read as a mask.
    Replace(re.compile(r"\*\*(?<![\w*]..)(\w[^*]{1,400})\*\*(?![\w*])"), _FIRST, "**"),
    Replace(re.compile("( ) +"), _FIRST, "  "),
)
_RARE = re.compile(f"[\u202e🇦-🇿{TURNED}]")
_TURNABLE = f"[{''.join(TURNED_ALPHABET)}]"
_TURNED_WORD = rf"(?<!\w)(?={_TURNABLE}{{0,30}}[{TURNED}]){_TURNABLE}{{1,40}}+(?!\w)"
_RARE_STEPS: tuple[Step, ...] = (
    # Some clients obey a right-to-left override and some ignore it, so the text is read both ways.
    Reverse(re.compile("(?<=\u202e)[^\u202c\u202d\n]+"), {}, "\u202e", keep=True),
    # Words such as "so" read the same either way up, so they are turned only between words that cannot.
    Reverse(
        re.compile(rf"{_TURNED_WORD}(?:(?: {_TURNABLE}{{1,40}}+){{0,3}}? {_TURNED_WORD})*"),
        str.maketrans(TURNED_ALPHABET),
    ),
    Replace(re.compile("[🇦-🇿]+"), _spelled_unless_flags),
)
_STEPS: tuple[Step, ...] = (
    Replace(re.compile(_ONE_ENCODED, re.IGNORECASE | re.ASCII), lambda match: _DECODED[match[0]], "%"),
    Translate(re.compile(f"{_UNUSUAL}{_UNUSUAL}*"), PLAIN),  # a + would make the search far slower
    *(Replace(re.compile(f"(?s).?{mark}[{VOICING}]*"), lambda match: _VOICED[match[0][:2]], mark) for mark in VOICING),
    Replace(re.compile("[α-ԯ€¡][α-ԯ]*"), _as_latin),
    *_MARKUP,
    Replace(re.compile(r"([ぁ-ゖァ-ー])\1\1+"), _FIRST),
)
