"""Third parties' detectors and stages, run so that a fault in one cannot stop the filter."""

import logging
from collections.abc import Iterable, Sequence
from functools import cache

from ingo_filter.reading import Detector, Reading, Stage
from ingo_filter.verdict import Evidence

log = logging.getLogger(__name__)


def detect(detector: Detector, batch: Sequence[Reading]) -> None:
    """Add what a detector finds to each reading. If it fails on one, that one gains nothing."""
    for reading in batch:
        try:
            reading.findings = _checked(reading, [*reading.findings, *detector(reading)])
        except Exception as error:
            _log_once(_name(detector), type(error).__name__)


def guarded(stage: Stage, batch: Sequence[Reading]) -> None:
    """Run a stage. If it fails, every reading keeps the findings that it had."""
    before = [tuple(reading.findings) for reading in batch]
    try:
        stage(batch)
        for reading in batch:
            reading.findings = _checked(reading, reading.findings)
    except Exception as error:
        _log_once(_name(stage), type(error).__name__)
        for reading, findings in zip(batch, before, strict=True):
            reading.findings = findings


def _checked(reading: Reading, findings: Iterable[Evidence]) -> list[Evidence]:
    findings = list(findings)
    if not all(0 <= e.start <= e.end <= len(reading.text) for e in findings):
        raise ValueError("a span lies outside the text")
    return findings


def _name(function: object) -> str:
    return getattr(function, "__name__", type(function).__name__)


@cache
def _log_once(plugin: str, error: str) -> None:
    """Log only the error's type, since its message may quote a member's text."""
    log.error("the detector %s failed with %s", plugin, error)
