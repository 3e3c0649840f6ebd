"""The bot sees everything that members see, once."""

import pytest

from fakes.discord import SERVER
from fakes.slack import OTHER_TEAM


async def test_an_edit_of_a_message_from_before_a_restart(chat):
    id = await chat.say("ann", "good morning")
    await chat.restart()
    await chat.edit(id, "good zorblax")
    assert "in an edit" in chat.alert
    assert "good ⟦zorblax⟧" in chat.alert


async def test_a_link_preview_and_a_repeated_event_make_no_second_alert(chat):
    id = await chat.say("ann", "zorblax at https://example.com")
    for _ in range(2):
        await chat.repeat(id)
        await chat.edit(id, **chat.carrying("preview", "All about zorblax and cocaine"))
        await chat.restart()
    assert len(chat.alerts) == await chat.count("cases") == 1


@pytest.mark.parametrize("last_edit", [None, "2023-01-01T00:00:00+00:00"])
async def test_pinning_an_old_message_is_no_edit(chat, last_edit):
    old = {"discord": {"id": str(10**18), "edited_timestamp": last_edit}, "slack": {"ts": "1600000000.000001"}}
    id = await chat.say("ann", "wibble", **old[chat.name])
    await chat.command("add", term="wibble")
    await chat.restart()
    await chat.edit(id, pinned=True)
    assert chat.alerts == []
    await chat.edit(id, "wibble!")
    assert "⟦wibble⟧!" in chat.alert


@pytest.mark.parametrize("kind", ["forward", "embed", "preview", "file", "blocks"])
async def test_text_that_is_not_typed(chat, kind):
    await chat.say("ann", "look", **chat.carrying(kind, "fresh zorblax"))
    assert "fresh ⟦zorblax⟧" in chat.alert


@pytest.mark.parametrize("kind", ["poll", "sticker"])
async def test_text_that_only_discord_has(discord, kind):
    await discord.say("ann", "", **discord.carrying(kind, "fresh zorblax"))
    assert "fresh ⟦zorblax⟧" in discord.alert


async def test_a_thread(chat):
    await chat.say_in_thread("ann", "zorblax", "general")
    assert "⟦zorblax⟧" in chat.alert


async def test_a_webhook_has_nobody_to_warn_or_time_out(chat):
    await chat.say_as_webhook("zorblax")
    assert list(chat.alert.buttons) == ["Confirm", "Not harmful", "Delete"]


async def test_a_bad_display_name_alerts_once(chat):
    await chat.say("ann", "hello")
    await chat.rename("ann", "zorblax shop")
    for text in ("one", "two"):
        await chat.say("ann", text)
        await chat.restart()
    assert "display name" in chat.alert
    assert "⟦zorblax⟧ shop" in chat.alert


async def test_a_word_split_over_messages_that_arrive_at_once(chat):
    for user, text in [("ann", "zor"), ("ben", "hello"), ("ann", "bl"), ("ann", "ax")]:
        await chat.send(user, text)
    await chat.settle()
    assert "split over messages" in chat.alert
    assert "⟦zorblax⟧" in chat.alert


async def test_a_member_reports_a_message_from_its_menu(chat):
    id = await chat.say("ann", "meet me behind the gym")
    for reporter in ("ben", "cho"):
        assert "Thank you" in await chat.report(id, reporter)
    assert "meet me behind the gym" in chat.alert
    details = await chat.click(chat.alert, "Details")
    assert all(chat.mention(name) in details for name in ("ann", "ben", "cho"))


async def test_the_bot_never_reacts_to_its_own_alerts(chat):
    await chat.say("ann", "zorblax")
    await chat.settle()
    await chat.edit(chat.alert.id)
    assert "own message" in await chat.report(chat.alert.id, "mod")
    assert chat.bot.counts["messages"] == await chat.count("cases") == 1


async def test_direct_messages_are_never_read(chat):
    await chat.say_directly("ann", "zorblax")
    assert (chat.bot.counts["messages"], chat.alerts) == (0, [])


async def test_a_direct_message_cannot_be_reported(slack):
    await slack.say_directly("ann", "zorblax")
    assert "never reads direct messages" in await slack.report(list(slack.fake.messages)[-1])
    assert slack.alerts == []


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


@pytest.mark.parametrize("subtype", ["me_message", "thread_broadcast", "channel_topic"])
async def test_slacks_other_kinds_of_message(slack, subtype):
    await slack.say("ann", "zorblax", subtype=subtype)
    assert "⟦zorblax⟧" in slack.alert


async def test_slacks_escapes_are_undone(slack):
    text = "a &amp;lt; b &lt;3 <http://example.com|example.com> <https://example.org|zorblax> <!here> <@U1|ann>"
    await slack.emit(slack.fake.message(slack.channel("general"), slack.user("ann"), text))
    assert "a &lt; b <3 example.com ⟦zorblax⟧ (https://example.org) @here <@U1>" in slack.alert


async def test_a_shared_channel_is_moderated_but_an_outsider_is_not_collected(slack):
    await slack.command("collect", state="on")
    slack.fake.add_user("UGUEST", "guest", team=OTHER_TEAM, is_admin=True)
    message = slack.fake.message(slack.channel("general"), "UGUEST", "zorblax", user_team=OTHER_TEAM)
    await slack.emit(message, team_id=OTHER_TEAM)
    assert await slack.count("messages") == 0
    assert "Only moderators" in await slack.click(slack.alert, "Not harmful", by="guest")
    await slack.click(slack.alert, "Warn")
    assert "A warning" in slack.inbox("guest")[0]


async def test_another_workspaces_events_and_commands_are_refused(slack):
    await slack.emit(slack.fake.message("C9", slack.user("ann"), "zorblax"), installation=OTHER_TEAM)
    await slack.emit({"type": "app_uninstalled"}, installation=OTHER_TEAM)
    answers = await slack.type_command("remove zorblax", team_id=OTHER_TEAM)
    await slack.settle()
    assert "another workspace" in slack.read(answers)
    assert slack.alerts == []
    assert "zorblax" in await slack.command("list")
