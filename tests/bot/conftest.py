import logging

import pytest

from bot.chat import Chat, Service
from ingo_bot.delivery import posting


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

    async def open_chat(platform="slack", **settings):
        chat = await Chat(tmp_path / f"data{len(opened)}", Service(platform), **settings).start()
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
