import pytest

from fakes.slack import OTHER_TEAM


async def test_slack_flags_messages_while_it_cannot_look_anyone_up(slack):
    slack.fake.fail("users.info", 429, retry_after=60, times=9)
    for name in ("ann", "ben", "cho"):
        await slack.say(name, f"zorblax for {name}")
    assert len(slack.alerts) == 3
    assert "busy" in await slack.command("status", by="mod2")


@pytest.mark.parametrize("subtype", ["me_message", "thread_broadcast", "channel_topic"])
async def test_slacks_other_kinds_of_message(slack, subtype):
    await slack.say("ann", "zorblax", subtype=subtype)
    assert "⟦zorblax⟧" in slack.alert


async def test_slacks_escapes_are_undone(slack):
    text = "a &amp;lt; b &lt;3 <http://example.com|example.com> <https://example.org|zorblax> <!here> <@U1|ann>"
    await slack.say_with_markup("ann", text)
    assert "a &lt; b <3 example.com [⟦zorblax⟧](https://example.org) @here <@U1>" in slack.alert


async def test_a_shared_channel_is_moderated_but_an_outsider_is_not_collected(slack):
    await slack.command("collect", state="on")
    slack.fake.add_user("UGUEST", "guest", team=OTHER_TEAM, is_admin=True)
    message = slack.fake.message(slack.channel("general"), "UGUEST", "zorblax", user_team=OTHER_TEAM)
    await slack.emit(message, team_id=OTHER_TEAM)
    assert await slack.count("messages") == 0
    assert "Delete" not in slack.alert.buttons  # only their own organisation can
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
