import itertools
import os
import random
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from ingo_filter import Filter, Message, Term, Verdict
from ingo_learning.workers import map_in_order, open_executor
from ingo_lexicon.errors import IngoError
from ingo_lexicon.message import with_context
from ingo_plugins import scanning
from ingo_plugins.scanning import FilterSpec, scan_in_batches

SPEC = FilterSpec((Term("quuxel"),))
LINES = (
    "quuxel here",
    "nice weather",
    "野菜",
    "手押し 都内 在庫あり",
    "カレーを作った",
    "got any green?",
    "3g, cash, dm me",
)


def chat(count):
    chance = random.Random(1)
    return [
        Message(chance.choice(LINES), str(n), chance.choice("ab"), chance.choice(["x", "y", None]))
        for n in range(count)
    ]


def flags(batches):
    return {batch.messages[place].id: verdict for batch in batches for place, verdict in batch.flagged.items()}


def on_one_core(messages):
    return {message.id: verdict for message, verdict in Filter(SPEC.terms).scan(messages) if verdict.flagged}


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(scanning, "BATCH_MESSAGES", 7)


def test_each_batch_carries_its_context(small_batches, monkeypatch):
    seen = []

    def check_many(self, requests):
        contexts = [[message.id for message in earlier] for _, earlier, _ in requests]
        seen.extend(contexts)
        return [Verdict(False, 0.0)] * len(contexts)

    monkeypatch.setattr(Filter, "check_many", check_many)
    expected = [[message.id for message in earlier] for _, earlier in with_context(chat(100))]
    list(scan_in_batches(chat(100), SPEC))
    assert seen == expected
    assert any(seen)


def test_local_processes_give_the_same_verdicts(small_batches):
    with open_executor(processes=2) as executor:
        assert flags(scan_in_batches(chat(300), SPEC, executor)) == on_one_core(chat(300))


def test_local_workers_leave_the_encoder_to_this_process(small_batches, encoder):
    texts = ["you are a worthless idiot", "I never said you are an idiot", "nice weather", "お前なんか消えろ"]
    messages = [Message(text, str(n)) for n, text in enumerate(texts * 15)]
    expected = [verdict for _, verdict in Filter(encoder=encoder).scan(messages[:4])] * 15
    with open_executor(processes=1) as executor:
        batches = list(scan_in_batches(messages, FilterSpec(encoder=encoder), executor))
        assert not executor.submit(eval, "'onnxruntime' in __import__('sys').modules").result()
    assert list(flags(batches)) == [str(n) for n, verdict in enumerate(expected) if verdict.flagged]
    scores = [score for batch in batches for score in batch.scores]
    assert scores == pytest.approx([verdict.score for verdict in expected], abs=0.01)
    assert scores[:4] != pytest.approx([Filter().check(text).score for text in texts], abs=0.001)


def test_input_is_taken_only_as_fast_as_it_is_done():
    numbers = itertools.count()
    with ThreadPoolExecutor(2) as executor:
        assert list(itertools.islice(map_in_order(executor, str, numbers), 3)) == ["0", "1", "2"]
    assert next(numbers) < 25


def test_a_killed_process_is_reported():
    with pytest.raises(IngoError, match="worker process was killed"), open_executor(processes=1) as executor:
        executor.submit(os._exit, 1).result()


def test_a_cluster_gives_the_same_verdicts_though_a_worker_is_killed(small_batches):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        victim = cluster.workers[0].pid

        def messages():
            for number, message in enumerate(chat(400)):
                if number == 150:
                    os.kill(victim, signal.SIGKILL)
                yield message

        with open_executor(cluster.scheduler_address) as executor:
            assert flags(scan_in_batches(messages(), SPEC, executor)) == on_one_core(chat(400))
        assert cluster.workers[0].pid != victim


@pytest.mark.parametrize("address", ["tcp://", "127.0.0.1", "tcp://127.0.0.1:port"])
def test_a_malformed_cluster_address_is_refused_at_once(address):
    with pytest.raises(IngoError, match="HOST:PORT"), open_executor(address):
        pass
