"""Judge a stream of messages on many cores, with the verdicts that one core would give."""

import pickle
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ingo_bot.hooks import Plugins
from ingo_filter import Filter, Verdict
from ingo_lexicon.errors import IngoError
from ingo_lexicon.files import read_lexicon
from ingo_lexicon.message import CONTEXT_MESSAGES, Message, with_context
from ingo_lexicon.model import Model
from ingo_lexicon.terms import Term
from ingo_lexicon.workers import map_in_order

Digest = TypeVar("Digest")
Judged = Iterable[tuple[Message, Verdict]]

CHUNK_MESSAGES = 5_000
CHUNK_CHARACTERS = 2_000_000
FEW_CHUNKS = 6  # are done before workers would have started


class Recipe(NamedTuple):
    """What a worker needs to build the filter."""

    terms: tuple[Term, ...] = ()
    packs: bool = True
    model: bytes | None = None
    detectors: int = 0  # of installed plugins; functions do not all pickle, so each worker loads its own

    @classmethod
    def load(cls, lexicon: Path | None = None, model: Path | None = None, *, packs: bool = True) -> "Recipe":
        terms = tuple(read_lexicon(lexicon)) if lexicon else ()
        return cls(terms, packs, Model.load(model).to_bytes() if model else None, len(Plugins().detectors()))

    def build(self) -> Filter:
        detectors = Plugins().detectors() if self.detectors else []
        if len(detectors) != self.detectors:
            raise IngoError("a worker does not have the same detector plugins as this machine")
        model = Model.from_bytes(self.model) if self.model else None
        return Filter(self.terms, packs=self.packs, model=model, detectors=detectors)


class _Chunk(NamedTuple):
    columns: list[tuple[Any, ...]]  # of the messages' fields, which pickle much faster than the messages
    context: int  # so many at the start were judged in an earlier chunk


def scan_in_chunks(
    messages: Iterable[Message], recipe: Recipe, digest: Callable[[Judged], Digest], executor: Executor | None = None
) -> Iterator[Digest]:
    """What `digest` makes of each run of messages and their verdicts, in order. It runs in the workers."""
    return map_in_order(executor, partial(_judge, pickle.dumps(recipe), digest), _chunks(messages), FEW_CHUNKS)


def flags_only(judged: Judged) -> tuple[int, list[tuple[int, Message, Verdict]]]:
    """A digest: the number of messages, and the flagged ones with their places among them."""
    pairs = list(judged)
    return len(pairs), [(place, message, verdict) for place, (message, verdict) in enumerate(pairs) if verdict.flagged]


def _chunks(messages: Iterable[Message]) -> Iterator[_Chunk]:
    latest: dict[str | None, deque[Message]] = defaultdict(partial(deque, maxlen=CONTEXT_MESSAGES))
    for batch in _batches(messages):
        channels = {message.channel for message in batch} - {None}
        context = [message for channel in channels for message in latest[channel]]
        for message in batch:
            latest[message.channel].append(message)
        yield _Chunk(list(zip(*chain(context, batch), strict=True)), len(context))


def _batches(messages: Iterable[Message]) -> Iterator[list[Message]]:
    batch, size = [], 0
    for message in messages:
        batch.append(message)
        size += len(message.text)
        if len(batch) == CHUNK_MESSAGES or size > CHUNK_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _judge(recipe: bytes, digest: Callable[[Judged], Digest], chunk: _Chunk) -> Digest:
    check = _filter(recipe).check
    messages = islice(with_context(map(Message, *chunk.columns)), chunk.context, None)
    return digest((message, check(message.text, earlier, message.user)) for message, earlier in messages)


@lru_cache(maxsize=1)
def _filter(recipe: bytes) -> Filter:
    """Built once in each worker. As bytes, a large recipe costs a later chunk next to nothing."""
    return Recipe(*pickle.loads(recipe)).build()
