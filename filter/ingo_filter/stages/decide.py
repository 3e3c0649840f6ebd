"""The last stage: apply the thresholds."""

from collections.abc import Mapping, Sequence

from ingo_filter.reading import Reading
from ingo_filter.verdict import THRESHOLD, Verdict


def decide(thresholds: Mapping[str, float], batch: Sequence[Reading]) -> None:
    """Set each reading's `verdict` from its findings and their categories' thresholds."""
    for reading in batch:
        if reading.findings:
            reading.verdict = Verdict.of(reading.findings, lambda finding: thresholds.get(finding.category, THRESHOLD))
