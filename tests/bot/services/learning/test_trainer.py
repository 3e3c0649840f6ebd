import asyncio
import os
import random
import signal
import threading
from concurrent.futures import BrokenExecutor

import pytest

from bot.chat import model_in_service, trade_talk, words
from fakes.loopback import until
from ingo_bot.events import Member
from ingo_cli.tour import sample_chat
from ingo_learning.workers import ProcessPool
from ingo_lexicon.terms import Mode


async def test_the_real_learner_in_its_own_process_suggests_a_new_codeword(chat):
    chat.executor = lambda priority: ProcessPool()  # at idle priority, a busy machine would starve it
    for channel, user, text in sample_chat("en"):
        chat.clock.advance(minutes=1)
        await chat.bot.receive(chat.post(text, Member(user), channel))
    chat.clock.advance(days=1)
    await chat.restart()
    await chat.bot.services.trainer.run_due()
    await chat.bot.idle()
    assert "Added “basil”" in await chat.run("approve basil")
    assert model_in_service(chat) is not None


async def test_a_dask_cluster_learns_the_same_model_though_its_worker_is_killed(chat, expect_errors):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    await chat.fill(trade_talk())
    await chat.run("retrain")
    async with distributed.LocalCluster(1, 1, protocol="tcp", asynchronous=True, **options) as cluster:
        chat.executor = ProcessPool
        await chat.restart(cluster=cluster.scheduler_address)
        retraining = asyncio.create_task(chat.run("retrain"))
        await until(lambda: any(worker.processing for worker in cluster.scheduler.workers.values()))
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        await retraining
    here, there = await chat.stored(lambda records: [records.runs.model(version) for version in (1, 2)])
    assert here and here == there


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
        await chat.bot.services.trainer.run_due()
    await chat.bot.idle()
    [card] = chat.cards
    assert "needs 100 messages" in words(card)
    await chat.run("setup ja")
    await chat.run("retrain")
    assert "100件のメッセージが必要" in words(chat.cards[-1])


async def test_the_schedule_is_daily_catches_up_once_and_is_quiet_when_nothing_is_there(chat, learner):
    learner.finds = {"absent": Mode.ALWAYS}
    await chat.bot.services.trainer.run_due()
    assert learner.runs == []
    await chat.stop()
    chat.clock.advance(days=5)
    await chat.start()
    await until(lambda: learner.runs)  # the real scheduler starts it
    await chat.bot.idle()
    await chat.bot.services.trainer.run_due()
    assert len(learner.runs) == 1
    assert chat.cards == []


async def test_decisions_feed_the_learner_but_some_are_held_out(chat, learner):
    for number in range(40):
        await chat.fill([("eve", f"zorblax {number} {random.Random(number).randbytes(6).hex()}")])
        await chat.click(chat.cards[-1], "Confirm" if number % 2 else "Not harmful")
    await chat.run("retrain")
    given = learner.runs[0].decisions
    assert all(decision.harmful == bool(int(decision.text.split()[1]) % 2) for decision in given)
    figures = await chat.stored(lambda records: records.runs.history()[0].figures)
    assert figures["held_out"] == 40 - len(given) > 0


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


async def test_a_scheduled_run_on_talk_with_no_known_term_looks_anyway_and_posts_nothing(chat):
    await chat.fill((f"user{n % 9}", f"the film starts at {n}") for n in range(120))
    for _ in range(2):
        chat.clock.advance(days=1)
        await chat.bot.services.trainer.run_due()
    await chat.bot.idle()
    assert not chat.cards
    assert model_in_service(chat) is not None
