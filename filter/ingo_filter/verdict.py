"""What the filter says about a message."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ingo_lexicon.terms import Severity

THRESHOLD = 0.5


class Evidence(NamedTuple):
    """One detector's finding about the half-open span `text[start:end]` of the text as typed."""

    signal: str  # term, sense, harm, polarity, encoder, link, secret, or a third party's name
    term: str | None  # the lexicon entry as listed; None for a learned score
    category: str
    start: int
    end: int
    score: float  # 0 to 1
    severity: Severity = Severity.LOW
    gloss: str = ""
    clues: tuple[tuple[str, float], ...] = ()  # the words that tipped it, and their weight in log-odds
    offer: bool = False  # an offer or a request to buy, not only a mention
    stance: str = ""  # of a term that is not said directly: quoted, reported, negated, self or foreign


class Verdict(NamedTuple):
    flagged: bool
    score: float
    evidence: tuple[Evidence, ...] = ()  # what flagged it, gravest first
    dismissed: tuple[Evidence, ...] = ()  # what fell short of its threshold
    needs_encoder: bool = False  # from `Filter.quick`: the encoder would read this message

    @classmethod
    def of(cls, findings: Iterable[Evidence], threshold: Callable[[Evidence], float]) -> "Verdict":
        """Sort findings into those that reach their threshold and those that do not."""
        ranked = sorted(findings, key=lambda e: (-e.severity, e.term is None, -e.score, e.start))
        evidence = tuple(e for e in ranked if e.score >= threshold(e))
        dismissed = tuple(e for e in ranked if e.score < threshold(e))
        return cls(bool(evidence), max((e.score for e in evidence or dismissed), default=0.0), evidence, dismissed)

    def under(self, threshold: Callable[[Evidence], float]) -> "Verdict":
        """The same findings under other thresholds, such as one channel's. Infinity switches a finding off."""
        if not (self.evidence or self.dismissed):
            return self
        return self.of(self.evidence + self.dismissed, threshold)._replace(needs_encoder=self.needs_encoder)


CLEAN = Verdict(False, 0.0)


def verdict_record(verdict: Verdict) -> dict[str, Any]:
    """A verdict as `--json` prints it."""
    evidence = [
        e._asdict() | {"score": round(e.score, 4), "severity": str(e.severity), "clues": dict(e.clues)}
        for e in verdict.evidence
    ]
    return {"flagged": verdict.flagged, "score": round(verdict.score, 4), "evidence": evidence}
