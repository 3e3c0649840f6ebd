"""Floods, raids and pings."""

from datetime import timedelta

from fakes import slack as s

CHANNELS = ("general", "market", "kitchen", "garden")


async def raid(chat, accounts=15):
    ids = [await chat.send(f"new{n}", f"come and get the free prize at my place {n}") for n in range(accounts)]
    await chat.settle()
    return ids


async def test_a_raid_is_one_card_that_pings_once_and_deletes_after_showing_its_list(chat):
    await chat.click(await chat.command("setup"), "Ping me")
    ids = await raid(chat)
    assert "15 messages from 15 accounts" in chat.alert
    assert chat.pings == [chat.user("mod")]
    review = await chat.click(chat.alert, "Delete all")
    assert all(chat.mention(f"new{number}") in review for number in range(15))
    assert set(ids) <= chat.fake.messages.keys()
    await chat.click(review, "Yes, delete")
    assert not set(ids) & chat.fake.messages.keys()


async def test_the_list_of_a_large_raid_arrives_whole(chat):
    for number in range(200):
        await chat.send(f"a_raider_with_a_long_name_{number}", f"come and get the free prize at my place {number}")
    await chat.settle()
    review = await chat.click(chat.alerts[-1], "Delete all")
    assert all(chat.mention(f"a_raider_with_a_long_name_{number}") in review for number in range(200))
    assert "Yes, delete" in review.buttons


async def test_a_stolen_account_posts_one_picture_everywhere(chat):
    ids = [await chat.say("ann", "", channel, **chat.attaching("win.png", 999)) for channel in CHANNELS]
    assert "4 messages from one account" in chat.alert
    await chat.click(await chat.click(chat.alert, "Delete all"), "Yes, delete")
    assert not set(ids) & chat.fake.messages.keys()


async def test_mass_mentions(chat):
    await chat.say_mentioning("new", [f"member{number}" for number in range(20)])
    assert "Mentions of many people" in chat.alert
    assert chat.pings == []


async def test_a_chorus_is_no_raid(chat):
    for number in range(20):
        await chat.send(f"member{number}", "happy new year!")
    await chat.settle()
    assert chat.alerts == []


async def test_only_an_invite_to_another_server_is_flagged(discord):
    discord.fake.invites = {"ours": discord.community.partition(":")[2], "theirs": "5"}
    await discord.say("new", "tell your friends: discord.gg/ours")
    assert discord.alerts == []
    await discord.say("new2", "join discord.gg/theirs")
    assert "another server" in discord.alert


async def test_banning_a_raid(discord):
    await raid(discord)
    await discord.click(await discord.click(discord.alert, "Ban all"), "Yes, ban")
    assert set(discord.fake.bans) == {discord.user(f"new{number}") for number in range(15)}


async def test_slow_mode_lifts_itself_also_after_a_restart(discord):
    channel = discord.fake.channels[discord.channel("general")]
    await discord.platform.set_slow_mode(discord.community, channel["id"], 5)
    await raid(discord)
    await discord.click(discord.alert, "Slow mode")
    assert channel["rate_limit_per_user"] == 30
    await discord.stop()
    discord.ahead = timedelta(minutes=16)
    await discord.start()
    assert channel["rate_limit_per_user"] == 5


async def test_a_role_is_pinged_once_in_its_cool_down_and_quoted_text_never(chat):
    await chat.command("ping", role="helpers", category="drugs")
    for name in ("ann", "ben"):
        await chat.say(name, f"zorblax @everyone <@{chat.user('cho')}> for {name}")
    await chat.click(chat.alerts[0], "Confirm")
    assert chat.pings == [chat.role("helpers")]


async def test_slack_joins_public_channels_and_new_ones_once_an_admin_accepts(slack):
    async def create(id):
        slack.fake.add_channel(id, id.lower())
        await slack.emit({"type": "channel_created", "channel": {"id": id}})
        return s.BOT_USER in slack.fake.members[id]

    assert not await create("CBEFORE")
    assert "joined 1 " in await slack.click(await slack.command("setup"), "Join them all")
    assert await create("CAFTER")
