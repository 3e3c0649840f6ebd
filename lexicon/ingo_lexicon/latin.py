"""Find terms that are written in ASCII: whole words and wildcards, however they are disguised."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from operator import indexOf, itemgetter

from daachorse import DoubleArrayAhoCorasick

from ingo_lexicon.disguises import CHUNK, GUESSES, MASK, SPACED, spellings
from ingo_lexicon.entries import Entry, Hit
from ingo_lexicon.folding import Step, rewrite
from ingo_lexicon.terms import Mode

_SPACE_FOR_THE_REST = bytes(c if c < 128 and chr(c).isalnum() else 32 for c in range(256))
_SPACE_BETWEEN_CHUNKS = bytes(c if CHUNK.match(chr(c)) else 32 for c in range(256))
_SINGLE_LETTERS = re.compile(rb" [^ ] {1,3}[^ ] {1,3}[^ ] ")
_PLURAL_ENDS = re.compile("[a-z]{3}$")
_WORD_GAPS = " \n-_+"
_INSIDE_CONTRACTION = re.compile(r"(?<=[a-z]')[a-z]{1,2}\b|'t\b")


class LatinMatcher:
    def __init__(self, entries: Iterable[Entry]) -> None:
        by_pattern: dict[bytes, list[tuple[Entry, str]]] = defaultdict(list)
        for entry in entries:
            for form in _forms(entry):
                skeleton = _skeleton(form)[entry.open_start : -1 if entry.open_end else None]
                by_pattern[skeleton].append((entry, form))
        self._forms = list(by_pattern.values())
        self._automaton = DoubleArrayAhoCorasick(list(by_pattern))
        self._words = frozenset(b" ".join(by_pattern).decode().split())
        self._has_wildcards = any(entry.open_start or entry.open_end for forms in self._forms for entry, _ in forms)

    def find(self, text: str) -> list[Hit]:
        skeleton = _skeleton(text)
        if skeleton.isspace():
            return []
        hits = self._find_plain(text, skeleton)
        steps: tuple[Step, ...] = (Step(SPACED, self._unmask),) if _SINGLE_LETTERS.search(skeleton) else ()
        chunks = text.encode("ascii", "replace").translate(_SPACE_BETWEEN_CHUNKS).split()
        guessed = "".join(map(GUESSES.__getitem__, chunks))
        if guessed and self._may_know(guessed):
            steps += (Step(CHUNK, self._unmask),)
        if steps and (unmasked := rewrite(text, steps)).text != text:
            for hit in self._find_plain(unmasked.text, _skeleton(unmasked.text)):
                hits.append(Hit(hit.term, *unmasked.span(hit.start, hit.end)))
        return hits

    def _may_know(self, words: str) -> bool:
        return MASK in words or not self._words.isdisjoint(words.split()) or bool(self._automaton.find(words.encode()))

    def _find_plain(self, text: str, skeleton: bytes) -> list[Hit]:
        hits = []
        for left, _, index in self._automaton.find_overlapping(skeleton):
            for entry, form in self._forms[index]:
                start = left - entry.open_start
                end = start + len(form)
                typed = text[max(start, 0) : end]
                if (typed == form or _same_gaps(typed, form)) and not _in_contraction(text, start, end):
                    hits.append(Hit(entry.term, *_whole_words(text, start, end, entry)))
        return hits

    def _unmask(self, match: re.Match[str]) -> str:
        return (GUESSES[match[0].encode()] and self._first_known(spellings(match[0]))) or match[0]

    def _first_known(self, candidates: tuple[tuple[str, str, str], ...]) -> str | None:
        for before, word, after in candidates:
            if word in self._words:
                return before + word + after
            if MASK in word:
                shown = itemgetter(*(at for at, letter in enumerate(word) if letter != MASK))
                alike = self._by_outline.get((word[0], len(word)), [])
                with suppress(ValueError):
                    return before + alike[indexOf(map(shown, alike), shown(word))] + after
            elif self._has_wildcards and self._automaton.find(f" {word} ".encode()):
                return before + word + after
        return None

    @cached_property
    def _by_outline(self) -> dict[tuple[str, int], list[str]]:
        """What f**k can stand for. People mask swearing most of all, and a guess should not be the worst one."""
        terms = {form: entry.term for forms in self._forms for entry, form in forms if form.isalpha()}
        outlines = defaultdict(list)
        for word in sorted(terms, key=lambda word: (terms[word].category != "obscenity", terms[word].severity)):
            outlines[word[0], len(word)].append(word)
        return outlines


def _skeleton(text: str) -> bytes:
    """One byte a character, with a space for all but letters and digits and one more at each end."""
    return b" %b " % text.encode("ascii", "replace").translate(_SPACE_FOR_THE_REST)


def _forms(entry: Entry) -> list[str]:
    word = entry.text
    if entry.term.mode is Mode.CONTEXT or entry.open_start or entry.open_end or not _PLURAL_ENDS.search(word):
        return [word]
    return [word, word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")]


def _same_gaps(typed: str, form: str) -> bool:
    """kill-you is the phrase "kill you", and "kill. You" is not."""
    return len(typed) == len(form) and all(
        a == b or (a in _WORD_GAPS and b in _WORD_GAPS) for a, b in zip(typed, form, strict=True)
    )


def _in_contraction(text: str, start: int, end: int) -> bool:
    return bool(_INSIDE_CONTRACTION.match(text, start) or _INSIDE_CONTRACTION.match(text, end))


def _whole_words(text: str, start: int, end: int, entry: Entry) -> tuple[int, int]:
    """A wildcard marks the rest of its word, up to a length that no word has."""
    first, last = max(start - 30, 0), min(end + 30, len(text))
    while entry.open_start and start > first and "a" <= text[start - 1] <= "z":
        start -= 1
    while entry.open_end and end < last and "a" <= text[end] <= "z":
        end += 1
    return start, end
