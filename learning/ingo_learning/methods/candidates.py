"""What a discovery method finds, and how many independent uses are behind it."""

from typing import NamedTuple

import numpy as np

from ingo_learning.corpus import Corpus
from ingo_learning.corpus.arrays import MISSING, Ints, rank_in_group

# Set by hand.
MIN_INDEPENDENT_USES = 3  # for a word to be worth review
_COPY_OVERLAP = 0.7  # the Jaccard index from which two messages are copies
_MAX_COMPARED = 200


class Candidate(NamedTuple):
    word: int
    category: str
    score: float
    uses: Ints  # those that look coded, the clearest first
    share: float = 0.0  # of the word's uses that are coded
    stands_for: str | None = None  # the known term that it is most like
    convincing: bool = False  # to its method; whether enough people are behind it is judged afterwards


def independent_uses(corpus: Corpus, uses: Ints) -> list[int]:
    """Return uses of which no two share an author or a wording, preferring the earlier ones in the list."""
    messages = corpus.message_of(uses)
    users = corpus.users[messages]
    wordings, heard, independent = list[set[int]](), set[int](), list[int]()
    for at in np.argsort(rank_in_group(users), kind="stable")[:_MAX_COMPARED].tolist():
        tokens = corpus.tokens[corpus.starts[messages[at]] : corpus.starts[messages[at] + 1]]
        words = set(tokens[corpus.distinctive[tokens]].tolist())
        if all(len(old & words) < _COPY_OVERLAP * len(old | words) for old in wordings):
            wordings.append(words)
            if users[at] == MISSING or users[at] not in heard:
                heard.add(users[at])
                independent.append(int(uses[at]))
    return independent
