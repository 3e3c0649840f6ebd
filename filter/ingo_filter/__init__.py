"""Message in, verdict out."""

from ingo_filter.filter import Detector, Filter
from ingo_filter.reading import Reading
from ingo_filter.verdict import THRESHOLD, Evidence, Verdict
from ingo_lexicon.message import Message
from ingo_lexicon.terms import Mode, Severity, Term

__all__ = ["THRESHOLD", "Detector", "Evidence", "Filter", "Message", "Mode", "Reading", "Severity", "Term", "Verdict"]
