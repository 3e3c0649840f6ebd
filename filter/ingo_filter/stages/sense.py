"""Stage 3: tell a codeword from the everyday word, an offer from a mention, and an attack from a quotation."""

from collections.abc import Sequence

from ingo_filter.models.senses import SenseClassifier
from ingo_filter.models.stance import stances
from ingo_filter.reading import Reading
from ingo_filter.verdict import Evidence
from ingo_lexicon.terms import Mode, Severity

PLAINLY_LITERAL = 0.02  # a sense score below which later stages ignore a term; set by hand


def sense(classifier: SenseClassifier, batch: Sequence[Reading]) -> None:
    """Add a finding for each hit of a `context` term, raise the severity of offers, and set each term's stance."""
    for reading in batch:
        if reading.hits:
            reading.findings = _with_senses(classifier, reading)


def _with_senses(classifier: SenseClassifier, reading: Reading) -> list[Evidence]:
    findings = {(evidence.term or "", evidence.start, evidence.end): evidence for evidence in reading.findings}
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
    hits = {(hit.term.text, *reading.folded.span(hit.start, hit.end)): hit for hit in reading.hits}
    likely = [key for key, found in findings.items() if found.score >= PLAINLY_LITERAL]
    for key, stance in zip(likely, stances(reading.prose, [hits[key] for key in likely]), strict=True):
        if stance and not (findings[key].offer and stance in ("self", "foreign")):
            found = findings[key]._replace(stance=stance)
            # Words that always urge self-harm are a call for help when they are said of oneself.
            is_distress = (found.signal, found.category, stance) == ("term", "self-harm", "self")
            findings[key] = found._replace(category="welfare") if is_distress else found
    return list(findings.values())
