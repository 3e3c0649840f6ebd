"""Messages tokenised once, into flat arrays that every learner shares."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ingo_learning.corpus.arrays import MISSING, Flags, Floats, Ints, Numbering, PackedTexts, rank_in_group
from ingo_learning.corpus.tokenising import MAX_TEXT, Kind, Word, read_chunk
from ingo_learning.results import Progress
from ingo_learning.workers import map_in_order
from ingo_lexicon.errors import IngoError
from ingo_lexicon.message import Message
from ingo_lexicon.terms import Term
from ingo_lexicon.text.folding import Folded, fold

CHUNK_MESSAGES, _CHUNK_CHARACTERS = 5_000, 1_000_000
FEW_CHUNKS = 3  # not worth starting workers for
_CONVERSATION, _MIN_CONVERSATIONS = 30, 300  # messages in one, unless a small chat would have too few; set by hand
_REACH, _DECAY = 6, 0.85  # nearby messages on each side, and the weight of each relative to the last; set by hand
MAX_TOKENS = 2_000_000_000  # so that a use fits in 32 bits
_CHANCE_SHARE = 0.02  # a term judged coded in no more of its uses than this is taken as misjudged; set by hand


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
    coded: Flags  # the uses of known terms that are surely coded
    starts: Ints  # message m is tokens[starts[m] : starts[m + 1]]

    texts: Sequence[str]
    ids: Sequence[str]  # empty where there is none
    users: Ints  # indices into `authors`
    channels: Ints
    times: Floats  # POSIX seconds, or NaN
    authors: list[str]

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.tokens, minlength=len(self.words))

    @cached_property
    def lengths(self) -> Ints:
        """The tokens in each message."""
        return np.diff(self.starts)

    @cached_property
    def period(self) -> tuple[float, float] | None:
        """The first and last time, if they are a second or more apart."""
        times = self.times[~np.isnan(self.times)]
        return (times.min(), times.max()) if len(times) and np.ptp(times) >= 1 else None

    @cached_property
    def previous(self) -> Ints:
        """The message before each one in its channel, or MISSING."""
        order = np.argsort(self.channels, kind="stable")
        follows = (self.channels[order[1:]] == self.channels[order[:-1]]) & (self.channels[order[1:]] != MISSING)
        previous = np.full(len(self), MISSING, np.int32)
        previous[order[1:][follows]] = order[:-1][follows]
        return previous

    @cached_property
    def following(self) -> Ints:
        """The message after each one in its channel, or MISSING."""
        following, later = np.full(len(self), MISSING, np.int32), np.flatnonzero(self.previous != MISSING)
        following[self.previous[later]] = later
        return following

    @cached_property
    def nearby(self) -> Any:
        """A sparse matrix of messages by those around them in their channel, the nearer weighing more."""
        from ingo_learning.corpus.matrices import one_hot  # `ingo word` starts sooner without scipy

        near = far = step = one_hot(self.previous, len(self))
        for _ in range(_REACH - 1):
            far = far @ step * np.float32(_DECAY)
            near = near + far
        return (near + near.T).tocsr()

    @cached_property
    def bags(self) -> Any:
        """A sparse matrix of messages by words: 1 where the message has the word."""
        from scipy import sparse

        shape, present = (len(self), len(self.words)), np.ones(len(self.tokens), bool)
        bags = sparse.csr_array((present, self.tokens.copy(), self.starts.copy()), shape)
        bags.sum_duplicates()
        return bags

    @cached_property
    def distinctive(self) -> Flags:
        """The words that tell messages apart. Mere copies differ in marks, numbers, mentions and nonce words."""
        return np.asarray(
            (self.kinds != Kind.FUNCTION) & (self.counts > 1) & ~np.char.isdigit(np.array(self.words, "U2"))
        )

    @cached_property
    def spellings(self) -> list[str]:
        """How each word is written: a noun as in its first use, and any other in its normalised form."""
        spellings, first = list(self.words), np.zeros(len(self.words), int)
        first[self.tokens[::-1]] = np.arange(len(self.tokens))[::-1]
        for word in np.flatnonzero((self.kinds == Kind.NOUN) & (self.counts > 1)).tolist():
            if not spellings[word].isascii() and word not in self.known:
                spellings[word] = self.spelling(first[word])
        return spellings

    @cached_property
    def conversations(self) -> Ints:
        """For each message, the number of its conversation: a stretch of messages in one channel."""
        length = np.clip(len(self) // _MIN_CONVERSATIONS, 1, _CONVERSATION)
        order = np.argsort(self.channels, kind="stable")
        numbers = np.empty(len(self), np.int32)
        numbers[order] = np.cumsum(rank_in_group(self.channels)[order] % length == 0)
        return numbers

    @cached_property
    def accounts(self) -> Ints:
        """A number for each message's author. Where no author is named, the conversation stands in for one."""
        return np.where(self.users == MISSING, len(self.authors) + self.conversations, self.users)

    def message_of(self, uses: Ints | int) -> Any:
        return self.starts[1:].searchsorted(np.asarray(uses, self.starts.dtype), "right").astype(np.int32)

    def holding(self, uses: Flags) -> Flags:
        """For each message, whether it has one of these uses."""
        return np.bincount(self.message_of(np.flatnonzero(uses)), minlength=len(self)) > 0

    def uses_of(self, words: Sequence[int] | Ints) -> Ints:
        if len(words) == 1:
            return np.flatnonzero(self.tokens == int(words[0]))
        return np.flatnonzero(np.isin(np.arange(len(self.words)), words)[self.tokens])

    def beside(self, uses: Ints, offset: int) -> Ints:
        """The word `offset` places from each use, or MISSING past the end of its message."""
        places, messages = uses + offset, self.message_of(uses)
        inside = (places >= self.starts[messages]) & (places < self.starts[messages + 1])
        return np.where(inside, self.tokens.take(places, mode="clip"), MISSING)

    def folded(self, message: int) -> Folded:
        """The text that `spans` point into."""
        return fold(self.texts[message][:MAX_TEXT])

    def spelling(self, use: int) -> str:
        """How the word was written here, after folding."""
        start, end = self.spans[use].tolist()
        return self.folded(self.message_of(use)).text[start:end]


def read_corpus(
    messages: Iterable[Message], terms: Iterable[Term], executor: Executor | None = None, progress: Progress = silent
) -> Corpus:
    """Tokenise and count, on the executor if there is one. Each hit of a term becomes a single token."""
    texts, ids, users, channels, times = PackedTexts(), PackedTexts(), array("i"), array("i"), array("d")
    user_numbers, channel_numbers = Numbering(), Numbering()
    for message in messages:
        texts.append(message.text)
        ids.append(message.id or "")
        users.append(user_numbers[message.user])
        channels.append(channel_numbers[message.channel])
        times.append(message.time.timestamp() if message.time else np.nan)
    fields = _read_texts(texts, tuple(terms), executor, progress)
    columns: dict[str, Any] = {"users": np.array(users), "channels": np.array(channels), "times": np.array(times)}
    return Corpus(
        **fields, **columns, texts=texts, ids=ids, authors=[name for name in user_numbers if name is not None]
    )


def concatenate(first: Corpus, second: Corpus) -> Corpus:
    """Append messages that have no author or channel. Words, uses and messages of `first` keep their numbers."""
    numbers = {first.known.get(word, text): word for word, text in enumerate(first.words)}
    keys = [second.known.get(word, text) for word, text in enumerate(second.words)]
    new = [word for word, key in enumerate(keys) if key not in numbers]
    numbers |= {keys[word]: number for number, word in enumerate(new, len(first.words))}
    renumbered = np.array([numbers[key] for key in keys], np.int32)
    names = "spans", "coded", "users", "channels", "times"
    columns: dict[str, Any] = {name: np.concatenate([getattr(first, name), getattr(second, name)]) for name in names}
    return replace(
        first,
        words=first.words + [second.words[word] for word in new],
        known=first.known | {int(renumbered[word]): term for word, term in second.known.items()},
        kinds=np.append(first.kinds, second.kinds[new]),
        tokens=np.append(first.tokens, renumbered[second.tokens]),
        starts=np.append(first.starts, first.starts[-1] + second.starts[1:]),
        texts=PackedTexts(chain(first.texts, second.texts)),
        ids=PackedTexts(chain(first.ids, second.ids)),
        **columns,
    )


def batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """Split texts into batches of bounded count and size, for the workers."""
    batch, size = list[str](), 0
    for text in texts:
        batch.append(text)
        size += len(text)
        if len(batch) >= CHUNK_MESSAGES or size >= _CHUNK_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _read_texts(
    texts: PackedTexts, terms: tuple[Term, ...], executor: Executor | None, progress: Progress
) -> dict[str, Any]:
    """Return the fields of a Corpus that come from the texts. Buffers grow in place, to save a copy."""
    numbers: dict[Word, int] = {}
    counts = np.zeros((0, len(Kind)), int)
    tokens, spans, flags, lengths = array("i"), array("H"), array("b"), array("i", [0])
    for chunk in map_in_order(executor, partial(read_chunk, terms=terms), batches(texts), FEW_CHUNKS):
        renumbered = np.array([numbers.setdefault(word, len(numbers)) for word in chunk.words], np.int32)
        counts = np.pad(counts, ((0, len(numbers) - len(counts)), (0, 0)))
        counts[renumbered] += chunk.counts
        tokens.frombytes(renumbered[chunk.tokens].tobytes())
        spans.frombytes(chunk.spans.tobytes())
        flags.frombytes(chunk.coded.tobytes())
        lengths.extend(chunk.lengths.tolist())
        if len(tokens) > MAX_TOKENS:
            raise IngoError(f"learning can read {MAX_TOKENS:,} words, and these messages have more")
        progress("Reading", len(lengths) - 1, len(texts))

    known = {number: word for word, number in numbers.items() if isinstance(word, Term)}
    words, coded = np.asarray(tokens), np.asarray(flags).view(bool)
    by_chance = np.bincount(words[coded], minlength=len(numbers)) <= _CHANCE_SHARE * counts.sum(axis=1)
    coded &= ~by_chance[words]
    return {
        "words": [word if isinstance(word, str) else fold(word.text).text for word in numbers],
        "known": known,
        "kinds": counts.argmax(axis=1).astype(np.uint8),
        "tokens": words,
        "spans": np.asarray(spans).reshape(-1, 2),
        "coded": coded,
        "starts": np.cumsum(lengths, dtype=np.int32),
    }
