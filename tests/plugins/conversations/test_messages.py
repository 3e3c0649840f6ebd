"""The bot sees everything that members see, once."""

import pytest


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


async def test_a_thread(chat):
    await chat.say_in_thread("ann", "zorblax", "general")
    assert "⟦zorblax⟧" in chat.alert


async def test_a_webhook_has_nobody_to_warn_or_time_out(chat):
    await chat.say_as_webhook("zorblax")
    assert list(chat.alert.buttons) == ["Confirm", "Not harmful", "Delete", "Context"]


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


async def test_an_app_on_a_members_own_account_posts_as_that_member(discord):
    user = discord.fake.members[discord.user("ben")]["user"]
    used = {"id": "1", "type": 2, "user": user, "authorizing_integration_owners": {"1": user["id"]}}
    await discord.say_as_webhook("zorblax", interaction_metadata=used)
    assert (discord.mention("ben") in discord.alert, "Timeout" in discord.alert.buttons) == (True, True)


async def test_a_report_from_a_private_channel_that_the_bot_is_not_in_is_refused(slack):
    message = slack.fake.message("CELSEWHERE", slack.user("ann"), "see you")
    assert "/invite" in await slack.report(message["ts"])
    assert slack.alerts == []
