"""A verdict as one score for each category, from which the other APIs' categories are made."""

from collections.abc import Iterable, Mapping, Sequence

from ingo_filter import Evidence

SEXUAL = "sexual obscenity"  # `obscenity` without swearing, which the other APIs keep apart


def category_scores(findings: Sequence[Evidence]) -> dict[str, float]:
    """The highest score of each category that has a finding, and of SEXUAL."""
    obscene = [finding for finding in findings if finding.category == "obscenity"]
    swears = any(map(_is_swearing, obscene))  # if so, a learned score may be due to that alone
    sexual = [finding for finding in obscene if not (_is_swearing(finding) if finding.term else swears)]
    scores: dict[str, float] = {}
    for name, score in [(e.category, e.score) for e in findings] + [(SEXUAL, e.score) for e in sexual]:
        scores[name] = max(scores.get(name, 0.0), round(score, 4))
    return scores


def highest(scores: Mapping[str, float], categories: Iterable[str]) -> float:
    return max((scores.get(category, 0.0) for category in categories), default=0.0)


def _is_swearing(finding: Evidence) -> bool:
    return finding.gloss.endswith("swearing")  # as the packs gloss such terms
