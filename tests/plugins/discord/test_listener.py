from datetime import timedelta

import pytest

from fakes import discord as d
from fakes.discord import SERVER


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


@pytest.mark.parametrize("kind", ["poll", "sticker"])
async def test_text_that_only_discord_has(discord, kind):
    await discord.say("ann", "", **discord.carrying(kind, "fresh zorblax"))
    assert "fresh ⟦zorblax⟧" in discord.alert


async def test_a_forum_title_and_its_renaming(discord):
    fake = discord.fake
    await fake.emit("CHANNEL_CREATE", fake.add_channel(discord.channel("forum"), "forum", type=15))
    bad, good = (fake.add_thread(name, discord.channel("forum"), discord.user("ann")) for name in ("zorblax", "hello"))
    for thread in (bad, good):
        await fake.emit("THREAD_CREATE", thread | {"newly_created": True})
    await discord.say("ann", "zorblax", type=18)  # Discord's own notice repeats the title
    assert discord.mention("ann") in discord.alert
    await discord.say("ben", "more zorblax", good["id"], type=4)  # the notice of a new name
    first, second = discord.alerts
    assert "more ⟦zorblax⟧" in second
    assert discord.mention("ben") in second
    await discord.click(second, "Delete")
    assert fake.channels[good["id"]]["name"] == "—"
    await discord.click(first, "Delete")
    assert fake.channels[bad["id"]]["name"] == "—"


async def test_an_archived_thread_keeps_its_channels_exemption(discord):
    thread = discord.fake.add_thread("old", discord.channel("games"), discord.user("ann"))
    old = discord.fake.message(thread["id"], discord.user("ann"), "hello")
    await discord.command("policy exempt", channel="games")
    await discord.edit(old["id"], "zorblax")
    assert discord.alerts == []


async def test_unarchiving_a_thread_is_no_edit_of_its_title(discord):
    thread = discord.fake.add_thread("zorblax", discord.channel("games"), discord.user("ann"))
    await discord.fake.emit("THREAD_UPDATE", thread)
    await discord.settle()
    assert discord.alerts == []


async def test_the_text_chat_of_a_voice_channel(discord):
    voice = discord.fake.add_channel(discord.channel("voice"), "voice", SERVER, 2, bitrate=64000, user_limit=0)
    await discord.fake.emit("CHANNEL_CREATE", voice)
    id = await discord.say("ann", "zorblax", "voice")
    await discord.click(discord.alert, "Delete")
    assert id not in discord.fake.messages


async def test_a_failed_registration_is_tried_again(discord, monkeypatch):
    monkeypatch.setattr("ingo_plugins.discord.listener.FIRST_RETRY", 0.01)
    discord.fake.fail("POST applications/_/commands", 503, times=7)
    await discord.restart()  # which waits for every command
    assert "Status" in await discord.command("status")
    assert [frame["op"] for frame in discord.fake.frames].count(2) == 2  # with no new session
