import asyncio

import pytest

from bot.chat import BOB, words
from ingo_bot.backup import backup, restore
from ingo_bot.platform import PlatformError
from ingo_lexicon.errors import IngoError


async def test_a_backup_of_a_running_bot_restores_without_repeating_or_reviving(chat, tmp_path):
    await chat.say("zorblax by the gymnasium", BOB)
    chat.service.failures["warn"] = [PlatformError("429", temporary=True, retry_after=5)]
    await chat.click(await chat.say("zorblax at noon"), "Warn")
    await asyncio.to_thread(backup, chat.settings, file := tmp_path / "backup.db")
    assert b"gymnasium" not in file.read_bytes()
    chat.clock.advance(seconds=5)
    await chat.run("forget-me", BOB)
    await chat.run("remove zorblax")
    with pytest.raises(IngoError, match="Another ingo is running"):
        restore(chat.settings, file, replace=True)
    await chat.stop()
    with pytest.raises(IngoError, match="--replace"):
        restore(chat.settings, file)
    restore(chat.settings, file, replace=True)
    await chat.start()
    assert chat.service.actions == [("warn", "ann")]
    assert "has been erased" in await chat.run("queue")
    assert "[zorblax] at noon" in words(chat.cards[1])
    assert await chat.say("zorblax")


async def test_a_bad_backup_changes_nothing(open_chat, tmp_path):
    chat, stranger = await open_chat(), await open_chat()
    backup(stranger.settings, tmp_path / "foreign")
    backup(chat.settings, tmp_path / "own")
    (tmp_path / "cut").write_bytes((tmp_path / "own").read_bytes()[:9000])
    (tmp_path / "text").write_text("hello " * 100)
    (tmp_path / "empty").touch()
    with pytest.raises(IngoError, match="already exists"):
        backup(chat.settings, tmp_path / "own")
    await chat.stop()
    before = chat.bytes_on_disk()
    for name in ("foreign", "cut", "text", "empty", "absent"):
        with pytest.raises(IngoError, match=name):
            restore(chat.settings, tmp_path / name, replace=True)
    assert chat.bytes_on_disk() == before
