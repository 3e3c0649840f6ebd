"""Stage 4: choose the segments that get a harm score."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from operator import attrgetter

from ingo_filter.models.ngrams import NgramWeights
from ingo_filter.models.prefilter import pack_prefilter
from ingo_filter.reading import Passage, Reading
from ingo_filter.stages.sense import PLAINLY_LITERAL
from ingo_filter.verdict import Evidence
from ingo_lexicon.categories import ABUSE_CATEGORIES

_START = attrgetter("start")


def prefilter(corrections: Mapping[str, NgramWeights], doubts: bool, batch: Sequence[Reading]) -> None:
    """Make a passage of each segment that has an abusive term, passes the prefilter or leans to the corrections.

    `doubts` lets more through, for the encoder to choose from.
    """
    for reading in batch:
        prose = without_allowed(reading) if reading.allowed else reading.prose
        terms = abusive_terms(reading) if reading.findings else ()
        passages = []
        for start, end, language in reading.segments:
            text = prose[start:end].strip()
            if "  " in text or "\n" in text:
                text = " ".join(text.split())
            if text and (model := pack_prefilter(language)):
                passes = model.passes(text, doubts) or (
                    language in corrections and max(corrections[language].totals(text)) > 0
                )
                if passes or terms:
                    start += prose[start:end].find(text[0])
                    first, last = reading.folded.span(start, start + len(prose[start:end].rstrip()))
                    inside = terms[bisect_left(terms, first, key=_START) : bisect_left(terms, last, key=_START)]
                    if passes or inside:
                        passages.append(Passage(text, first, last, language, inside))
        reading.passages = passages


def without_allowed(reading: Reading) -> str:
    """The reading's prose with its allowed phrases blanked, so that allowing a word silences the learned models too."""
    characters = list(reading.prose)
    for _, start, end in reading.allowed:
        characters[start:end] = " " * (end - start)
    return "".join(characters)


def abusive_terms(reading: Reading) -> list[Evidence]:
    """The findings of abusive terms in order, but for the plainly literal ones (殺す of a process)."""
    return sorted(
        (e for e in reading.findings if e.category in ABUSE_CATEGORIES and e.score >= PLAINLY_LITERAL), key=_START
    )
