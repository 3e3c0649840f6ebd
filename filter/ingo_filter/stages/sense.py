"""Stage 3: tell a codeword from the everyday word, and an offer from a mention."""

from collections.abc import Sequence

from ingo_filter.models.senses import SenseClassifier
from ingo_filter.reading import Reading
from ingo_filter.verdict import Evidence
from ingo_lexicon.terms import Mode, Severity


def sense(classifier: SenseClassifier, batch: Sequence[Reading]) -> None:
    """Add a finding for each hit of a `context` term, and raise the severity of the findings that are offers."""
    for reading in batch:
        if reading.hits:
            reading.findings = _with_senses(classifier, reading)


def _with_senses(classifier: SenseClassifier, reading: Reading) -> list[Evidence]:
    findings = {(evidence.term, evidence.start, evidence.end): evidence for evidence in reading.findings}
    for hit, probability, clues, offer in classifier.classify(
        reading.folded, reading.hits, reading.earlier, reading.user
    ):
        term, (start, end) = hit.term, reading.folded.span(hit.start, hit.end)
        key, severity = (term.text, start, end), Severity.HIGH if offer else term.severity
        if term.mode is Mode.CONTEXT:
            findings[key] = Evidence(
                "sense", term.text, term.category, start, end, probability, severity, term.gloss, clues, offer
            )
        else:
            findings[key] = findings[key]._replace(severity=severity, clues=clues, offer=offer)
    return list(findings.values())
