"""Find terms that are written in ASCII: whole words and wildcards, however they are disguised."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from operator import indexOf, itemgetter

from daachorse import DoubleArrayAhoCorasick

from ingo_lexicon.matching.disguises import CHUNK, GUESSES, MASK, SPACED, all_chunks, loosened, odd_chunks, spellings
from ingo_lexicon.matching.entries import Entry, Hit
from ingo_lexicon.matching.joined import JoinedMatcher
from ingo_lexicon.memo import Memo
from ingo_lexicon.terms import Mode
from ingo_lexicon.text.rewriting import Replace, rewrite, span_mapper

_SPACE_FOR_THE_REST = bytes(c if c < 128 and chr(c).isalnum() else 32 for c in range(256))
_SINGLE_LETTERS = re.compile(rb" [^ ] {1,3}[^ ] {1,3}[^ ] ")
_PLURAL_ENDS = re.compile("[a-z]{3}$")
_WORD_GAPS = " \n-_+"
_INSIDE_CONTRACTION = re.compile(r"(?<=[a-z]')[a-z]{1,2}\b|'t\b")
_LETTER_IN_CODE = re.compile(r"(?<=[\\%&])|(?<=[a-z][(.-]|[0-9]'|//)|.=")  # \s, %s, file(s), u.s, 90's, s=1
_GUESS = GUESSES.__getitem__


class LatinMatcher:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._joined = JoinedMatcher(entries)
        by_pattern: dict[bytes, list[tuple[Entry, str]]] = defaultdict(list)
        for entry in entries:
            for form in _forms(entry):
                skeleton = _skeleton(_ascii(form))[entry.open_start : -1 if entry.open_end else None]
                by_pattern[skeleton].append((entry, form))
        self._forms = list(by_pattern.values())
        # A prefilter gains nothing here, and would cost each community 64 kB an automaton.
        self._candidates = DoubleArrayAhoCorasick(list(by_pattern), use_prefilter=False).find_overlapping
        loose = {pattern for forms in self._forms for entry, form in forms for pattern in _loose_patterns(entry, form)}
        self._loose_candidates = (
            DoubleArrayAhoCorasick(list(loose), use_prefilter=False).find if loose else lambda _: []
        )
        self._words = frozenset(b" ".join(by_pattern).split())

    def find(self, text: str) -> list[Hit]:
        padded = f" {text} ".encode("ascii", "replace")
        skeleton = padded.translate(_SPACE_FOR_THE_REST)
        if skeleton.isspace():
            return []
        hits = self._verify(text, candidates) if (candidates := self._candidates(skeleton)) else []
        hits += self._joined.find(text, skeleton)
        chunks = all_chunks(padded) if self._loose_candidates(loosened(padded)) else odd_chunks(padded)
        disguised, spaced = chunks and self._may_know(b"".join(map(_GUESS, chunks))), _SINGLE_LETTERS.search(skeleton)
        if spaced or disguised:
            unmask = Memo(self._unmasked).__getitem__
            patterns = compress((SPACED, CHUNK), (spaced, disguised))
            plain, history = rewrite(text, [Replace(pattern, lambda match: unmask(match[0])) for pattern in patterns])
            if history:
                span = span_mapper(history)
                found = self._verify(plain, self._candidates(_skeleton(_ascii(plain))))
                hits += [Hit(term, *span(start, end)) for term, start, end in found]
        return hits

    def _verify(self, text: str, candidates: list[tuple[int, int, int]]) -> list[Hit]:
        hits = []
        for left, _, index in candidates:
            for entry, form in self._forms[index]:
                start = left - entry.open_start
                end = start + len(form)
                typed = text[max(start, 0) : end]
                if (typed == form or _same_gaps(typed, form)) and _is_a_word(text, start, end):
                    if entry.open_start or entry.open_end:
                        start, end = _whole_words(text, start, end, entry)
                    hits.append(Hit(entry.term, start, end))
        return hits

    def _may_know(self, words: bytes) -> bool:
        return MASK in words or not self._words.isdisjoint(words.split()) or bool(self._candidates(words))

    def _unmasked(self, chunk: str) -> str:
        """The chunk with its disguise undone, if that gives a word of the lexicon."""
        if (guessed := GUESSES[typed := _ascii(chunk)]) and self._may_know(guessed):
            for before, word, after in spellings(typed):
                if known := self._filled(word) if MASK in word else self._may_know(b" %b " % word) and word:
                    return chunk[:before] + known.decode() + chunk[len(chunk) - after :]
        return chunk

    def _filled(self, masked: bytes) -> bytes | None:
        shown = itemgetter(*[at for at, letter in enumerate(masked) if letter != MASK])
        alike = self._by_outline.get((masked[0], len(masked)), [])
        try:
            return alike[indexOf(map(shown, alike), shown(masked))]
        except ValueError:
            return None

    @cached_property
    def _by_outline(self) -> dict[tuple[int, int], list[bytes]]:
        """Terms by first letter and length, to fill masks such as f**k. Swearing and mild terms come first."""
        terms = {form.encode(): entry.term for forms in self._forms for entry, form in forms if form.isalpha()}
        outlines = defaultdict(list)
        for word in sorted(terms, key=lambda word: (terms[word].category != "obscenity", terms[word].severity)):
            outlines[word[0], len(word)].append(word)
        return outlines


def _ascii(text: str) -> bytes:
    """Encode with one byte a character, so that offsets are kept."""
    return text.encode("ascii", "replace")


def _skeleton(text: bytes) -> bytes:
    """Replace all but letters and digits with spaces, and add one at each end."""
    return b" %b " % text.translate(_SPACE_FOR_THE_REST)


def _forms(entry: Entry) -> list[str]:
    word = entry.text
    if entry.term.mode is Mode.CONTEXT or entry.open_start or entry.open_end or not _PLURAL_ENDS.search(word):
        return [word]
    return [word, word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")]


def _loose_patterns(entry: Entry, form: str) -> list[bytes]:
    """Patterns that find a term in `loosened` text. A phrase needs no spaces around it, as chance rarely spells one."""
    typed = _ascii(form)
    if not typed.isalnum():
        return [pattern for pattern in (loosened(typed), loosened(_skeleton(typed)).strip()) if len(pattern) > 2]
    if len(typed) > 2 or entry.open_start or entry.open_end:
        return [b" " * (not entry.open_start) + loosened(typed) + b" " * (not entry.open_end)]
    return []


def _same_gaps(typed: str, form: str) -> bool:
    """Whether the two differ only in word separators: kill-you is "kill you", and "kill. You" is not."""
    return len(typed) == len(form) and all(
        a == b or (a in _WORD_GAPS and b in _WORD_GAPS) for a, b in zip(typed, form, strict=True)
    )


def _is_a_word(text: str, start: int, end: int) -> bool:
    if end - start == 1 and _LETTER_IN_CODE.match(text, start):
        return False
    return not (_INSIDE_CONTRACTION.match(text, start) or _INSIDE_CONTRACTION.match(text, end))


def _whole_words(text: str, start: int, end: int, entry: Entry) -> tuple[int, int]:
    """Widen a wildcard's span to the whole word, by at most 30 letters each way."""
    first, last = max(start - 30, 0), min(end + 30, len(text))
    while entry.open_start and start > first and "a" <= text[start - 1] <= "z":
        start -= 1
    while entry.open_end and end < last and "a" <= text[end] <= "z":
        end += 1
    return start, end
