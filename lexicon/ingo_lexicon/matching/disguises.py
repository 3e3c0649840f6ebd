"""The words that a disguised run of ASCII could spell: her01n, heeeroin, he||ro||in, h e r o i n, h*roin."""

import re
from itertools import product
from string import ascii_lowercase, punctuation

from daachorse import DoubleArrayAhoCorasick

from ingo_lexicon.memo import Memo

MASK = ord("*")
CHUNK = re.compile(r"[a-z0-9@$!|+*#_~`.'\\-]+")
_SPACER = r"(?:[\s.,:/|*_~+-]|[^\w\x00-\x7f\s])"  # past ASCII, any punctuation or emoji
SPACED = re.compile(rf"[a-z0-9@$](?<![a-z0-9'@$*].)(?:{_SPACER}{{1,3}}[a-z0-9@$](?![a-z0-9'])){{2,}}")

_LONGEST, _LONGEST_WORD = 80, 24
_EDGES = punctuation.encode().translate(None, b"@$")
_SEPARATORS = bytes(c for c in range(256) if not re.match("[a-z0-9@$!]", chr(c)))
_NEVER_DOUBLED = "ahikuy"  # or hardly ever, in English
_STRETCH = re.compile(rf"([a-z])\1(?:\1+|(?<=[{_NEVER_DOUBLED}]))".encode())
_MASKED = re.compile(rb"[a-z]+(?:[*#]+[a-z]*)+")
# A quantity, a contraction, an ellipsis, or no letter at all.
_UNDISGUISED = re.compile(rb"\d[\d.,]*[a-z]{0,2}|\$[\d.,]+[a-z]?|.*?(?:'|\.\.).*|[^a-z]*", re.DOTALL)
_WITH_I, _WITH_L = (bytes.maketrans(b"0345789@$+v1!|", b"oeastbgastu" + one * 3) for one in (b"i", b"l"))
_ONE_LETTER_WORDS, _SPACE, _V = b"aiu", ord(" "), ord("v")

Spelling = tuple[int, bytes, int]  # a word, and how many characters of the chunk precede and follow it

_SPACE_BETWEEN_CHUNKS = bytes(c if CHUNK.match(chr(c)) else _SPACE for c in range(256))
_JOINERS = b"!|+*#_~`.'\\-"
_LOOSE = _SPACE_BETWEEN_CHUNKS.translate(_WITH_I).replace(b"l", b"i")
# Loosening cannot see through a stretch, a mask, or a mark that may be a letter or not. Here those marks are *.
_ODD = _SPACE_BETWEEN_CHUNKS.translate(bytes.maketrans(b"0345789@$#!|+_~`\\-", b"oeastbgas****....."))
_ODDITIES = DoubleArrayAhoCorasick(
    [
        *(gap.join(c * (2 if c in _NEVER_DOUBLED else 3)).encode() for c in ascii_lowercase for gap in ("", ".")),
        *(f"*{c}".encode() for c in ascii_lowercase + "1*."),
        *b"11 1i i1 1l l1 uv vu vv".split(),
    ]
)


def loosened(text: bytes) -> bytes:
    """Undo leetspeak and drop inner punctuation, so that her01n, h.e.r.o.i.n and heroin compare equal."""
    return text.replace(b"'s", b" ").translate(_LOOSE, _JOINERS)


def all_chunks(text: bytes) -> list[bytes]:
    return text.translate(_SPACE_BETWEEN_CHUNKS).split()


def odd_chunks(text: bytes) -> list[bytes]:
    """The chunks with a stretch or a mask, which `loosened` cannot undo. The text has a space at each end."""
    odd, chunks, end = text.translate(_ODD), [], 0
    for at, _, _ in _ODDITIES.find(odd):
        if at > end:
            start, end = odd.rfind(b" ", end, at) + 1, odd.find(b" ", at)
            chunks.append(text[start:end])
    return chunks


def spellings(chunk: bytes) -> list[Spelling]:
    """The plain words that a disguised chunk could spell, likeliest first."""
    if len(chunk) > _LONGEST:
        return []
    rest = chunk.lstrip(_EDGES)
    core = rest.rstrip(_EDGES).removesuffix(b"'s")
    before, after = len(chunk) - len(rest), len(rest) - len(core)
    found = []
    if core.isalpha():
        if after > 1 and rest.startswith(b"*" * max(len(core), 2), len(core)) and MASK not in chunk[:before]:
            masked = core + b"*" * rest.count(MASK)
            found.append((before, masked, len(rest) - len(masked)))
        if _V not in core and not _STRETCH.search(core):
            return found
    elif _UNDISGUISED.fullmatch(core):
        return found
    elif _MASKED.fullmatch(core) and core.count(MASK) < len(core) * 0.7:
        found.append((before, core.replace(b"#", b"*"), after))
    found += [(before, word, after) for word in _plain_words(core)]
    if _SPACE in core and len(core) > 8:  # "a c o c a i n e" and "f u c k u" run a one-letter word into the spaced one
        if core[0] in _ONE_LETTER_WORDS:
            found += [(2, word, after) for word in _plain_words(core[2:]) if len(word) > 3]
        if core[-1] in _ONE_LETTER_WORDS:
            found += [(before, word, 2) for word in _plain_words(core[:-2]) if len(word) > 3]
    return found


def _plain_words(core: bytes) -> list[bytes]:
    joined, words = core.translate(None, _SEPARATORS), []
    forms: tuple[bytes, ...] = joined, joined.translate(_WITH_I), joined.translate(_WITH_L)
    if joined != core:
        forms += core.translate(_WITH_I), core.translate(_WITH_L)
    for word in filter(bytes.isalpha, dict.fromkeys(forms)):
        # Shorter results would read "e.g" and "h3" as words.
        if 2 < len(word) <= _LONGEST_WORD and word != core:
            words.append(word)
        if _STRETCH.search(word):
            words += _unstretched(word)
    return words


def _unstretched(word: bytes) -> list[bytes]:
    """The word with each stretched letter cut to one or two. An ordinary pair is no stretch: "good" is not "god"."""
    choices: list[tuple[bytes, ...]] = [(piece,) for piece in _STRETCH.split(word)]
    choices[1:8:2] = [(letter, letter * 2) for (letter,) in choices[1:8:2]]
    return [plain for plain in map(b"".join, product(*choices)) if len(plain) > 2]


def _guesses(chunk: bytes) -> bytes:
    return b" %b " % b" ".join([word for _, word, _ in found]) if (found := spellings(chunk)) else b""


# For each chunk, the words of its spellings between spaces. Most chunks have none.
GUESSES = Memo[bytes, bytes](_guesses, 200_000)
