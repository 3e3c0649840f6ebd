"""Acting on a member, and looking them up."""

from datetime import timedelta

from fakes import discord as d


async def test_a_warning_a_note_and_the_history_in_a_members_menu(chat):
    await chat.command("warn", user="ann", reason="be kind")
    assert "be kind" in chat.inbox("ann")[0]
    await chat.command("note", user="ann", text="spoke to her")
    message = await chat.say("ann", "zorblax")
    assert "1 confirmed · 1 active strike · 1 note" in chat.alerts[-1]
    history = await chat.menu("Moderation history", message)
    assert all(words in history for words in ("be kind", "spoke to her", "zorblax"))
    assert "Only moderators" in await chat.menu("Moderation history", message, by="ben")


async def test_the_context_is_fetched_and_not_stored(chat):
    await chat.say("ben", "any marmalade?")
    await chat.say("ann", "zorblax")
    assert "ben: any marmalade?" in await chat.click(chat.alert, "Context")
    assert await chat.count("messages") == 0


async def test_a_banned_member_is_told_first_and_a_granted_appeal_lifts_the_ban(discord):
    message = await discord.say("ann", "zorblax")
    await discord.click(discord.alert, "Ban")
    assert (list(discord.fake.bans), message in discord.fake.messages) == ([discord.user("ann")], False)
    [notice] = discord.inbox("ann")
    assert "with the moderators" in await discord.click(notice, "Appeal", by="ann")
    await discord.click(discord.alerts[-1], "Grant appeal")
    assert discord.fake.bans == {}


async def test_kick_ban_and_unban_by_command(discord):
    await discord.command("kick", user="ann")
    await discord.command("ban", user="ben", delete="2d")
    assert (discord.fake.kicked, discord.fake.bans) == ([discord.user("ann")], {discord.user("ben"): 2 * 86_400})
    await discord.command("unban", user="ben")
    assert discord.fake.bans == {}


async def test_a_ban_needs_the_moderators_own_permission_and_rank(discord):
    await discord.give_role("helper", "helpers")
    await discord.give_role("peer", "helpers")
    await discord.command("policy moderators", role="helpers")
    await discord.say("ann", "zorblax")
    assert "your own permission" in await discord.click(discord.alert, "Ban", by="helper")
    discord.fake.granted["helpers"] = d.BAN
    assert "not below yours" in await discord.command("ban", by="helper", user="peer")
    await discord.click(discord.alert, "Ban", by="helper")
    assert list(discord.fake.bans) == [discord.user("ann")]


async def test_a_ban_that_the_bot_is_too_low_for_is_refused_before_the_member_is_told(discord):
    assert "Move ingo's role up" in await discord.command("ban", by="owner", user="mod2")
    assert discord.inbox("mod2") == []


async def test_a_ban_that_met_an_outage_goes_out_after_a_restart(discord):
    discord.fake.fail("PUT guilds/_/bans/_", 503)
    await discord.command("ban", user="ann")
    await discord.stop()
    discord.ahead = timedelta(minutes=1)
    await discord.start()
    assert list(discord.fake.bans) == [discord.user("ann")]


async def test_slack_offers_no_kick_or_ban_and_takes_the_new_commands_after_either_root(slack):
    assert "cannot ban" in await slack.command("ban", user="ann")
    answers = await slack.type_command(f"history <@{slack.user('ann')}|ann>")
    await slack.settle()
    assert "history" in slack.read(answers)
