"""Messages tokenised once, into flat arrays that every learner shares."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ingo_lexicon.folding import fold
from ingo_lexicon.learn.chunks import LONGEST_TEXT, Kind, Word, tokenize_chunk
from ingo_lexicon.message import Message
from ingo_lexicon.terms import Term
from ingo_lexicon.workers import map_in_order

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Progress = Callable[[str, int, int], None]  # stage, done, total

CHUNK_MESSAGES = 10_000
NOBODY = -1  # in place of a missing user, channel, message or word


def silent(stage: str, done: int, total: int) -> None:
    """Report no progress."""


@dataclass(frozen=True, eq=False)
class Corpus:
    """A word is an index into `words`, a use one into `tokens`, and a message one into `texts`."""

    words: list[str]
    known: dict[int, Term]  # the words that are hits of a known term
    kinds: NDArray[np.uint8]  # each word's usual Kind

    tokens: Ints
    spans: NDArray[np.uint16]  # each use's start and end in its folded text
    starts: Ints  # message m is tokens[starts[m] : starts[m + 1]]

    texts: list[str]
    ids: list[str | None]
    users: Ints
    channels: Ints
    times: Floats  # POSIX seconds, or NaN

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.tokens, minlength=len(self.words))

    @cached_property
    def message_of(self) -> Ints:
        """The message of each use."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.starts))

    @cached_property
    def previous(self) -> Ints:
        """The message before each one in its channel, or NOBODY."""
        order = np.argsort(self.channels, kind="stable")
        follows = (self.channels[order[1:]] == self.channels[order[:-1]]) & (self.channels[order[1:]] != NOBODY)
        previous = np.full(len(self), NOBODY, np.int32)
        previous[order[1:][follows]] = order[:-1][follows]
        return previous

    @cached_property
    def bags(self) -> Any:
        """A sparse matrix of messages by words: 1 where the message has the word."""
        ones = np.ones(len(self.tokens), np.float32)
        bags = sparse.csr_array((ones, self.tokens, self.starts), (len(self), len(self.words)), copy=True)
        bags.sum_duplicates()
        bags.data[:] = 1
        return bags

    def uses_of(self, words: Sequence[int] | Ints) -> Ints:
        wanted = np.zeros(len(self.words), bool)
        wanted[np.asarray(words, int)] = True
        return np.flatnonzero(wanted[self.tokens])

    def beside(self, uses: Ints, offset: int) -> Ints:
        """The word `offset` places from each use, or NOBODY past the end of its message."""
        places, messages = uses + offset, self.message_of[uses]
        inside = (places >= self.starts[messages]) & (places < self.starts[messages + 1])
        return np.where(inside, self.tokens.take(places, mode="clip"), NOBODY)

    def spelling(self, use: int) -> str:
        """How the word was written here, after folding."""
        start, end = self.spans[use].tolist()
        return fold(self.texts[self.message_of[use]][:LONGEST_TEXT]).text[start:end]


def read_corpus(
    messages: Iterable[Message], terms: Iterable[Term], executor: Executor | None = None, progress: Progress = silent
) -> Corpus:
    """Tokenise the messages, on the executor if there is one. Each hit of a term becomes a single token."""
    texts, ids, users, channels, times = [], [], [], [], []
    user_numbers: dict[str | None, int] = {None: NOBODY}
    channel_numbers = dict(user_numbers)
    for message in messages:
        texts.append(message.text)
        ids.append(message.id)
        users.append(user_numbers.setdefault(message.user, len(user_numbers) - 1))
        channels.append(channel_numbers.setdefault(message.channel, len(channel_numbers) - 1))
        times.append(message.time.timestamp() if message.time else np.nan)

    batches = [texts[at : at + CHUNK_MESSAGES] for at in range(0, len(texts) or 1, CHUNK_MESSAGES)]
    work = partial(tokenize_chunk, terms=tuple(terms))
    numbers: dict[Word, int] = {}
    chunks = []
    for chunk in map_in_order(executor, work, batches, few=2):
        renumbered = np.array([numbers.setdefault(word, len(numbers)) for word in chunk.words], np.int32)
        chunks.append(chunk._replace(words=[], tokens=renumbered[chunk.tokens]))
        progress("Reading", min(len(chunks) * CHUNK_MESSAGES, len(texts)), len(texts))

    votes = np.zeros((len(numbers), len(Kind)), np.int64)
    for chunk in chunks:
        np.add.at(votes, (chunk.tokens, chunk.kinds), 1)
    return Corpus(
        words=[word if isinstance(word, str) else fold(word.text).text for word in numbers],
        known={number: word for word, number in numbers.items() if isinstance(word, Term)},
        kinds=votes.argmax(axis=1).astype(np.uint8),
        tokens=np.concatenate([chunk.tokens for chunk in chunks]),
        spans=np.concatenate([chunk.spans for chunk in chunks]),
        starts=np.concatenate([[0], *(chunk.lengths for chunk in chunks)]).cumsum(),
        texts=texts,
        ids=ids,
        users=np.array(users, np.int32),
        channels=np.array(channels, np.int32),
        times=np.array(times, float),
    )
