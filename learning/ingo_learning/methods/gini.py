"""WORD GINI (Murayama, Wakamiya and Aramaki): how unevenly a word is spread over users, days and channels."""

from collections.abc import Iterable, Sequence

import numpy as np

from ingo_learning.corpus import Corpus
from ingo_learning.corpus.arrays import MISSING, Flags, Floats, Ints, Numbering
from ingo_lexicon.matching import Matcher
from ingo_lexicon.message import Message
from ingo_lexicon.terms import Term
from ingo_lexicon.text.folding import fold

_DAY = 86_400
_SLICES = 8  # of a trend
# What makes a word standard. Set by hand.
_MIN_USES, _MIN_USERS = 10, 5
_LEEWAY = 0.5  # a standard word is spread over at least e^-0.5 of the users that chance would give it
_SHUFFLES = 5  # random draws that estimate what chance gives


def deviation(counts: Ints, totals: Ints) -> float:
    """-log(1 - Gini) of a word's share of each group's words. 0 is even; log(groups) is one group alone."""
    shares = np.sort(counts[totals > 0] / totals[totals > 0])
    groups = len(shares)
    gini = (2 * np.arange(1, groups + 1) - groups - 1) @ shares / (groups * shares.sum())
    return max(0.0, float(-np.log1p(-gini)))


class Grouping:
    """One way of grouping messages: by user, day or channel. `sizes` says how much text each message holds."""

    def __init__(self, groups: Ints, sizes: Ints) -> None:
        self._groups, self._size = groups, groups.max(initial=0) + 1
        self._totals = self._count(groups, sizes)

    def deviation(self, messages: Ints) -> float | None:
        """The deviation of a word with a use in each of these messages, or None if there are not two groups."""
        counts = self._count(self._groups[messages])
        return deviation(counts, self._totals) if counts.any() and np.count_nonzero(self._totals) > 1 else None

    def is_even(self, messages: Ints) -> bool:
        """Whether a word with a use in each of these messages is spread about as evenly as chance would give."""
        counts, actual = self._count(self._groups[messages]), self.deviation(messages)
        if actual is None or counts.sum() < _MIN_USES or np.count_nonzero(counts) < _MIN_USERS:
            return False
        draws = np.random.default_rng(0).multinomial(counts.sum(), self._totals / self._totals.sum(), _SHUFFLES)
        return actual <= float(np.mean([deviation(draw, self._totals) for draw in draws])) + _LEEWAY

    def _count(self, groups: Ints, weights: Ints | None = None) -> Ints:
        return np.bincount(groups - MISSING, weights, self._size + 1)[1:].astype(np.int64)


def days(times: Floats) -> Ints:
    """Each message's day in UTC, from the first."""
    timed: Flags = ~np.isnan(times)
    numbers = np.full(len(times), MISSING)
    numbers[timed] = np.unique(times[timed] // _DAY, return_inverse=True)[1]
    return numbers


def people(corpus: Corpus, uses: Ints) -> int | None:
    """How many wrote these uses, or None if they name no author."""
    return int((np.unique(corpus.users[corpus.message_of(uses)]) != MISSING).sum()) or None


def trend(corpus: Corpus, uses: Ints) -> tuple[int, ...]:
    """Uses in equal slices of the whole period."""
    if not corpus.period:
        return ()
    return tuple(np.histogram(corpus.times[corpus.message_of(uses)], _SLICES, corpus.period)[0].tolist())


def standard_words(messages: Iterable[Message], words: Sequence[str]) -> set[str]:
    """Those of the words that many people use, evenly. For speed, text is measured in characters, not tokens."""
    matcher = Matcher(map(Term, words))
    numbers = Numbering()
    users, sizes, uses = list[int](), [], {word: list[int]() for word in words}
    for message in messages:
        for hit in matcher.find(fold(message.text)):
            uses[hit.term.text].append(len(users))
        users.append(numbers[message.user])
        sizes.append(len(message.text))
    by_user = Grouping(np.array(users, int), np.array(sizes, int))
    return {word for word in words if by_user.is_even(np.array(uses[word], int))}
