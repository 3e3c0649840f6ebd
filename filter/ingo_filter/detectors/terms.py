"""Terms that flag wherever they stand."""

from ingo_filter.reading import Reading
from ingo_filter.verdict import Evidence
from ingo_lexicon.terms import Mode, Severity

SCORES = {Severity.LOW: 0.8, Severity.MEDIUM: 0.9, Severity.HIGH: 0.99}


def find_terms(reading: Reading) -> list[Evidence]:
    return [
        Evidence(
            "term",
            term.text,
            term.category,
            *reading.folded.span(start, end),
            SCORES[term.severity],
            term.severity,
            term.gloss,
        )
        for term, start, end in reading.hits
        if term.mode is Mode.ALWAYS
    ]
