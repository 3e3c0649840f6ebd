"""A message on its way through the pipeline."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ingo_filter.verdict import CLEAN, Evidence, Verdict
from ingo_lexicon.matching import Hit
from ingo_lexicon.message import Message
from ingo_lexicon.text.folding import Folded

UNFOLDED = Folded("")


class Passage(NamedTuple):
    """A part of the folded text that is scored as one, with all that is not to be scored blanked."""

    text: str
    start: int
    language: str
    hits: Sequence[Hit]  # the abusive ones inside it


@dataclass(slots=True)
class Reading:
    """The message, and what the stages so far have found. A stage may replace any of the latter."""

    text: str  # as typed
    folded: Folded = UNFOLDED  # its `span` leads back to `text`, and its `tokens` are worked out on first use
    hits: Sequence[Hit] = ()  # the lexicon's terms in the folded text
    allowed: Sequence[Hit] = ()  # and its allowed phrases
    earlier: Sequence[Message | str] = ()  # of the same channel, oldest first
    user: str | None = None
    passages: Sequence[Passage] = ()  # those that passed the prefilter
    findings: Sequence[Evidence] = ()
    verdict: Verdict = CLEAN


Stage = Callable[[Sequence[Reading]], None]
Detector = Callable[[Reading], Iterable[Evidence]]
