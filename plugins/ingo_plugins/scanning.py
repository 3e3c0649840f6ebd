"""Judge a stream of messages on many cores, with the verdicts that one core would give."""

import pickle
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from functools import lru_cache, partial
from itertools import islice, repeat
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ingo_bot.filters import build_filter
from ingo_bot.hooks import installed_plugins
from ingo_filter import Filter, Verdict
from ingo_filter.models.community import Model
from ingo_learning.workers import map_in_order
from ingo_lexicon.errors import IngoError
from ingo_lexicon.formats import read_lexicon
from ingo_lexicon.message import CONTEXT_MESSAGES, Message, with_context
from ingo_lexicon.terms import Term

Digest = TypeVar("Digest")
Judged = Iterable[tuple[Message, Verdict]]

CHUNK_MESSAGES = 5_000
CHUNK_CHARACTERS = 2_000_000
FEW_CHUNKS = 6  # are done before workers would have started


class FilterSpec(NamedTuple):
    """The arguments of `build_filter`, in a form that can be sent to a worker."""

    terms: tuple[Term, ...] = ()
    packs: bool = True
    model: bytes | None = None
    plugins: int = 0  # installed detectors and stages; functions do not all pickle, so each worker loads its own

    @classmethod
    def load(cls, lexicon: Path | None = None, model: Path | None = None, *, packs: bool = True) -> "FilterSpec":
        terms = tuple(read_lexicon(lexicon)) if lexicon else ()
        return cls(terms, packs, Model.load(model).to_bytes() if model else None, _count_plugins())

    def build(self) -> Filter:
        if _count_plugins() != self.plugins:
            raise IngoError("a worker does not have the same detector plugins as this machine")
        return build_filter(self.terms, packs=self.packs, model=Model.from_bytes(self.model) if self.model else None)


Recipe = FilterSpec


def _count_plugins() -> int:
    return len(installed_plugins().detectors() + installed_plugins().stages())


class _Chunk(NamedTuple):
    columns: list[tuple[Any, ...]]  # of the messages' fields, which pickle much faster than the messages
    context: int  # so many at the start were judged in an earlier chunk


def scan_in_chunks(
    messages: Iterable[Message], spec: FilterSpec, digest: Callable[[Judged], Digest], executor: Executor | None = None
) -> Iterator[tuple[list[Message], Digest]]:
    """Each run of messages in order, with what `digest` made of their verdicts in a worker.

    Times cost more to send than all the rest, so workers get them only if a plugin's detector might look.
    """
    sent: deque[list[Message]] = deque()

    def chunks() -> Iterator[_Chunk]:
        for context, batch in _batches(messages):
            sent.append(batch)
            *columns, times = zip(*context, *batch, strict=True)
            yield _Chunk([*columns, times if spec.plugins else (None,) * len(times)], len(context))

    for result in map_in_order(executor, partial(_judge, pickle.dumps(spec), digest), chunks(), FEW_CHUNKS):
        yield sent.popleft(), result


def flags_only(judged: Judged) -> dict[int, Verdict]:
    """A digest: the verdicts that flag, by their place in the run."""
    return {place: verdict for place, (_, verdict) in enumerate(judged) if verdict.flagged}


def _batches(messages: Iterable[Message]) -> Iterator[tuple[list[Message], list[Message]]]:
    """Runs of messages, each after the latest earlier ones of its channels."""
    latest: dict[str | None, list[Message]] = {}
    messages = iter(messages)
    while batch := _take(messages):
        channels = defaultdict(list)
        for message in batch:
            channels[message.channel].append(message)
        channels.pop(None, None)
        yield [message for channel in channels for message in latest.get(channel, ())], batch
        for channel, new in channels.items():
            latest[channel] = [*latest.get(channel, ()), *new[-CONTEXT_MESSAGES:]][-CONTEXT_MESSAGES:]


def _take(messages: Iterator[Message]) -> list[Message]:
    batch, size = [], 0
    for message in islice(messages, CHUNK_MESSAGES):
        batch.append(message)
        if (size := size + len(message.text)) > CHUNK_CHARACTERS:
            break
    return batch


def _judge(spec: bytes, digest: Callable[[Judged], Digest], chunk: _Chunk) -> Digest:
    messages = map(tuple.__new__, repeat(Message), zip(*chunk.columns, strict=True))  # twice as fast as Message(...)
    pairs = list(islice(with_context(messages), chunk.context, None))
    verdicts = _filter(spec).check_many((message.text, earlier, message.user) for message, earlier in pairs)
    return digest(zip((message for message, _ in pairs), verdicts, strict=True))


@lru_cache(maxsize=1)
def _filter(spec: bytes) -> Filter:
    """Built once in each worker. As bytes, a large spec costs a later chunk next to nothing."""
    return FilterSpec(*pickle.loads(spec)).build()
