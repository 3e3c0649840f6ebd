"""Stage 1: normalise the text, and cut it into the segments that are scored.

A message is as harmful as its worst segment. Each line is one, so that padding on other lines changes nothing.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ingo_filter.models.harm import MAX_PASSAGE
from ingo_filter.reading import Reading
from ingo_lexicon.errors import IngoError
from ingo_lexicon.languages import DEFAULT, LANGUAGES, language_of
from ingo_lexicon.text.folding import fold
from ingo_lexicon.text.prose import blank_non_prose

LONGEST_MESSAGE = 100_000  # characters; Slack's longest has 40,000
# A line this many times as long as a typical message is also scored sentence by sentence. A shorter one is not, since
# its other sentence is more often the point ("that is vile") than padding. Set by hand.
_LONG_LINE = {code: 2.5 * language.typical_length for code, language in LANGUAGES.items()}

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_PART = re.compile(
    rf".{{1,{MAX_PASSAGE}}}+\Z|.{{80,{MAX_PASSAGE - 1}}}[.!?。]|.{{80,{MAX_PASSAGE - 1}}}\s|.{{{MAX_PASSAGE}}}"
)
_SENTENCE = re.compile(r"\S.{7,119}?(?:[.!?](?= |\Z)|[!?](?![ -~])|。)|\S.{0,119}(?= |\Z)|\S{120}")
_ENGLISH_RUN = re.compile(r"(?<![ -~])(?=[ -~]*?[a-z] [a-z]|[ -~]*?(?<![^ ])[a-z]{3,}(?![^ ]))[ -~]++")


class MessageTooLong(IngoError):
    pass


def segment(batch: Sequence[Reading]) -> None:
    """Set each reading's `folded` text, `prose` and `segments`. Raise MessageTooLong for one over the limit."""
    for reading in batch:
        if len(text := reading.text) > LONGEST_MESSAGE:
            raise MessageTooLong(f"a message of {len(text):,} characters is over the limit of {LONGEST_MESSAGE:,}")
        reading.folded = fold(text)
        reading.prose = prose = blank_non_prose(reading.folded.text)
        language = language_of(prose)
        if len(prose) <= _LONG_LINE[language] and "\n" not in prose and (language == DEFAULT or " " not in prose):
            reading.segments = ((0, len(prose), language),)
        else:
            reading.segments = [(a, b, language_of(prose[a:b])) for a, b in dict.fromkeys(_spans(prose))]


def passage_text(text: str) -> str:
    """A short text as the harm models see it, for training them."""
    return " ".join(fold(text).prose.text.split())


def _spans(prose: str) -> Iterator[tuple[int, int]]:
    """The spans of each line, and of each run of lines that fits in one passage."""
    first = last = 0
    for line in _LINE.finditer(prose):
        start, end = line.span()
        yield from _line_spans(prose, start, end)
        if not last or end - first > MAX_PASSAGE:
            yield from [(first, last)] * (0 < last - first <= MAX_PASSAGE)
            first = start
        last = end
    yield from [(first, last)] * (0 < last - first <= MAX_PASSAGE)


def _line_spans(prose: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The line in parts that fit a passage, its sentences if it is long, and its runs of each script if it has two."""
    language = language_of(line := prose[start:end])
    yield from (part.span() for part in _PART.finditer(prose, start, end))
    if len(line) > _LONG_LINE[language]:
        yield from (sentence.span() for sentence in _SENTENCE.finditer(prose, start, end))
    if language != DEFAULT:
        edges = [start + at for run in _ENGLISH_RUN.finditer(line) for at in run.span()]
        for left, right in pairwise([start, *edges, end]) if edges else ():
            yield from (part.span() for part in _PART.finditer(prose, left, right))
