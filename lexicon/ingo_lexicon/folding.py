"""Undo the ways in which the same text can be typed, and remember where each character came from.

These steps cannot invent a word. Those that can, such as reading 1 as i, are left to the matcher (`latin.py`,
`japanese.py`), which takes them only when they lead to a listed term.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple
from urllib.parse import unquote

from ingo_lexicon.characters import FOREIGN_LOOKALIKES, PLAIN, VOICING
from ingo_lexicon.tokens import Token, tokenize


class Step(NamedTuple):
    pattern: re.Pattern[str]
    replace: Callable[[re.Match[str]], str]
    needs: str = ""  # in every match, and far quicker to look for


class Folded:
    """Text after some rewriting."""

    def __init__(self, text: str, history: tuple[tuple[Step, str], ...] = ()) -> None:
        self.text = text
        self._history = history  # each step that changed something, with the text before it

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where the non-empty `text[start:end]` was before the rewriting."""
        for trail in self._trails:
            start, end = trail.source(start)[0], trail.source(end - 1)[1]
        return start, end

    @cached_property
    def tokens(self) -> list[Token]:
        return tokenize(self.text)

    def token_at(self, index: int) -> Token:
        """The token that holds this character or, in a space, the one before."""
        return self.tokens[bisect_right(self._token_starts, index) - 1]

    @cached_property
    def _token_starts(self) -> list[int]:
        return [token.start for token in self.tokens]

    @cached_property
    def _trails(self) -> list["_Trail"]:
        return [_Trail(step, before) for step, before in reversed(self._history)]


def fold(text: str) -> Folded:
    """Lower-case the text and undo width, styled letters, hidden marks, emphasis and percent-encoding."""
    simple = text.isascii() and "%" not in text
    if simple and text.isprintable() and not ("  " in text or "*" in text or "__" in text or "~" in text):
        return Folded(text.lower())
    folded = rewrite(text, _ASCII_STEPS if simple else _STEPS)
    folded.text = folded.text.lower()
    return folded


def rewrite(text: str, steps: tuple[Step, ...]) -> Folded:
    history: tuple[tuple[Step, str], ...] = ()
    for step in steps:
        if step.needs in text:
            before, text = text, step.pattern.sub(step.replace, text)
            if text != before:
                history += ((step, before),)
    return Folded(text, history)


class _Trail:
    """The way back through one step. Most messages need no span, so it is found by doing the step again."""

    def __init__(self, step: Step, before: str) -> None:
        # Pieces of the new text: where each starts, its source, and whether they correspond one to one.
        self._starts, self._sources, shift = [0], [(0, 0, True)], 0
        for match in step.pattern.finditer(before):
            old, new, (start, end) = match[0], step.replace(match), match.span()
            if len(new) != len(old):
                self._sources.extend(_sources(old, new, start) if new else ())
                self._starts.extend(range(start + shift, start + shift + len(new) + 1))
                self._sources.append((end, end, True))
                shift += len(new) - len(old)

    def source(self, index: int) -> tuple[int, int]:
        piece = bisect_right(self._starts, index) - 1
        start, end, one_to_one = self._sources[piece]
        offset = index - self._starts[piece]
        return (start + offset, start + offset + 1) if one_to_one else (start, end)


def _sources(old: str, new: str, start: int) -> Iterator[tuple[int, int, bool]]:
    """A step that only deletes keeps each character's place; otherwise each stands for the whole match."""
    places = [-1]
    for character in new:
        places.append(old.find(character, places[-1] + 1))
    if len(new) < 2 or -1 in places[1:]:
        return ((start, start + len(old), False) for _ in new)
    # A letter stands for the copies of it that were dropped after it.
    ends = [after - len(old[place:after].lstrip(old[place])) for place, after in pairwise([*places[1:], len(old)])]
    return ((start + place, start + end, False) for place, end in zip(places[1:], ends, strict=True))


def _as_latin(match: re.Match[str]) -> str:
    """соcаine is cocaine, but Russian stays Russian."""
    word, text = match[0], match.string
    before, after = text[max(match.start() - 9, 0) : match.start()], text[match.end() : match.end() + 9]
    beside = [c.isascii() and c.isalpha() for c in (before[-1:], after[:1])]
    if word[0].isalpha():
        mixed = any(beside) or (len(word) == 1 and any(map(_LONE_LETTER.match, (before[::-1], after))))
    else:
        mixed = all(beside)
    if mixed or (len(word) > 2 and all(c in FOREIGN_LOOKALIKES for c in word)):
        return "".join(FOREIGN_LOOKALIKES.get(c, c) for c in word)
    return word


def _voiced(match: re.Match[str]) -> str:
    """ｶﾞ and カ゛ are ガ, never カ; a mark that voices nothing is dropped."""
    return unicodedata.normalize("NFC", match[0][:2]).rstrip(VOICING)


_ONE_ENCODED = (
    "%[0-7][0-9a-f]|%[cd][0-9a-f]%[89ab][0-9a-f]|%e[0-9a-f](?:%[89ab][0-9a-f]){2}|%f[0-4](?:%[89ab][0-9a-f]){3}"
)
_LONE_LETTER = re.compile(r"(?:[ .][α-ԯ])*[ .][a-zA-Z]\b")  # the next of a word that is spaced out
_FIRST, _SECOND = itemgetter(1), itemgetter(2)

_CHARACTERS = Step(re.compile("[^ -~\nぁ-ゖァ-ー一-鿿、。]"), lambda match: PLAIN[ord(match[0])])
_MARKUP = (
    *(Step(re.compile(rf"([{mark}])\1([^\s*_~]{{1,40}})\1\1"), _SECOND, mark * 2) for mark in "*_~"),
    # Left in, the end of a bold phrase would read as a mask.
    Step(re.compile(r"(?<![\w*])\*\*(\w[^*]{1,400})\*\*(?![\w*])"), _FIRST, "**"),
    Step(re.compile("  +"), lambda _: " ", "  "),
)
_STEPS = (
    Step(re.compile(_ONE_ENCODED, re.IGNORECASE | re.ASCII), lambda match: unquote(match[0]), "%"),
    _CHARACTERS,
    *(Step(re.compile(f"(?s).?{mark}[{VOICING}]*"), _voiced, mark) for mark in VOICING),
    Step(re.compile("[α-ԯ€¡][α-ԯ]*"), _as_latin),
    *_MARKUP,
    Step(re.compile(r"([ぁ-ゖァ-ー])\1\1+"), _FIRST),
)
_ASCII_STEPS = (_CHARACTERS, *_MARKUP)
