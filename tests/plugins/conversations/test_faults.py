"""Raids, rate limits, outages and dropped connections."""

import asyncio
from datetime import timedelta

import pytest

from drivers.killing import cases_on, kill_at_random
from fakes.loopback import until


@pytest.mark.parametrize("name", ["discord", "slack"])
async def test_killed_at_random_points_it_loses_nothing_and_does_nothing_twice(unstarted, name):
    async with unstarted(name) as chat:
        chat.errors_expected = True  # the fake's, when its client vanishes
        tally = await kill_at_random(chat, kills=3)
    assert tally["cases"]


async def test_a_raid_against_a_rate_limit(chat):
    chat.fake.posts_a_window = (1, 0.5)
    chat.fail("post", 429, retry_after=1)  # however slowly the cards go out
    for number in range(400):
        await chat.send(f"raider{number}", f"zorblax @everyone {number}")
        if number % 100 == 99:
            await chat.handled()
    answers = await chat.send_command("status", "mod", "mods", {})
    await chat.handled()
    assert "Open cases: 400" in chat.read(answers)

    await until(lambda: cases_on(chat.alerts) == 400)  # the fake counts an early retry as a violation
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
    release, answer = asyncio.Event(), chat.bot._router._answer

    async def slowly(*arguments):
        await release.wait()
        return await answer(*arguments)

    await chat.say("ann", "zorblax")
    monkeypatch.setattr(chat.bot._router, "_answer", slowly)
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
    for number in range(20):
        chat.fake.message(chat.channel("mods"), chat.user("mod"), f"chatter {number}")
    chat.fail("find", 503)
    for _ in range(2):
        chat.let_minutes_pass()
        await chat.restart()
    await chat.click(chat.alert, "Confirm")
    assert "Confirmed" in chat.alert


async def test_an_alert_whose_answer_was_lost_is_brought_up_to_date_and_joins_no_raid_card(chat):
    chat.fail("post", 503, after_acting=True)
    await chat.say("ann", "zorblax")
    await chat.click(chat.alert, "Confirm")
    for number in range(12):
        await chat.send(f"raider{number}", f"zorblax {number}")
    await chat.handled()
    chat.let_minutes_pass()
    await chat.restart()
    assert cases_on(chat.alerts) == 13
    assert "Confirmed" in chat.alerts[0]


async def test_an_alert_that_was_found_is_not_lost_again_when_its_refresh_fails(chat):
    chat.fail("post", 503, after_acting=True)
    await chat.say("ann", "zorblax")
    chat.fail("update", 503, after_acting=True)
    for _ in range(2):
        chat.let_minutes_pass()
        await chat.settle()
    assert len(chat.alerts) == 1
    assert await chat.count("outbox") == 0


@pytest.mark.parametrize(("status", "outcome"), [(503, "may not have happened"), (429, "Warn: done")])
async def test_a_warning_is_sent_again_only_if_it_surely_did_not_arrive(chat, status, outcome):
    await chat.say("ann", "zorblax")
    chat.fail("post", status, after_acting=status == 503, retry_after=60)
    await chat.click(chat.alert, "Warn")
    chat.let_minutes_pass()
    await chat.settle()
    assert len(chat.inbox("ann")) == 1
    assert outcome in chat.alert


@pytest.mark.parametrize("status", [429, 503])
async def test_a_deletion_is_tried_again(chat, status):
    id = await chat.say("ann", "zorblax")
    chat.fail("delete", status, retry_after=60)
    await chat.click(chat.alert, "Delete")
    assert id in chat.fake.messages
    chat.let_minutes_pass()
    await chat.settle()
    assert id not in chat.fake.messages
    assert "Delete: done" in chat.alert


async def test_a_dropped_connection_comes_back(chat):
    await chat.drop_connection()
    await chat.say("ann", "zorblax")
    assert "⟦zorblax⟧" in chat.alert


async def test_alerts_wait_out_a_deleted_moderators_channel(chat):
    await chat.delete_channel("mods")
    await chat.say("ann", "zorblax")
    assert "Alerts cannot be posted" in await chat.command("status", where="games")
    await chat.add_private_channel("staff", "mod")
    await chat.command("setup", where="staff")
    assert "⟦zorblax⟧" in chat.fake.posted(chat.channel("staff"))[0]
