"""Stage 1: normalise the text."""

from collections.abc import Sequence

from ingo_filter.reading import Reading
from ingo_lexicon.errors import IngoError
from ingo_lexicon.text.folding import fold

LONGEST_MESSAGE = 100_000  # characters; Slack's longest has 40,000


class MessageTooLong(IngoError):
    pass


def segment(batch: Sequence[Reading]) -> None:
    """Set each reading's `folded` text. Raise MessageTooLong for one over the limit."""
    for reading in batch:
        if len(text := reading.text) > LONGEST_MESSAGE:
            raise MessageTooLong(f"a message of {len(text):,} characters is over the limit of {LONGEST_MESSAGE:,}")
        reading.folded = fold(text)
