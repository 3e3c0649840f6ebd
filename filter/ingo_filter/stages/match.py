"""Stage 2: find the lexicon's terms."""

from collections.abc import Sequence

from ingo_filter.reading import Reading
from ingo_filter.verdict import Evidence
from ingo_lexicon.matching import Matcher
from ingo_lexicon.terms import Mode, Severity

SCORES = {Severity.LOW: 0.8, Severity.MEDIUM: 0.9, Severity.HIGH: 0.99}  # set by hand, to rank graver terms first


def match(matcher: Matcher, batch: Sequence[Reading]) -> None:
    """Set each reading's `hits` and `allowed` phrases, and make a finding of each `always` term."""
    for reading in batch:
        reading.hits, reading.allowed = matcher.match(reading.folded)
        if reading.hits:
            span = reading.folded.span
            reading.findings = [
                Evidence(
                    "term", term.text, term.category, *span(a, b), SCORES[term.severity], term.severity, term.gloss
                )
                for term, a, b in reading.hits
                if term.mode is Mode.ALWAYS
            ]
