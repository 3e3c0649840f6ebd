"""Messages in, verdicts out."""

from ingo_filter.filter import Filter
from ingo_filter.models.community import Model
from ingo_filter.reading import Detector, Reading, Stage
from ingo_filter.verdict import THRESHOLD, Evidence, Verdict
from ingo_lexicon.message import Message
from ingo_lexicon.terms import Mode, Severity, Term

__all__ = [
    "THRESHOLD",
    "Detector",
    "Evidence",
    "Filter",
    "Message",
    "Mode",
    "Model",
    "Reading",
    "Severity",
    "Stage",
    "Term",
    "Verdict",
]
