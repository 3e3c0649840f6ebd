import asyncio
from dataclasses import replace

import pytest

from bot.chat import ANN, BOB, words
from ingo_bot.backup import backup, restore
from ingo_bot.platform import PlatformError
from ingo_lexicon.errors import IngoError
from ingo_lexicon.terms import Mode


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


async def restored(chat, file, *, onto_nothing=False):
    await chat.stop()
    if onto_nothing:
        (chat.settings.data_dir / "ingo.db").write_bytes(b"damaged" * 1000)
    ended = restore(chat.settings, file, replace=True)
    await chat.start()
    return ended


async def collected(chat):
    return [m.text for m in await chat.stored(lambda records: records.messages.archive(0, 99).messages())]


@pytest.mark.parametrize("onto_nothing", [False, True])
async def test_a_button_acts_on_what_its_card_shows_or_refuses(chat, learner, tmp_path, onto_nothing):
    async def case_change_and_suggestion(member, word):
        card, added = await chat.say("zorblax", member), await chat.ask(f"add {word}x")
        await chat.run("collect on")
        await chat.fill([(member.id, f"{word} in stock")])
        learner.finds = {word: Mode.ALWAYS}
        await chat.run("retrain")
        return card, added, chat.cards[-2]

    backup(chat.settings, file := tmp_path / "backup.db")
    old = await case_change_and_suggestion(ANN, "quuxel")
    await restored(chat, file, onto_nothing=onto_nothing)
    new = await case_change_and_suggestion(BOB, "wibble")
    assert (old[0].title == new[0].title) == onto_nothing  # numbers go on from where they were, if that is known
    for shown, label in zip(old, ("Timeout", "Revert", "Approve"), strict=True):
        assert [card.tone for card in (await chat.click(shown, label)).cards] == ["danger"]
    assert chat.service.actions == []
    assert len({posted.key for posted in chat.service.posted}) == len(chat.service.posted)


@pytest.mark.parametrize("since", [["collect off"], ["collect off", "collect on"]])
async def test_a_restore_does_not_undo_collect_off(chat, tmp_path, since):
    await chat.run("collect on")
    await chat.say("marmalade")
    backup(chat.settings, file := tmp_path / "backup.db")
    for line in since:
        await chat.run(line)
    await restored(chat, file)
    assert await collected(chat) == []
    assert ("Learning: Off" in await chat.run("status")) == (since[-1] == "collect off")


async def test_a_restore_brings_back_no_deleted_message_exemption_or_moderator(chat, tmp_path):
    for line in ("collect on", "policy moderators @bob"):
        await chat.run(line)
    for text in ("kept", "deleted", "edited"):
        await chat.send(post := chat.post(text, id=text))
    backup(chat.settings, file := tmp_path / "backup.db")
    await chat.bot.deleted(chat.id, "general", ["deleted"])
    await chat.send(replace(post, text="changed", edited=True))
    for line in ("policy exempt #hr", "policy moderators @bob remove"):
        await chat.run(line)
    for _ in range(2):  # what the first restore knew, the second must too
        assert await restored(chat, file) == []
        await chat.say("private", channel="hr")
        assert await collected(chat) == ["kept"]
        assert "Only moderators" in await chat.run("status", BOB)


async def test_where_nobody_knows_what_happened_since_collection_starts_off(chat, tmp_path):
    await chat.run("collect on")
    await chat.say("zorblax")
    backup(chat.settings, file := tmp_path / "backup.db")
    assert await restored(chat, file, onto_nothing=True) == [chat.id]
    await chat.say("marmalade")
    assert await collected(chat) == []
    assert "[zorblax]" in await chat.run("queue")


async def test_a_restore_brings_back_no_erased_community(chat, tmp_path):
    await chat.say("zorblax")
    backup(chat.settings, file := tmp_path / "backup.db")
    await chat.bot.removed(chat.id)
    chat.clock.advance(days=7)
    await chat.expire()
    for _ in range(2):
        await restored(chat, file)
        assert chat.id.encode() not in chat.bytes_on_disk()
