import asyncio
import threading
from types import SimpleNamespace

import pytest

from ingo_filter import Filter, Verdict
from ingo_plugins.http.batching import Batcher, Checker
from ingo_plugins.http.errors import Overloaded


class Held:
    """A `check_many` that echoes its batch, records it, and waits until it is released."""

    def __init__(self):
        self.batches, self.entered, self.released = [], threading.Event(), threading.Event()

    def __call__(self, batch):
        self.batches.append(batch)
        self.entered.set()
        assert self.released.wait(60)
        return [1 / 0 if each == "bad" else each for each in batch]

    async def start(self, check):
        task = asyncio.create_task(check)
        await asyncio.to_thread(self.entered.wait, 60)
        return task


async def test_requests_that_arrive_during_a_call_share_the_next_and_a_large_one_takes_turns():
    batcher = Batcher(held := Held(), chunk=2, capacity=100)
    large = await held.start(batcher.check([1, 2, 3, 4, 5]))
    small = [asyncio.create_task(batcher.check([letter])) for letter in "ab"]
    await asyncio.sleep(0)
    held.released.set()
    assert await asyncio.gather(large, *small) == [[1, 2, 3, 4, 5], ["a"], ["b"]]
    assert held.batches == [[1, 2], ["a", "b"], [3, 4], [5]]


async def test_a_full_queue_refuses_until_a_client_hangs_up():
    batcher = Batcher(held := Held(), chunk=2, capacity=3)
    first = await held.start(batcher.check([1, 2, 3]))
    with pytest.raises(Overloaded):
        await batcher.check([4])
    first.cancel()
    await asyncio.sleep(0)
    held.released.set()
    assert await batcher.check([4]) == [4]
    assert held.batches == [[1, 2], [4]]


async def test_a_failure_does_not_stop_later_requests():
    batcher = Batcher(held := Held(), chunk=2, capacity=3)
    held.released.set()
    with pytest.raises(ZeroDivisionError):
        await batcher.check(["bad"])
    assert await batcher.check([1]) == [1]


async def test_a_plain_message_does_not_wait_for_the_encoder():
    quick = SimpleNamespace(check_many=lambda batch: [Verdict(False, 0, needs_encoder=r[0] == "hm") for r in batch])
    checker = Checker(SimpleNamespace(quick=quick, check_many=(held := Held())))
    doubtful = await held.start(checker.check([("hi", (), None), ("hm", (), None)]))
    assert await checker.check([("hi", (), None)]) == [Verdict(False, 0)]
    held.released.set()
    assert await doubtful == [Verdict(False, 0), ("hm", (), None)]


async def test_with_the_encoder_the_verdicts_are_the_librarys(encoder):
    filter = Filter(encoder=encoder)
    requests = [(text, (), None) for text in ("you are not an idiot at all", "good morning", "お前はバカだ")]
    verdicts = await Checker(filter).check(requests)
    for verdict, expected in zip(verdicts, filter.check_many(requests), strict=True):
        assert (verdict.flagged, verdict.score) == (expected.flagged, pytest.approx(expected.score, abs=0.05))
        assert not verdict.needs_encoder
