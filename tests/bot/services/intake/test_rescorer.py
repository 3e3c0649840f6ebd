"""The encoder in the bot."""

import asyncio
import threading
from dataclasses import replace

import pytest

from bot.chat import words
from fakes.loopback import until
from ingo_bot.events import Member
from ingo_bot.services.intake import rescorer
from ingo_filter import Filter
from ingo_lexicon.errors import IngoError


class SlowEncoder:
    """Stands in for the encoder's stage, which it holds up until released. It clears every finding."""

    def __init__(self):
        self.batches, self.threads, self.released = [], set(), threading.Event()

    def __call__(self, *arguments):
        self.batches.append([reading.text for reading in arguments[-1]])
        self.threads.add(threading.get_ident())
        self.released.wait(30)
        for reading in arguments[-1]:
            reading.findings = [] if "harmless" in reading.text else reading.findings


@pytest.fixture
async def slow(chat, monkeypatch):
    monkeypatch.setattr("ingo_bot.bot.available_encoder", lambda setting: setting)
    monkeypatch.setattr("ingo_filter.filter.load_encoder", lambda _: object())
    monkeypatch.setattr("ingo_filter.filter.rescore", stage := SlowEncoder())
    monkeypatch.setattr(rescorer, "LONGEST_WAIT", 60)
    stage.released.set()
    await chat.restart(encoder=True)
    await chat.run("policy set all delete")
    stage.batches.clear()
    stage.threads.clear()
    stage.released.clear()
    yield stage
    stage.released.set()


def insults(chat, count, text="you are a fucking idiot"):
    return [chat.post(f"{text} {'abcdefghij'[n] * 9}", Member(f"user{n}"), f"c{n}", id=str(n)) for n in range(count)]


async def test_doubted_messages_are_read_in_batches_off_the_event_loop(chat, slow):
    receiving = asyncio.gather(*map(chat.bot.receive, insults(chat, 3, "you are a harmless fucking idiot")))
    await until(lambda: slow.batches)
    await chat.bot.receive(chat.post("good morning"))  # neither waits for the encoder
    assert "In use" in words(await chat.bot.command(chat.caller(), "status", {}))
    slow.released.set()
    await receiving
    await chat.bot.idle()
    assert ([len(batch) for batch in slow.batches], chat.cards) == ([3], [])
    assert threading.get_ident() not in slow.threads


@pytest.mark.parametrize(
    ("limit", "value", "deleted"), [("MOST_WAITING", 1, [("delete", "0")]), ("LONGEST_WAIT", 0, [])]
)
async def test_under_overload_the_quick_verdict_stands_only_alerts_and_is_counted(
    chat, slow, monkeypatch, limit, value, deleted
):
    monkeypatch.setattr(rescorer, limit, value)
    receiving = asyncio.gather(*map(chat.bot.receive, insults(chat, 3)))
    await until(lambda: len(chat.cards) == 3 - len(deleted))
    slow.released.set()
    await receiving
    await chat.bot.idle()
    assert (len(chat.cards), chat.service.actions) == (3, deleted)
    assert f"since the last start: {3 - len(deleted)}" in await chat.run("status")
    assert f"ingo_encoder_skipped_total {3 - len(deleted)}" in await chat.bot.monitor.metrics()


async def test_an_edit_does_not_overtake_its_message(chat, slow):
    [post] = insults(chat, 1)
    receiving = asyncio.gather(*map(chat.bot.receive, (post, replace(post, text="good morning", edited=True))))
    await until(lambda: slow.batches)
    slow.released.set()
    await receiving
    await chat.bot.idle()
    assert "good morning" in words(chat.cards[0])


async def test_an_encoder_that_cannot_be_had_is_shown_and_the_quick_model_goes_on(chat, monkeypatch):
    def offline(*_):
        raise IngoError("no network")

    monkeypatch.setattr("ingo_filter.encoder.load_classifier", offline)
    await chat.restart(encoder=True)
    assert "encoder could not be loaded" in await chat.run("status")
    assert await chat.say("zorblax")


async def test_the_real_encoder_gives_the_librarys_verdicts(encoder, open_chat):
    chat, library = await open_chat(encoder=encoder), Filter(encoder=encoder)
    for text in (
        "you are a fucking idiot",
        "you are not an idiot, you did well",
        "お前はバカじゃないよ、よく頑張ってる",
    ):
        assert bool(await chat.say(text, channel=text)) == library.check(text).flagged
    assert "overload" not in await chat.run("status")
