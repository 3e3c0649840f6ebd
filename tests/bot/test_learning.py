"""Suggestions, the schedule, the gate and rollback."""

import asyncio
import os
import random
import signal
import subprocess
import sys
import threading
from concurrent.futures import BrokenExecutor
from functools import partial

import pytest

from bot.chat import ANN, OTHER_ADMIN, SALES, buttons, words
from fakes.loopback import until
from ingo_bot.learning.gate import examine
from ingo_bot.learning.workers import OneOffProcess, offload
from ingo_filter import Filter
from ingo_filter.models.community import Model
from ingo_filter.verdict import Evidence
from ingo_learning.results import Decision
from ingo_lexicon.message import Message
from ingo_lexicon.terms import Mode, Term


@pytest.fixture
async def chat(chat):
    await chat.run("collect on")
    await chat.fill(SALES)
    return chat


def model_in_service(chat):
    return chat.bot.communities.loaded[chat.id].model


def trade_talk():
    pick = random.Random(0).choice
    offers = ["selling {} tonight dm me", "fresh {} in stock 20 a gram", "who sells {} need a gram", "got {} cheap, dm"]
    talk = ["how was the {}", "i liked the {} a lot", "the {} starts at nine", "anyone up for the {} later"]
    for n in range(600):
        drug, pastime = pick(["zorblax", "zorblax", "quuxel"]), pick(["film", "match", "concert", "quiz", "lecture"])
        yield f"user{n % 37}", pick(offers).format(drug) + f" {n}" if n % 8 == 0 else pick(talk).format(pastime)


async def test_the_real_learner_in_its_own_process_suggests_a_new_codeword(chat):
    chat.executor = OneOffProcess
    await chat.fill(trade_talk())
    chat.clock.advance(days=1)
    await chat.restart()
    await chat.bot.trainer.run_due()
    await chat.bot.idle()
    await chat.run("approve quuxel")
    assert "“quuxel”" in await chat.run("check selling quuxel tonight dm me")


async def test_a_dask_cluster_learns_the_same_model_though_its_worker_is_killed(chat, expect_errors):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    await chat.fill(trade_talk())
    await chat.run("retrain")
    async with distributed.LocalCluster(1, 1, protocol="tcp", asynchronous=True, **options) as cluster:
        chat.executor = OneOffProcess
        await chat.restart(cluster=cluster.scheduler_address)
        retraining = asyncio.create_task(chat.run("retrain"))
        await until(lambda: any(worker.processing for worker in cluster.scheduler.workers.values()))
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        await retraining
    here, there = await chat.stored(lambda records: [records.runs.model(version) for version in (1, 2)])
    assert here and here == there


async def test_cancelling_a_job_kills_its_process(tmp_path):
    script = "import os, time; open(path, 'w').write(str(os.getpid())); time.sleep(600)"
    job = asyncio.create_task(offload(OneOffProcess, exec, script, {"path": (path := tmp_path / "pid")}))
    await until(lambda: path.exists() and path.read_text())
    job.cancel()
    with pytest.raises(ProcessLookupError):
        await until(lambda: os.kill(int(path.read_text()), 0))


async def test_word_shows_how_words_are_used_and_ranks_them(chat):
    await chat.fill(trade_talk())
    ranking, *cards = (await chat.ask("word nowhere film")).cards
    assert ranking.text == "film > nowhere"
    assert "A standard word" in words(cards[0])
    assert "People 0." in words(cards[0])
    assert "does not occur" in words(cards[1])


async def test_too_little_data_says_what_is_missing_once(chat):
    for _ in range(3):
        chat.clock.advance(days=1)
        await chat.bot.trainer.run_due()
    await chat.bot.idle()
    [card] = chat.cards
    assert "needs 100 messages" in words(card)
    await chat.run("setup ja")
    await chat.run("retrain")
    assert "100件のメッセージが必要" in words(chat.cards[-1])


async def test_a_suggestion_can_be_judged_at_a_glance_and_applies_once_approved(chat, learner):
    await chat.run("retrain")
    card = chat.cards[0]
    for part in ("quuxel", "used like “zorblax”", "who has [quuxel]", "people: 3", "▁▃█", "Proposed mode: always"):
        assert part in words(card)
    assert "Would have flagged 3 messages in 1 day" in words(card)
    assert list(buttons(card)) == ["Approve", "Watch", "Reject"]
    assert await chat.say("quuxel") is None
    assert "Only moderators" in words(await chat.click(card, "Approve", ANN))
    await chat.click(card, "Approve")
    assert "already been approved" in words(await chat.click(card, "Reject", OTHER_ADMIN))
    assert "Approved · @admin" in words(chat.cards[0])
    assert await chat.say("quuxel")
    await chat.restart()
    assert await chat.say("quuxel")
    await chat.run("retrain")
    assert "quuxel" in [term.text for term in learner.runs[-1].terms]


async def test_a_rejection_sticks_and_teaches(chat, learner):
    await chat.run("retrain")
    assert await chat.bot.complete(chat.caller(), "reject", "term", "q") == ["quuxel"]
    await chat.run("reject QUUXEL")
    await chat.run("retrain")
    assert learner.runs[-1].rejected == ["quuxel"]
    assert "No suggestion" in await chat.run("suggestions")


async def test_a_watched_word_flags_nothing_and_returns_when_its_use_grows(chat, learner):
    def posted():
        return sum("New codeword" in card.title for card in chat.cards)

    await chat.run("retrain")
    await chat.click(chat.cards[0], "Watch")
    assert await chat.say("quuxel") is None
    await chat.run("retrain")
    assert posted() == 1
    await chat.fill(SALES)
    await chat.run("retrain")
    assert posted() == 2


async def test_a_proposed_seed_goes_through_the_queue(chat, learner):
    learner.finds, learner.seeds = {}, ["weather"]
    await chat.run("retrain")
    assert chat.cards[0].title == "New seed word? weather"
    assert "weather" not in await chat.run("list")
    await chat.click(chat.cards[0], "Approve")
    assert await chat.say("weather") is None
    await chat.run("retrain")
    assert ("weather", Mode.SEED) in [(term.text, term.mode) for term in learner.runs[-1].terms]


async def test_the_schedule_is_daily_catches_up_once_and_is_quiet_when_nothing_is_there(chat, learner):
    learner.finds = {"absent": Mode.ALWAYS}
    await chat.bot.trainer.run_due()
    assert learner.runs == []
    await chat.stop()
    chat.clock.advance(days=5)
    await chat.start()
    await until(lambda: learner.runs)  # the real scheduler starts it
    await chat.bot.idle()
    await chat.bot.trainer.run_due()
    assert len(learner.runs) == 1
    assert chat.cards == []


async def test_decisions_feed_the_learner_but_some_are_held_out(chat, learner):
    for number in range(40):
        await chat.fill([("eve", f"zorblax {number}")])
        await chat.click(chat.cards[-1], "Confirm" if number % 2 else "Not harmful")
    await chat.run("retrain")
    given = learner.runs[0].decisions
    assert all(harmful == bool(int(text.split()[1]) % 2) for text, harmful in given)
    figures = await chat.stored(lambda records: records.runs.history()[0].figures)
    assert figures["held_out"] == 40 - len(given) > 0


def flagging(word):
    def detector(reading):
        return [Evidence("harm", None, "insult", 0, 1, 0.9)] if word in reading.text else []

    return Filter(packs=False, detectors=[detector])


def test_the_gate():
    old, talk = Filter(packs=False), [Message("hello there")] * 100 + [Message("you blorp")] * 2
    held_out = [Decision("blorp", True), Decision("kitten", False)]
    assert examine(old, flagging("blorp"), held_out, talk)[0] == "accepted"
    assert examine(old, flagging("kitten"), held_out, talk)[0] == "worse"
    assert examine(flagging("blorp"), old, held_out, talk)[0] == "worse"
    assert examine(old, flagging("hello"), held_out, talk)[0] == "floods"
    assert examine(old, Filter([Term("hello")], packs=False), held_out, talk)[0] == "floods"


async def test_a_model_that_floods_stays_out_of_service(chat, learner):
    await chat.fill((f"user{n}", "nice weather") for n in range(20))
    learner.model = Model(harm={"en": {"weather": 50.0}})
    await chat.run("retrain")
    assert "held back" in words(chat.cards[-1])
    assert await chat.say("nice weather") is None


async def test_rollback_steps_back_through_the_versions(chat, learner):
    models = [Model(harm={"en": {"unused": float(n)}}) for n in (1, 2)]
    for learner.model in models:
        await chat.run("retrain")
    assert model_in_service(chat).harm == models[1].harm
    assert "v1 is back in service" in await chat.run("rollback")
    await chat.restart()
    await chat.run("status")
    assert model_in_service(chat).harm == models[0].harm
    await chat.run("rollback")
    assert model_in_service(chat) is None
    assert "nothing to roll back" in await chat.run("rollback")


@pytest.mark.parametrize(
    ("error", "told"), [(ValueError("nice weather"), "ValueError"), (BrokenExecutor(), "was killed")]
)
async def test_a_failed_run_leaves_the_old_model_and_says_so(chat, learner, caplog, expect_errors, error, told):
    def fail():
        raise error

    await chat.run("retrain")
    learner.before = fail
    await chat.run("retrain")
    assert told in words(chat.cards[-1])
    assert "Model: v1" in await chat.run("status")
    assert "weather" not in caplog.text + words(chat.cards[-1])


async def test_a_run_cut_off_by_a_restart_is_reported(chat, learner):
    started, release = threading.Event(), threading.Event()
    learner.before = lambda: (started.set(), release.wait(30))
    await chat.bot.command(chat.caller(), "retrain", {})
    await asyncio.to_thread(started.wait, 30)
    assert "already under way" in words(await chat.bot.command(chat.caller(), "retrain", {}))
    await chat.restart()
    release.set()
    assert [card.title for card in chat.cards] == ["Retraining was interrupted"]


async def test_the_worker_is_another_process_whose_errors_and_death_are_reported():
    assert await offload(OneOffProcess, os.getpid) != os.getpid()
    with pytest.raises(ValueError):
        await offload(OneOffProcess, int, "x")
    with pytest.raises(BrokenExecutor):
        await offload(OneOffProcess, os._exit, 1)


async def test_a_run_that_could_not_look_for_codewords_says_why_once(chat):
    await chat.fill((f"user{n % 9}", f"the film starts at {n}") for n in range(120))
    for _ in range(2):
        chat.clock.advance(days=1)
        await chat.bot.trainer.run_due()
    await chat.bot.idle()
    [card] = chat.cards
    assert card.title == "Too little data to find new codewords yet"
    assert "known" in card.text
    assert model_in_service(chat) is not None


async def test_approving_a_word_that_was_added_by_hand_meanwhile_keeps_that_entry(chat, learner):
    await chat.run("retrain")
    await chat.run("add quuxel threat context high backtest:skip")
    await chat.click(chat.cards[0], "Approve")
    assert "quuxel — Threat · context · severity high" in await chat.run("list")


@pytest.mark.skipif(not hasattr(os, "SCHED_IDLE"), reason="Linux only")
async def test_a_worker_gives_way_to_the_bot(monkeypatch):
    asked = []
    monkeypatch.setattr(os, "sched_setscheduler", lambda pid, policy, _: asked.append(policy))  # so as not to starve
    assert await offload(OneOffProcess, os.nice, 0) >= 10
    await offload(partial(OneOffProcess, when_idle=True), int)
    assert asked == [os.SCHED_IDLE]


def test_a_worker_whose_job_is_cancelled_before_it_is_sent_leaves_quietly():
    done = subprocess.run([sys.executable, "-m", "ingo_bot.learning.worker"], input=b"", capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
