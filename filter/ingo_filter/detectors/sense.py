"""Everyday words in their coded sense, and offers as against mentions."""

from ingo_filter.reading import Reading
from ingo_filter.verdict import Evidence
from ingo_lexicon.senses import Judge
from ingo_lexicon.terms import Mode, Severity


def find_senses(reading: Reading, judge: Judge, mentions: list[Evidence]) -> list[Evidence]:
    """The `mentions` of `always` terms, with the offers among them raised, and each use of a `context` term."""
    findings = {(evidence.term, evidence.start, evidence.end): evidence for evidence in mentions}
    for hit, chance, clues, offer in judge.judge(reading.folded, reading.hits, reading.earlier, reading.user):
        term, (start, end) = hit.term, reading.folded.span(hit.start, hit.end)
        key, severity = (term.text, start, end), Severity.HIGH if offer else term.severity
        if term.mode is Mode.CONTEXT:
            findings[key] = Evidence(
                "sense", term.text, term.category, start, end, chance, severity, term.gloss, clues, offer
            )
        else:
            findings[key] = findings[key]._replace(severity=severity, clues=clues, offer=offer)
    return list(findings.values())
