"""Everyday words in their coded sense, and offers as against mentions."""

from ingo_filter.reading import Reading
from ingo_filter.verdict import Evidence
from ingo_lexicon.senses import Judge
from ingo_lexicon.terms import Mode, Severity


def find_senses(reading: Reading, judge: Judge, mentions: list[Evidence]) -> list[Evidence]:
    """The `mentions` of `always` terms, with the offers among them raised, and then each use of a `context` term."""
    uses, offers = [], {}
    for (term, start, end), chance, clues, offer in judge.judge(
        reading.folded, reading.hits, reading.earlier, reading.user
    ):
        start, end = reading.folded.span(start, end)
        if term.mode is Mode.CONTEXT:
            severity = Severity.HIGH if offer else term.severity
            uses.append(
                Evidence("sense", term.text, term.category, start, end, chance, severity, term.gloss, clues, offer)
            )
        else:
            offers[term.text, start] = clues
    return [
        e._replace(severity=Severity.HIGH, clues=offers[e.term, e.start], offer=True)
        if (e.term, e.start) in offers
        else e
        for e in mentions
    ] + uses
