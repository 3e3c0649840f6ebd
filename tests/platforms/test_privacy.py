"""What is kept, for whom, and when it goes."""

import logging
import sqlite3
from contextlib import closing, nullcontext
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


async def test_a_forged_button_reaches_no_other_community(discord):
    await discord.say("ann", "marmalade zorblax")
    card = discord.alert
    delete = card.buttons["Delete"]
    claiming = delete.replace("ingo::", f"ingo:{d.SERVER}:")
    for button in (delete, claiming):
        assert "no such case" in await discord.press(button, "mod2", discord.channel("abroad"))
    assert "Only moderators" in await discord.press(claiming, "mod2", f"7{discord.user('mod2')}")
    assert discord.alert == card


async def test_alerts_cannot_be_sent_to_another_servers_channel(discord):
    await discord.command("setup", where="abroad", channel="mods")
    await discord.say("ann", "cocaine", "abroad")
    assert discord.alerts == []


async def test_tokens_of_another_workspace_reach_none_of_this_ones_data(slack):
    await slack.say("ann", "marmalade zorblax")
    card = slack.alert
    slack.fake.team = slack.fake.users[slack.user("mod")]["team_id"] = s.OTHER_TEAM
    await slack.restart()
    assert "no such case" in await slack.click(card, "Delete")
    assert await slack.count("cases") == 1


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


async def test_an_outage_or_another_applications_token_is_no_removal(discord):
    fake = discord.fake
    await discord.say("ann", "zorblax")
    await fake.emit("GUILD_DELETE", {"id": d.SERVER, "unavailable": True})
    await discord.settle()
    fake.unavailable.add(d.SERVER)
    await discord.restart()
    del fake.servers[d.SERVER]
    fake.fail("GET guilds/_", 503)
    await discord.restart()
    fake.app = "901"
    await discord.restart()
    discord.ahead = timedelta(days=8)
    await discord.expire()
    assert await discord.count("cases") == 1


@pytest.mark.parametrize(("status", "details"), [(503, {}), (200, {"error": "invalid_auth"})])
async def test_an_outage_or_a_wrong_token_on_slack_is_no_removal(slack, status, details, monkeypatch):
    await slack.say("ann", "zorblax")
    slack.fake.fail("auth.test", status, **details)
    monkeypatch.setattr("ingo_bot.supervisor.FIRST_WAIT", 0)
    with pytest.raises(IngoError) if details else nullcontext():
        await slack.restart()
    slack.ahead = timedelta(days=8)
    await slack.expire()
    assert await slack.count("cases") == 1
