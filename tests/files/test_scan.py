import itertools
import json
import os
import random
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from files.commands import ingo, verdicts
from files.exports import SLACK, zipped
from ingo_filter import Filter, Message, Term
from ingo_learning.workers import map_in_order, open_executor
from ingo_lexicon.errors import IngoError
from ingo_plugins import scanning
from ingo_plugins.scanning import Recipe, flags_only, scan_in_chunks

RECIPE = Recipe((Term("quuxel"),))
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


def flags(chunks):
    return {batch[place].id: verdict for batch, found in chunks for place, verdict in found.items()}


def on_one_core(messages):
    return {message.id: verdict for message, verdict in Filter(RECIPE.terms).scan(messages) if verdict.flagged}


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(scanning, "CHUNK_MESSAGES", 7)


def test_json(tmp_path):
    (tmp_path / "ours.csv").write_text("term,category,mode\nquuxel,drugs,always\n")
    piped = '{"id": "x", "text": "buy ＱＵＵＸＥＬ"}\n{"text": "cocaine"}\n'.encode()
    first, second = verdicts(ingo("scan", "-", "--json", "--no-packs", "--lexicon", tmp_path / "ours.csv", stdin=piped))
    assert (first["id"], first["flagged"]) == ("x", True)
    assert first["evidence"][0].items() >= {"signal": "term", "term": "quuxel", "start": 4, "end": 10}.items()
    assert second == {"id": "2", "flagged": False, "score": 0, "evidence": []}


def test_the_list_marks_hits_and_keeps_text_as_text(tmp_path):
    (tmp_path / "ours.txt").write_text("quuxel\n")
    piped = json.dumps({"text": "[red]\x1b[2J quuxel\n" + "x" * 500, "channel": "a\x1bb"}) + '\n{"text": "hello"}\n'
    shown = ingo("scan", "-", "--lexicon", tmp_path / "ours.txt", stdin=piped.encode()).stdout
    assert "[red]\ufffd[2J 【quuxel】 xxx" in shown
    assert "\x1b" not in shown
    assert shown.endswith("x…\n\n1 of 2 messages flagged (50.00%)\nCategories: custom 1\nCommonest terms: quuxel 1\n")


def test_a_zip_on_standard_input():
    assert len(verdicts(ingo("scan", "-", "--json", stdin=zipped(SLACK)))) == 4


def test_an_ambiguous_date_needs_the_option():
    piped = b"text,date\nhello,01/02/2024\n"
    assert "standard input, line 2: '01/02/2024' could be" in ingo("scan", "-", stdin=piped).stderr
    assert ingo("scan", "-", "--dates", "day-first", stdin=piped).stdout == "0 of 1 message flagged\n"


def test_each_chunk_carries_its_context(small_chunks, monkeypatch):
    seen = []
    monkeypatch.setattr(Filter, "check", lambda self, text, earlier, user: seen.append([m.id for m in earlier]))
    list(Filter().scan(chat(100)))
    expected, seen = seen, []
    list(scan_in_chunks(chat(100), RECIPE, list))
    assert seen == expected
    assert any(seen)


def test_local_processes_give_the_same_verdicts(small_chunks):
    with open_executor(processes=2) as executor:
        assert flags(scan_in_chunks(chat(300), RECIPE, flags_only, executor)) == on_one_core(chat(300))


def test_input_is_taken_only_as_fast_as_it_is_done():
    numbers = itertools.count()
    with ThreadPoolExecutor(2) as executor:
        assert list(itertools.islice(map_in_order(executor, str, numbers), 3)) == ["0", "1", "2"]
    assert next(numbers) < 25


def test_a_killed_process_is_reported():
    with pytest.raises(IngoError, match="worker process was killed"), open_executor(processes=1) as executor:
        executor.submit(os._exit, 1).result()


def test_a_cluster_gives_the_same_verdicts_though_a_worker_is_killed(small_chunks):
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
            assert flags(scan_in_chunks(messages(), RECIPE, flags_only, executor)) == on_one_core(chat(400))
        assert cluster.workers[0].pid != victim


@pytest.mark.parametrize("address", ["tcp://", "127.0.0.1", "tcp://127.0.0.1:port"])
def test_a_malformed_cluster_address_is_refused_at_once(address):
    with pytest.raises(IngoError, match="HOST:PORT"), open_executor(address):
        pass
