import pytest

from bot.chat import SALES


@pytest.fixture
async def chat(chat):
    await chat.run("collect on")
    await chat.fill(SALES)
    return chat
