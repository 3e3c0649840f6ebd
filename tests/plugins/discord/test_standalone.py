import asyncio

import pytest

from fakes import discord as d
from fakes.loopback import until
from ingo_lexicon.errors import IngoError


async def test_discord_resumes_a_dropped_gateway_so_that_missed_events_are_sent_again(discord):
    await discord.drop_connection()
    assert [frame["op"] for frame in discord.fake.frames if frame["op"] != 1] == [2, 6]  # identify, and resume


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


@pytest.mark.parametrize(
    ("fault", "cause"), [({"flags": 0}, "intent"), ({"close_code": 4014}, "intent"), ({"close_code": 4004}, "TOKEN")]
)
async def test_discords_refusal_to_connect_ends_the_run(unstarted, fault, cause):
    async with unstarted("discord") as chat:
        vars(chat.fake).update(fault)
        with pytest.raises(IngoError, match=cause):
            await chat.start()
        assert len(chat.fake.frames) <= 2  # no loop of logins, which would cost the token


@pytest.mark.parametrize("request_name", ["GET users/@me", "GET gateway/bot"])
async def test_an_outage_at_the_start_is_waited_out(discord, monkeypatch, request_name):
    monkeypatch.setattr("ingo_bot.supervisor.FIRST_WAIT", 0)
    discord.fake.fail(request_name, 503, times=2)
    await discord.restart()
    await discord.say("ann", "zorblax")
    assert "⟦zorblax⟧" in discord.alert


async def test_the_last_logins_of_a_day_are_spread_out(discord, caplog):
    await discord.stop()
    discord.fake.logins |= {"remaining": 100, "reset_after": 5_000_000}
    discord.fake.frames.clear()
    starting = asyncio.create_task(discord.start())
    await until(lambda: "100 more logins today. Connecting in 100 s" in caplog.text)
    assert discord.fake.frames == []
    starting.cancel()
