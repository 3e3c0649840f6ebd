import logging
from types import SimpleNamespace

import pytest

from bot.chat import Chat, FullService, Service
from ingo_bot.delivery import posting
from ingo_filter.models.community import Model
from ingo_learning.results import Example, Learned, Suggestion
from ingo_lexicon.terms import Mode


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(posting, "GATHER_SECONDS", 0.05)
    monkeypatch.setattr("ingo_bot.store.store.WAIT_SECONDS", 0.05)


@pytest.fixture
def expect_errors():
    """Name this fixture in a test in which the bot should log an error. In any other, one is a failure."""


@pytest.fixture
async def open_chat(tmp_path, caplog, request):
    opened = []

    async def open_chat(platform="slack", service=Service, **settings):
        chat = await Chat(tmp_path / f"data{len(opened)}", service(platform), **settings).start()
        opened.append(chat)
        await chat.bot.joined(chat.id)
        await chat.run("setup")
        await chat.run("add zorblax drugs")
        return chat

    yield open_chat
    for chat in opened:
        await chat.stop()
    if "expect_errors" not in request.fixturenames:
        assert not [r.getMessage() for r in caplog.get_records("call") if r.levelno >= logging.ERROR]


@pytest.fixture
async def chat(open_chat):
    """A community that is set up, and lists the invented drug zorblax."""
    return await open_chat()


@pytest.fixture
async def full(open_chat):
    """The same, on a platform that has every optional protocol."""
    return await open_chat(service=FullService)


class Learner:
    """Stands in for `learn`, to choose what a run finds and to see what it was given."""

    def __init__(self):
        self.runs, self.finds, self.seeds, self.model, self.before = [], {}, [], Model(), lambda: None
        self.cache = {}

    def __call__(self, messages, terms, **given):
        self.runs.append(SimpleNamespace(messages=messages, terms=terms, **given))
        self.before()
        return self.learned(messages)

    def learned(self, messages):
        def suggest(word, mode):
            uses = [m for m in messages if word in m.text]
            examples = tuple(Example(m.id, m.text, at := m.text.index(word), at + len(word)) for m in uses[:3])
            users = len({m.user for m in uses})
            return Suggestion(word, "drugs", mode, 1, bool(uses), "zorblax", examples, len(uses), users, (0, 1, 4))

        seeds = tuple(suggest(word, Mode.SEED) for word in self.seeds)
        return Learned(
            self.model, tuple(suggest(*found) for found in self.finds.items()), seeds=seeds, cache=self.cache
        )


@pytest.fixture
def learner(monkeypatch):
    monkeypatch.setattr("ingo_learning.run.learn", learner := Learner())
    learner.finds["quuxel"] = Mode.ALWAYS
    return learner
