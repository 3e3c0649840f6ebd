"""Raids, rate limits, outages and dropped connections."""

import asyncio
import re
from datetime import timedelta

import pytest

from fakes import discord as d
from fakes import slack as s
from fakes.loopback import until
from ingo_plugins.slack.standalone import StandaloneSlack


def cases_on(cards):
    return sum(int(found[1]) if (found := re.search(r"(\d+) alerts in", card.text)) else 1 for card in cards)


async def test_a_raid_against_a_rate_limit(chat):
    chat.fake.posts_a_window = (1, 0.5)
    for number in range(400):
        await chat.send(f"raider{number}", f"zorblax @everyone {number}")
        if number % 100 == 99:
            await chat.handled()
    answers = await chat.send_command("status", "mod", "mods", {})
    await chat.handled()
    assert "Open cases: 400" in chat.read(answers)

    await until(lambda: cases_on(chat.alerts) == 400)  # the fake counts an early retry as a violation
    assert chat.fake.limited > 0
    assert len(chat.alerts) <= 15
    assert len(chat.fake.called("users.info")) < 100  # Slack's limit for a minute


async def test_commands_answer_while_every_card_is_held_up(chat):
    chat.fail("post", 429, retry_after=600, times=5)
    await chat.say("ann", "zorblax")
    assert "Open cases: 1" in await chat.command("status")
    assert chat.alerts == []
    chat.fake.recover()
    chat.ahead = timedelta(seconds=500)
    await chat.settle()
    assert chat.alerts == []
    chat.ahead = timedelta(seconds=601)
    await chat.settle()
    assert "⟦zorblax⟧" in chat.alert


async def test_slow_work_is_acknowledged_before_it_ends(chat, monkeypatch):
    release, answer = asyncio.Event(), chat.bot._answer

    async def slowly(*arguments):
        await release.wait()
        return await answer(*arguments)

    await chat.say("ann", "zorblax")
    monkeypatch.setattr(chat.bot, "_answer", slowly)
    command = await chat.send_command("status", "mod", "mods", {})  # on Slack, this waits for the acknowledgement
    click = await chat.send_click(chat.alert.buttons["Confirm"], "mod", chat.channel("mods"))
    await until(lambda: chat.name == "slack" or (command and click))
    release.set()
    await chat.settle()
    assert "Status" in chat.read(command)
    assert "Confirmed" in chat.alert


@pytest.mark.parametrize("arrived", [False, True])
async def test_an_alert_that_met_a_503_goes_out_once_after_a_restart(chat, arrived):
    chat.fail("post", 503, after_acting=arrived)
    await chat.say("ann", "zorblax")
    chat.ahead = timedelta(minutes=1)
    await chat.restart()
    await chat.click(chat.alert, "Confirm")
    assert "Confirmed" in chat.alert


async def test_a_dropped_connection_comes_back(chat):
    await chat.drop_connection()
    await chat.say("ann", "zorblax")
    assert "⟦zorblax⟧" in chat.alert


async def test_slack_asks_for_a_new_address_after_a_failed_connection(slack):
    slack.new_platform = lambda: StandaloneSlack(s.BOT_TOKEN, s.APP_TOKEN, None, ping_interval=0.2)
    await slack.stop()
    slack.fake.sockets.clear()
    slack.fake.fail("socket", 503)
    slack.errors_expected = True
    await slack.start()
    await slack.say("ann", "zorblax")
    assert "⟦zorblax⟧" in slack.alert


async def test_slack_flags_messages_while_it_cannot_look_anyone_up(slack):
    slack.fake.fail("users.info", 429, retry_after=60, times=9)
    for name in ("ann", "ben", "cho"):
        await slack.say(name, f"zorblax for {name}")
    assert len(slack.alerts) == 3
    assert "busy" in await slack.command("status", by="mod2")


async def test_alerts_wait_out_a_deleted_moderators_channel(chat):
    await chat.delete_channel("mods")
    await chat.say("ann", "zorblax")
    assert "Alerts cannot be posted" in await chat.command("status", where="games")
    await chat.command("setup", where="games")
    assert "⟦zorblax⟧" in chat.fake.posted(chat.channel("games"))[0]


async def test_discord_shards_as_it_is_told(discord):
    await discord.stop()
    discord.fake.shards = 2
    await discord.start()
    assert {discord.fake.shard_of(server) for server in (d.SERVER, d.OTHER_SERVER)} == set(discord.fake.sockets)
    await discord.command("setup", where="abroad")
    await discord.say("ann", "zorblax")
    await discord.say("ann", "cocaine", "abroad")
    assert "⟦zorblax⟧" in discord.alert
    assert "⟦cocaine⟧" in discord.fake.posted(discord.channel("abroad"))[0]
