from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
from discord.utils import time_snowflake

from fakes import discord as d
from ingo_bot.platform import PlatformError
from ingo_plugins.discord.permissions import PERMISSIONS


async def test_a_timeout_is_at_most_28_days_and_undo_lifts_it(discord):
    await discord.command("policy timeout", minutes=28 * 24 * 60)
    await discord.say("ann", "zorblax")
    await discord.click(discord.alert, "Timeout")
    assert (datetime.fromisoformat(discord.fake.timeouts[discord.user("ann")]) - datetime.now(UTC)).days == 27
    await discord.click(discord.alert, "Undo")
    assert discord.fake.timeouts[discord.user("ann")] is None


async def test_discords_refusals_are_explained_in_the_communitys_language(discord):
    await discord.command("setup", language="ja")
    discord.fake.closed_dms.add(discord.user("mod2"))
    await discord.say("mod2", "zorblax")
    await discord.click(discord.alert, "警告")
    await discord.click(discord.alert, "タイムアウト")
    assert "DM を受け付けていません" in discord.alert
    assert "ingo のロールを上に" in discord.alert


async def test_discord_offers_only_what_it_has_permission_for(discord):
    discord.fake.granted["@everyone"] = PERMISSIONS["view_channel"]
    discord.fake.permissions = sum(PERMISSIONS[name] for name in ("view_channel", "send_messages", "embed_links"))
    await discord.restart()
    await discord.say("ann", "zorblax")
    assert list(discord.alert.buttons) == ["Confirm", "Not harmful", "Warn"]


async def test_a_warning_on_discord_names_the_server(discord):
    await discord.say("ann", "zorblax")
    await discord.click(discord.alert, "Warn")
    assert discord.fake.servers[d.SERVER] in discord.inbox("ann")[0]


async def test_discord_falls_back_on_the_nonce_where_it_may_not_read_the_history(discord):
    discord.fake.permissions &= ~PERMISSIONS["read_message_history"]
    discord.fake.granted["@everyone"] &= ~PERMISSIONS["read_message_history"]
    await discord.restart()
    discord.fail("post", 503, after_acting=True)
    await discord.say("ann", "zorblax")
    discord.ahead = timedelta(minutes=1)
    await discord.restart()
    assert len(discord.fake.called("POST channels/_/messages")) == 2
    assert "⟦zorblax⟧" in discord.alert


async def test_alerts_cannot_be_sent_to_another_servers_channel(discord):
    await discord.command("setup", where="abroad", channel="mods")
    await discord.say("ann", "cocaine", "abroad")
    assert discord.alerts == []


async def test_many_deletions_go_in_bulk_but_for_old_messages(discord):
    channel, ann = discord.channel("general"), discord.user("ann")
    ids = [discord.fake.message(channel, ann, "spam")["id"] for _ in range(201)]
    old = discord.fake.message(channel, ann, "spam", id=str(time_snowflake(datetime.now(UTC) - timedelta(14))))
    kept = discord.fake.message(channel, ann, "hello")
    for _ in range(2):  # the second time, all are gone
        await discord.platform.delete_many(discord.community, channel, [*ids, ids[0], old["id"]])
    assert [m for m in discord.fake.messages.values() if m["channel_id"] == channel] == [kept]
    assert len(discord.fake.called("POST channels/_/messages/bulk-delete")) == 4


async def test_slow_mode_in_a_channel_and_in_a_thread(discord):
    thread = discord.fake.add_thread("a thread", discord.channel("general"), discord.user("ann"))
    for channel in (discord.channel("general"), thread["id"]):
        assert await discord.platform.slow_mode(discord.community, channel) == 0
        await discord.platform.set_slow_mode(discord.community, channel, 10**6)
        await discord.settle()
        assert await discord.platform.slow_mode(discord.community, channel) == 21_600


async def test_an_invite_is_known_as_the_servers_own(discord):
    discord.fake.invites = {"Ours": d.SERVER, "theirs": d.OTHER_SERVER}
    links = ["discord.gg/Ours", "discord.com/invite/Ours", "discord.gg/theirs", "discord.gg/old", "t.me/Ours"]
    assert [await discord.platform.is_own_invite(discord.community, link) for link in links] == [1, 1, 0, 0, 0]


async def test_a_long_rate_limit_costs_one_429_and_says_how_long_to_wait(discord):
    """discord.py forgets a spent bucket whose window is over its 30 seconds, so the next request goes out."""
    discord.fake.headers = {"X-RateLimit-Limit": "1", "X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "600"}
    slow_down = partial(discord.platform.set_slow_mode, discord.community, discord.channel("general"), 5)
    await slow_down()
    discord.fake.fail("PATCH channels/_", 429, retry_after=599, times=9)
    with pytest.raises(PlatformError) as raised:
        await slow_down()
    assert (raised.value.temporary, raised.value.retry_after) == (True, 599)
    assert len(discord.fake.called("PATCH channels/_")) == 2
