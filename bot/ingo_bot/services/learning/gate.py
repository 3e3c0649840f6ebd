"""Whether a new model may replace the one in service."""

from collections.abc import Sequence
from typing import Literal

from ingo_filter import Filter
from ingo_learning.results import Decision
from ingo_lexicon.message import Message

SAMPLE = 20_000
# How many more of the sample a new model may flag, set by hand: a count for small samples, and a share for large ones.
LEARNED_FLAGS = 5, 0.002  # on a learned score alone
ALL_FLAGS = 25, 0.02  # in all, since catching more coded uses of listed terms is its job


def compare(
    old: Filter, new: Filter, held_out: Sequence[Decision], messages: Sequence[Message]
) -> tuple[Literal["accepted", "worse", "floods"], dict[str, int]]:
    """Compare two filters on held-out decisions and on recent messages. Returns the outcome and its figures."""
    old_errors, new_errors = (sum(f.check(d.text).flagged != d.harmful for d in held_out) for f in (old, new))
    sample = messages[-SAMPLE:]
    (old_flags, old_learned), (new_flags, new_learned) = _flags(old, sample), _flags(new, sample)
    figures = {
        "held_out": len(held_out),
        "old_errors": old_errors,
        "new_errors": new_errors,
        "sample": len(sample),
        "old_flags": old_flags,
        "new_flags": new_flags,
    }
    if new_errors > old_errors:
        return "worse", figures
    for added, (count, share) in ((new_learned - old_learned, LEARNED_FLAGS), (new_flags - old_flags, ALL_FLAGS)):
        if added > max(count, share * len(sample)):
            return "floods", figures
    return "accepted", figures


def _flags(filter: Filter, messages: Sequence[Message]) -> tuple[int, int]:
    """The flagged messages, and those of them in which no term is flagged."""
    flagged = [verdict for _, verdict in filter.scan(messages) if verdict.flagged]
    return len(flagged), sum(not any(e.term for e in verdict.evidence) for verdict in flagged)
