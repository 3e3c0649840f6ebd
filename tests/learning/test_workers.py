import os
import signal

import pytest

from ingo_learning.run import learn
from ingo_learning.workers import open_executor
from ingo_lexicon.terms import Mode, Term
from learning.chats import ENGLISH, chat, known_terms

MESSAGES = chat(ENGLISH, {"walnut": 15, "grass": 15}, size=600)
TERMS = [*known_terms(ENGLISH), Term("grass", "drugs", Mode.CONTEXT), Term("cops", "insult", Mode.SEED)]


@pytest.fixture(scope="module")
def alone():
    learned = learn(MESSAGES, TERMS)
    assert learned.suggestions[0].term == "walnut"
    assert learned.model.polarity and learned.model.senses.tables
    return learned


@pytest.fixture
def small_chunks(alone, monkeypatch):
    monkeypatch.setattr("ingo_learning.corpus.CHUNK_MESSAGES", 25)


def test_local_processes_learn_the_same(alone, small_chunks):
    assert learn(MESSAGES, TERMS, workers=open_executor(processes=2)) == alone


def test_a_cluster_learns_the_same_though_workers_are_killed(alone, small_chunks):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        victims = {("Reading", 100): cluster.workers[0].pid, ("Counting phrases", 100): cluster.workers[1].pid}

        def progress(stage, done, total):
            if victim := victims.pop((stage, done), None):
                os.kill(victim, signal.SIGKILL)

        assert learn(MESSAGES, TERMS, progress=progress, workers=open_executor(cluster.scheduler_address)) == alone
        assert not victims
