"""The words that a disguised run of ASCII could spell: her01n, heeeroin, he||ro||in, h e r o i n, h*roin."""

import re
from collections.abc import Iterator
from itertools import product

from ingo_lexicon.memo import Memo

MASK = "*"
CHUNK = re.compile(r"[a-z0-9@$!|+*#_~`.'\\-]+")
_SPACER = r"(?:[\s.,:/|*_~+-]|[^\w\x00-\x7f\s])"  # past ASCII, any punctuation or emoji
SPACED = re.compile(rf"(?<![a-z0-9'@$*])[a-z0-9@$](?:{_SPACER}{{1,3}}[a-z0-9@$](?![a-z0-9'])){{2,}}")

_LONGEST, _LONGEST_WORD = 80, 24
_CORE = re.compile(r"([^a-z0-9@$]*)([a-z0-9@$].*?)([^a-z0-9$]*)", re.DOTALL)
_STRETCH = re.compile(r"([a-z])\1(?:\1+|(?<=[ahikuy]))")  # English hardly ever doubles these six
_ODD_LETTERS = re.compile(rf"{_STRETCH.pattern}|[b-df-hj-np-tv-z]v[^aeiouy]")  # a stretch, or v for u
_SEPARATORS = re.compile(r"[^a-z0-9@$!]+")
_MASKED = re.compile(r"[a-z]+(?:[*#]+[a-z]*)+")
_QUANTITY = re.compile(r"\d[\d.,]*[a-z]{0,2}|\$[\d.,]+[a-z]?")
_LEET = [str.maketrans("01345789@$!|+v", f"o{one}eastbgas{one}{one}tu") for one in "il"]
_ONE_LETTER_WORDS = "aiu"

Spelling = tuple[str, str, str]


# For each chunk, the words of its spellings between spaces. Most chunks have none.
GUESSES = Memo[bytes, str](lambda chunk: "".join([f" {word} " for _, word, _ in spellings(chunk.decode())]), 200_000)


def spellings(chunk: str) -> tuple[Spelling, ...]:
    """Each reading of a chunk as (what precedes the word, the word, what follows), likeliest first."""
    if len(chunk) > _LONGEST or (chunk.strip(".").isalpha() and not _ODD_LETTERS.search(chunk)):
        return ()
    parts = _CORE.fullmatch(chunk)
    if not parts or _QUANTITY.fullmatch(parts[2]) or not any(map(str.isalpha, chunk)):
        return ()
    before, core, after = parts.groups()
    if "'" in core and core.replace("'", "").isalpha():
        return ()
    found = [(before, word, after) for word in _plain_words(core) if word != core]
    if _MASKED.fullmatch(core) and core.count(MASK) < len(core) * 0.7:
        found.insert(0, (before, core.replace("#", MASK), after))
    if core.isalpha() and after.startswith(MASK * max(len(core), 2)) and MASK not in before:
        found.append((before, core + MASK * after.count(MASK), after.replace(MASK, "")))
    if " " in core and len(core) > 8:  # "a c o c a i n e" and "f u c k u" run a one-letter word into the spaced one
        if core[0] in _ONE_LETTER_WORDS:
            found += [(core[:2], word, after) for word in _plain_words(core[2:]) if len(word) > 3]
        if core[-1] in _ONE_LETTER_WORDS:
            found += [(before, word, core[-2:]) for word in _plain_words(core[:-2]) if len(word) > 3]
    return tuple(dict.fromkeys(found))


def _plain_words(core: str) -> Iterator[str]:
    leets = _LEET if "1" in core or "!" in core or "|" in core else _LEET[:1]
    joined = core if "'" in core or ".." in core else _SEPARATORS.sub("", core)
    for word in dict.fromkeys((joined, *(form.translate(leet) for form in (joined, core) for leet in leets))):
        # Shorter results would read "e.g" and "h3" as words.
        if 2 < len(word) <= _LONGEST_WORD and word.isalpha():
            yield word
        if word.isalpha() and _STRETCH.search(word):
            yield from _unstretched(word)


def _unstretched(word: str) -> Iterator[str]:
    """A stretched letter stands for one or two. An ordinary pair is no stretch, or "good" would be "god"."""
    pieces = _STRETCH.split(word)
    runs = len(pieces) // 2
    for counts in product((1, 2), repeat=min(runs, 4)):
        lengths = iter(counts)
        plain = "".join(piece * next(lengths, 1) if odd % 2 else piece for odd, piece in enumerate(pieces))
        if len(plain) > 2:
            yield plain
