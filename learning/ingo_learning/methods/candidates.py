"""What a method finds, and how many separate voices are behind it."""

from typing import NamedTuple

import numpy as np

from ingo_learning.corpus import Corpus
from ingo_learning.corpus.arrays import MISSING, Ints, rank_in_group
from ingo_learning.corpus.tokenising import Kind

FEWEST_VOICES = 3
_COPY_OVERLAP = 0.7
_MAX_COMPARED = 200
_LOUDEST_SHARE = 0.75


class Candidate(NamedTuple):
    word: int
    category: str
    score: float
    uses: Ints  # those that look coded, the clearest first
    share: float = 0.0  # of the word's uses that are coded
    stands_for: int | None = None
    convincing: bool = False  # to its method; whether enough people are behind it is judged afterwards


class Voices(NamedTuple):
    uses: list[int]  # one for each voice: no two have the same author or wording
    pushed: bool  # nearly all come from one account, or from copies of one message


def voices(corpus: Corpus, uses: Ints) -> Voices:
    """Earlier uses are preferred. Where messages name no author, wording alone tells voices apart."""
    messages = corpus.message_of(uses)
    users = corpus.users[messages]
    earlier = rank_in_group(users)
    wordings: list[set[int]] = []
    copies, heard, distinct = list[int](), set[int](), list[int]()
    for at in np.argsort(earlier, kind="stable")[:_MAX_COMPARED].tolist():
        words = _wording(corpus, messages[at])
        like = next((n for n, old in enumerate(wordings) if len(old & words) >= _COPY_OVERLAP * len(old | words)), None)
        copies.append(len(wordings) if like is None else like)
        if like is None:
            wordings.append(words)
            if users[at] == MISSING or users[at] not in heard:
                heard.add(users[at])
                distinct.append(int(uses[at]))
    loudest = max((earlier.max() + 1) / len(uses), np.bincount(copies).max() / len(copies)) if len(uses) else 0
    return Voices(distinct, bool(loudest > _LOUDEST_SHARE))


def _wording(corpus: Corpus, message: int) -> set[int]:
    """Without what is changed to make copies look different: punctuation, numbers, mentions and nonce words."""
    words = corpus.tokens[corpus.starts[message] : corpus.starts[message + 1]]
    telling = words[(corpus.kinds[words] != Kind.FUNCTION) & (corpus.counts[words] > 1)]
    return {word for word in telling.tolist() if not corpus.words[word].isdigit()}
