"""A message as detectors see it."""

from collections.abc import Sequence
from dataclasses import dataclass

from ingo_lexicon.folding import Folded
from ingo_lexicon.matching import Hit
from ingo_lexicon.message import Message


@dataclass(slots=True)
class Reading:
    text: str  # as typed
    folded: Folded  # its `span` leads back to `text`, and its `tokens` are worked out on first use
    hits: Sequence[Hit]  # the lexicon's terms in the folded text
    allowed: Sequence[Hit] = ()  # and its allowed phrases
    earlier: Sequence[Message | str] = ()  # of the same channel, oldest first
    user: str | None = None
