"""Discord without permission to train: words are counted and shipped models read, and nothing is fitted."""

import pytest

from bot.chat import BOB, SALES, model_in_service, trade_talk, without_fitting, words
from ingo_learning.workers import ProcessPool


@pytest.fixture
async def chat(open_chat):
    chat = await open_chat("discord")
    assert "Nothing is trained" in await chat.run("collect on")
    return chat


class WatchedPool(ProcessPool):
    def submit(self, work, /, *arguments):
        return super().submit(without_fitting, work, *arguments)


async def test_no_fitting_routine_sees_its_text(chat):
    chat.executor = WatchedPool
    await chat.restart()
    await chat.fill(trade_talk())
    await chat.click(await chat.ask("queue"), "Confirm")
    await chat.run("retrain")
    assert "trained nothing" in words(chat.cards[-1])
    assert "A standard word" in await chat.run("word film")
    assert "Many people here use this" in await chat.run("add film")
    assert model_in_service(chat) is None
    assert await chat.stored(lambda records: records.column("select id from runs where model is not null")) == []


async def test_it_gets_scheduled_suggestions_and_the_run_gets_no_decision(chat, learner):
    await chat.fill(SALES)
    await chat.click(await chat.say("zorblax"), "Confirm")
    chat.clock.advance(days=1)
    await chat.bot.services.trainer.run_due()
    await chat.bot.idle()
    [run] = learner.runs
    assert (run.frozen, run.decisions, run.names) == (True, [], ["Ann"])
    assert "Would have flagged 3 messages" in words(chat.cards[-1])
    await chat.click(chat.cards[-1], "Approve")
    assert await chat.say("quuxel")
    assert model_in_service(chat) is None


async def test_a_run_reuses_what_the_last_computed_for_as_long_as_its_message_is_kept(chat, learner):
    async def cached():
        await chat.run("retrain")
        return learner.runs[-1].cache

    posts = [chat.post(text, id=text) for text in ("kept", "edited", "deleted")]
    for post in posts:
        await chat.send(post)
    learner.cache = {"1": b"marmalade", "2": b"b", "3": b"c", "99": b"of no message"}
    await chat.run("retrain")
    learner.cache = {}
    assert b"marmalade" not in chat.bytes_on_disk()
    await chat.send(chat.post("changed", id="edited", edited=True))
    await chat.bot.deleted(chat.id, "general", ["deleted"])
    assert await cached() == {"1": b"marmalade"}
    await chat.run("forget-me", BOB)
    assert await cached() == {}
