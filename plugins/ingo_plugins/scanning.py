"""Judge a stream of messages on many cores, with the verdicts that one core would give."""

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
from ingo_learning.workers import map_in_order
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
    model: bytes | None = None
    plugins: int = 0  # installed detectors and stages; functions do not all pickle, so each worker loads its own

    @classmethod
    def of(cls, terms: Iterable[Term] = (), model: Path | None = None, *, packs: bool = True) -> "FilterSpec":
        """The filter with these terms, the model in a folder, and the installed plugins."""
        return cls(tuple(terms), packs, Model.load(model).to_bytes() if model else None, _count_plugins())

    def build(self) -> Filter:
        if _count_plugins() != self.plugins:
            raise IngoError("a worker does not have the same detector plugins as this machine")
        return build_filter(self.terms, packs=self.packs, model=Model.from_bytes(self.model) if self.model else None)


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


def scan_in_batches(messages: Iterable[M], spec: FilterSpec, executor: Executor | None = None) -> Iterator[Judged[M]]:
    """Judge messages or records in the executor's workers, and yield each batch with its verdicts, in order."""
    sent: deque[list[M]] = deque()

    def tasks() -> Iterator[_Task]:
        for context, batch in _batches(messages):
            sent.append(batch)
            *columns, times = islice(zip(*context, *batch, strict=True), len(Message._fields))
            yield _Task(orjson.dumps(columns), times if spec.plugins else (), len(context))

    for scores, flagged in map_in_order(executor, partial(_judge, pickle.dumps(spec)), tasks(), FEW_BATCHES):
        yield Judged(sent.popleft(), scores, flagged)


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


def _judge(spec: bytes, task: _Task) -> tuple[list[float], dict[int, Verdict]]:
    verdicts = _filter(spec).check_many(task.requests())
    flagged = {place: verdict for place, verdict in enumerate(verdicts) if verdict.flagged}
    return [verdict.score and round(verdict.score, 4) for verdict in verdicts], flagged


@lru_cache(maxsize=1)
def _filter(spec: bytes) -> Filter:
    """Built once in each worker. As bytes, a large spec costs a later batch next to nothing."""
    return FilterSpec(*pickle.loads(spec)).build()


def _count_plugins() -> int:
    return len(installed_plugins().detectors() + installed_plugins().stages())
