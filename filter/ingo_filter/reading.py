"""A message on its way through the pipeline."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from ingo_filter.verdict import CLEAN, Evidence, Verdict
from ingo_lexicon.matching import Hit
from ingo_lexicon.message import Message
from ingo_lexicon.senses import Clues
from ingo_lexicon.text.folding import Folded

UNFOLDED = Folded("")


Segment = tuple[int, int, str]  # a span of the folded text, and its language


@dataclass(slots=True)
class Passage:
    """A segment that passed the prefilter, and its scores in log-odds by the harm model's heads."""

    text: str  # folded, without links, faces and allowed phrases
    start: int  # in the text as typed
    end: int
    language: str
    terms: Sequence[Evidence]  # the findings of abusive terms inside it
    scores: dict[str, float] = field(default_factory=dict)  # by the shipped models
    corrections: dict[str, float] = field(default_factory=dict)  # what the community's model adds
    signal: str = "harm"  # the model that decided
    kind: str = ""  # its likeliest category of abuse
    clues: Clues = ()  # if polarity tipped it, the phrase that did

    def log_odds(self, head: str) -> float:
        return self.scores[head] + self.corrections.get(head, 0.0)


@dataclass(slots=True)
class Reading:
    """The message, and what the stages so far have found. A stage may replace any of the latter."""

    text: str  # as typed
    folded: Folded = UNFOLDED  # its `span` leads back to `text`, and its `tokens` are worked out on first use
    hits: Sequence[Hit] = ()  # the lexicon's terms in the folded text
    allowed: Sequence[Hit] = ()  # and its allowed phrases
    earlier: Sequence[Message | str] = ()  # of the same channel, oldest first
    user: str | None = None
    prose: str = ""  # the folded text with its links, mentions and faces blanked
    segments: Sequence[Segment] = ()  # the parts of it that are scored; they may overlap
    passages: Sequence[Passage] = ()
    findings: Sequence[Evidence] = ()
    verdict: Verdict = CLEAN


Stage = Callable[[Sequence[Reading]], None]
Detector = Callable[[Reading], Iterable[Evidence]]
