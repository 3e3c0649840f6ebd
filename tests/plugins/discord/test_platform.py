from datetime import UTC, datetime, timedelta

from fakes import discord as d
from fakes.discord import OWNER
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
    assert "タイムアウトできません" in discord.alert


async def test_discord_offers_only_what_it_has_permission_for(discord):
    discord.fake.permissions &= ~(PERMISSIONS["manage_messages"] | PERMISSIONS["moderate_members"])
    await discord.restart()
    await discord.say("ann", "zorblax")
    assert list(discord.alert.buttons) == ["Confirm", "Not harmful", "Warn"]


async def test_a_warning_on_discord_names_the_server(discord):
    await discord.say("ann", "zorblax")
    await discord.click(discord.alert, "Warn")
    assert discord.fake.servers[d.SERVER] in discord.inbox("ann")[0]


async def test_discord_falls_back_on_the_nonce_where_it_may_not_read_the_history(discord):
    discord.fake.permissions &= ~PERMISSIONS["read_message_history"]
    await discord.restart()
    discord.fail("post", 503, after_acting=True)
    await discord.say("ann", "zorblax")
    discord.ahead = timedelta(minutes=1)
    await discord.restart()
    assert len(discord.fake.called("POST channels/_/messages")) == 2
    assert "⟦zorblax⟧" in discord.alert


async def test_automod_sync_touches_only_its_own_rules(discord):
    fake = discord.fake
    theirs = dict(fake.add_rule(OWNER, name="ingo 1", trigger_metadata={"keyword_filter": ["wibble*"]}))
    words = "".join(f"word{number}x\n" for number in range(6000))
    await discord.command("lexicon import", file=("words.txt", words.encode()))
    for _ in range(2):
        assert "AutoMod now blocks 5,000" in await discord.command("automod sync")
    ours = [rule for rule in fake.rules.values() if rule != theirs]
    assert [(rule["enabled"], rule["actions"][0]["type"]) for rule in ours] == [(True, 1)] * 5
    assert "zorblax" in ours[0]["trigger_metadata"]["keyword_filter"]
    assert "1 new" in await discord.command("automod import")
    assert "would be flagged" in await discord.command("check", text="wibbles")
    await discord.command("automod sync", terms="none")
    assert list(fake.rules.values()) == [theirs]


async def test_alerts_cannot_be_sent_to_another_servers_channel(discord):
    await discord.command("setup", where="abroad", channel="mods")
    await discord.say("ann", "cocaine", "abroad")
    assert discord.alerts == []
