"""Judge a stream of messages on many cores, with the verdicts that one core would give."""

import os
import pickle
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from datetime import datetime
from functools import lru_cache, partial
from itertools import islice, repeat
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import orjson

from ingo_bot.filters import build_filter
from ingo_bot.hooks import installed_plugins
from ingo_filter import Filter, Model, Verdict
from ingo_filter.filter import Request
from ingo_filter.verdict import CLEAN
from ingo_learning.processes import ProcessPool
from ingo_learning.workers import cores, map_in_order
from ingo_lexicon.errors import IngoError
from ingo_lexicon.message import CONTEXT_MESSAGES, Message, with_context
from ingo_lexicon.terms import Term
from ingo_plugins.readers import Record

M = TypeVar("M", bound=Message | Record)

# All set by hand.
BATCH_MESSAGES = 5_000
BATCH_CHARACTERS = 2_000_000
FEW_BATCHES = 6  # so many are done here before workers would have started


class FilterSpec(NamedTuple):
    """The arguments of `build_filter`, in a form that can be sent to a worker."""

    terms: tuple[Term, ...] = ()
    packs: bool = True
    encoder: bool | Path = False
    model: bytes | None = None
    plugins: int = 0  # installed detectors and stages; functions do not all pickle, so each worker loads its own

    @classmethod
    def of(
        cls, terms: Iterable[Term] = (), model: Path | None = None, *, packs: bool = True, encoder: bool | Path = False
    ) -> "FilterSpec":
        """The filter with these terms, the model in a folder, and the installed plugins."""
        weights = Model.load(model).to_bytes() if model else None
        return cls(tuple(terms), packs, encoder, weights, _count_plugins())

    def build(self) -> Filter:
        if _count_plugins() != self.plugins:
            raise IngoError("a worker does not have the same detector plugins as this machine")
        model = Model.from_bytes(self.model) if self.model else None
        return build_filter(self.terms, packs=self.packs, encoder=self.encoder, model=model)


class Judged(NamedTuple, Generic[M]):
    """A batch and its verdicts. Only those that flag are kept whole, as the rest would be slow to send back."""

    messages: list[M]
    scores: list[float]  # to four places
    flagged: dict[int, Verdict]  # by their place in the batch


class _Task(NamedTuple):
    columns: bytes  # the texts, ids, users and channels as JSON, which is many times quicker to write than a pickle
    times: Sequence[datetime | None]  # which cost more to send than all the rest, and so go only to plugins
    context: int  # so many messages at the start were judged in an earlier batch

    def requests(self) -> list[Request]:
        fields = zip(*orjson.loads(self.columns), self.times or repeat(None), strict=False)
        messages = map(tuple.__new__, repeat(Message), fields)  # twice as fast as Message(...)
        return [(m.text, earlier, m.user) for m, earlier in islice(with_context(messages), self.context, None)]


class _Result(NamedTuple):
    scores: list[float]
    flagged: dict[int, Verdict]
    deferred: dict[int, Request]  # the messages that are left to the encoder

    def record(self, verdicts: Iterable[tuple[int, Verdict]]) -> None:
        for place, verdict in verdicts:
            self.scores[place] = round(verdict.score, 4)
            if verdict.flagged:
                self.flagged[place] = verdict


def scan_in_batches(messages: Iterable[M], spec: FilterSpec, executor: Executor | None = None) -> Iterator[Judged[M]]:
    """Judge messages or records in the executor's workers, and yield each batch with its verdicts, in order.

    Local workers leave the few messages that need the encoder to this process, which holds its one copy and runs it
    on every core. A cluster's workers each load their own.
    """
    if spec.encoder:
        from ingo_filter.encoder import set_threads

        set_threads(cores())
    pickled, holder = pickle.dumps(spec), os.getpid() if spec.encoder and isinstance(executor, ProcessPool) else None
    sent: deque[list[M]] = deque()

    def tasks() -> Iterator[_Task]:
        for context, batch in _batches(messages):
            sent.append(batch)
            *columns, times = islice(zip(*context, *batch, strict=True), len(Message._fields))
            yield _Task(orjson.dumps(columns), times if spec.plugins else (), len(context))

    for result in map_in_order(executor, partial(_judge, pickled, holder), tasks(), FEW_BATCHES):
        if result.deferred:
            verdicts = _filter(pickled, defers=False).check_many(result.deferred.values())
            result.record(zip(result.deferred, verdicts, strict=True))
        yield Judged(sent.popleft(), result.scores, dict(sorted(result.flagged.items())))


def _batches(messages: Iterable[M]) -> Iterator[tuple[list[M], list[M]]]:
    """Each batch, after the latest earlier messages of its channels."""
    latest: dict[str | None, list[M]] = {}
    remaining = iter(messages)
    while batch := _take(remaining):
        channels: dict[str | None, list[M]] = defaultdict(list)
        for message in batch:
            channels[message.channel].append(message)
        channels.pop(None, None)
        yield [message for channel in channels for message in latest.get(channel, ())], batch
        latest |= {name: [*latest.get(name, ()), *new][-CONTEXT_MESSAGES:] for name, new in channels.items()}


def _take(messages: Iterator[M]) -> list[M]:
    batch, size = [], 0
    for message in islice(messages, BATCH_MESSAGES):
        batch.append(message)
        if (size := size + len(message.text)) > BATCH_CHARACTERS:
            break
    return batch


def _judge(spec: bytes, holder: int | None, task: _Task) -> _Result:
    """`holder` is the id of the process to which the encoder's work is left, if any."""
    requests = task.requests()
    verdicts = _filter(spec, defers=holder not in (None, os.getpid())).check_many(requests)
    notable = [(place, verdict) for place, verdict in enumerate(verdicts) if verdict is not CLEAN]
    deferred = {place: requests[place] for place, verdict in notable if verdict.needs_encoder}
    result = _Result([0.0] * len(requests), {}, deferred)
    result.record(each for each in notable if each[0] not in deferred)
    return result


@lru_cache(maxsize=1)
def _filter(pickled: bytes, *, defers: bool) -> Filter:
    """Built once in each process. As bytes, a large spec costs a later batch next to nothing."""
    spec: FilterSpec = pickle.loads(pickled)
    return spec._replace(encoder=False).build().marking_doubts() if defers else spec.build()


def _count_plugins() -> int:
    return len(installed_plugins().detectors() + installed_plugins().stages())
