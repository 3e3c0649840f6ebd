"""What is kept, for whom, and when it goes."""

import logging
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from fakes import discord as d
from fakes import slack as s
from ingo_lexicon.errors import IngoError


def ciphertexts(chat, table):
    with closing(sqlite3.connect(chat.folder / "ingo.db")) as db:
        return [cell for row in db.execute(f"select * from {table}") for cell in row if isinstance(cell, bytes)]


async def test_nothing_is_collected_until_an_admin_says_so(chat):
    await chat.say("ann", "good morning")
    assert "Only an admin" in await chat.command("collect", by="ann", state="on")
    assert await chat.count("messages") == 0


async def test_text_is_encrypted_and_stays_out_of_the_log(chat, caplog):
    caplog.set_level(logging.INFO)
    await chat.command("collect", state="on")
    await chat.say("ann", "marmalade zorblax")
    await chat.restart()
    assert await chat.count("messages") == 1
    assert b"marmalade" not in chat.stored()
    assert not any(secret in caplog.text for secret in ("marmalade", d.TOKEN, s.BOT_TOKEN, s.APP_TOKEN, s.USER_TOKEN))


async def test_deleting_a_message_or_its_channel_removes_the_copy(chat):
    await chat.command("collect", state="on")
    id = await chat.say("ann", "one")
    await chat.say("ann", "two", "games")
    await chat.say("ann", "three")
    await chat.unsay(id)
    await chat.delete_channel("games")
    assert await chat.count("messages") == 1


async def test_text_expires(chat):
    await chat.command("collect", state="on")
    await chat.say("ann", "marmalade zorblax")
    chat.ahead = timedelta(days=31)
    await chat.expire()
    assert await chat.count("messages") == 0
    assert "The text has been erased" in chat.alert
    assert "marmalade" not in chat.alert
    assert not chat.alert.buttons


async def test_forget_me_is_open_to_everyone_and_removes_the_bytes(chat):
    await chat.command("collect", state="on")
    await chat.say("ann", "marmalade zorblax")
    sealed = ciphertexts(chat, "messages") + ciphertexts(chat, "cases")
    await chat.say("ben", "good morning")
    assert "erased your text" in await chat.command("forget-me", by="ann", where="general")
    assert await chat.count("messages") == 1
    assert "marmalade" not in chat.alert
    assert sealed
    assert not any(secret in chat.stored() for secret in sealed if len(secret) > 16)
    await chat.restart()
    assert "had their text erased" in await chat.command("log")


async def test_all_goes_when_the_bot_is_removed(chat):
    await chat.say("ann", "zorblax")
    await chat.remove_bot()
    assert (await chat.count("cases"), await chat.count("terms")) == (1, 1)
    chat.ahead = timedelta(days=7)
    await chat.expire()
    assert (await chat.count("cases"), await chat.count("terms")) == (0, 0)


async def test_all_goes_when_the_bot_was_removed_while_offline(chat):
    await chat.say("ann", "zorblax")
    await chat.stop()
    await chat.remove_bot(online=False)
    if chat.name == "slack":
        with pytest.raises(IngoError, match="account_inactive"):
            await chat.start()
    else:
        await chat.start()
    assert await chat.count("cases") == 1
    chat.ahead = timedelta(days=7)
    await chat.expire()
    assert await chat.count("cases") == 0
