import time
from contextlib import nullcontext
from datetime import timedelta

import pytest

from fakes import slack as s
from ingo_lexicon.errors import IngoError


async def test_slack_offers_delete_only_with_an_admins_token_and_never_a_timeout(slack):
    assert "Slack has no timeouts" in await slack.command("policy set", action="timeout")
    slack.fake.installer = None
    await slack.emit({"type": "tokens_revoked", "tokens": {"oauth": [slack.user("mod")]}})
    await slack.say("ann", "zorblax")
    assert list(slack.alert.buttons) == ["Confirm", "Not harmful", "Warn", "Context"]
    slack.user_token = None
    await slack.restart()
    assert "admin's user token" in await slack.command("policy set", action="delete")


async def test_tokens_of_another_workspace_reach_none_of_this_ones_data(slack):
    await slack.say("ann", "marmalade zorblax")
    card = slack.alert
    slack.fake.team = slack.fake.users[slack.user("mod")]["team_id"] = s.OTHER_TEAM
    await slack.restart()
    assert "no such case" in await slack.click(card, "Delete")
    assert await slack.count("cases") == 1


@pytest.mark.parametrize(("status", "details"), [(503, {}), (200, {"error": "invalid_auth"})])
async def test_an_outage_or_a_wrong_token_on_slack_is_no_removal(slack, status, details, monkeypatch):
    await slack.say("ann", "zorblax")
    slack.fake.fail("auth.test", status, **details)
    monkeypatch.setattr("ingo_bot.supervisor.FIRST_WAIT", 0)
    with pytest.raises(IngoError) if details else nullcontext():
        await slack.restart()
    slack.ahead = timedelta(days=8)
    await slack.expire()
    assert await slack.count("cases") == 1


async def set_topic(slack, setting, value):
    slack.fake.channels[slack.channel("general")][setting] = {"value": value, "last_set": int(time.time())}
    return await slack.say("ann", f"set the channel {setting}: {value}", subtype=f"channel_{setting}")


@pytest.mark.parametrize("setting", ["topic", "purpose"])
async def test_delete_clears_a_topic_and_removes_its_notice(slack, setting):
    notice = await set_topic(slack, setting, "zorblax")
    await slack.click(slack.alert, "Delete")
    assert "Delete: done" in slack.alert
    assert slack.fake.channels[slack.channel("general")][setting]["value"] == ""
    assert notice not in slack.fake.messages


async def test_delete_leaves_a_topic_that_was_set_again(slack):
    await set_topic(slack, "topic", "zorblax")
    slack.fake.channels[slack.channel("general")]["topic"] = later = {"value": "hello", "last_set": time.time() + 60}
    await slack.click(slack.alert, "Delete")
    assert slack.fake.channels[slack.channel("general")]["topic"] == later


async def test_no_delete_is_offered_for_a_channels_name_or_for_a_topic_without_the_scope(slack):
    await slack.say("ann", "renamed the channel to zorblax", subtype="channel_name")
    slack.fake.scopes.remove("channels:write.topic")
    await slack.restart()
    await set_topic(slack, "topic", "zorblax")
    assert ["Delete" in card.buttons for card in slack.alerts] == [False, False]


@pytest.mark.parametrize("token", ["xoxp-revoked", "xoxb-another-kind"])
async def test_a_wrong_user_token_costs_only_the_delete_button(slack, token):
    slack.user_token = token
    await slack.restart()
    await slack.say("ann", "zorblax")
    assert "Delete" not in slack.alert.buttons
    assert "INGO_SLACK_USER_TOKEN" in await slack.command("status")


async def test_an_enterprise_admin_is_an_admin_and_an_install_for_the_whole_organisation_is_refused(slack):
    slack.fake.add_user("UBOSS", "boss", team="T9", enterprise_user={"is_admin": True, "teams": ["T9", s.TEAM]})
    assert "Status" in await slack.command("status", by="boss")
    slack.fake.org_wide = True
    with pytest.raises(IngoError, match="whole Enterprise organisation"):
        await slack.restart()


async def test_the_admins_are_listed_once(slack):
    slack.fake.add_user("ULEFT", "left", is_admin=True, deleted=True)
    slack.user("ann"), slack.user("ben")
    assert await slack.platform.admins(slack.community) == {slack.user("mod")}
    before = len(slack.fake.calls)
    await slack.platform.admins(slack.community)
    assert slack.fake.calls[before:] == []
    await slack.rename("mod2", "a new admin")
    assert len(await slack.platform.admins(slack.community)) == 2


async def test_the_messages_before_a_reply_are_those_of_its_thread(slack):
    parent = await slack.say("ann", "the parent")
    replies = [await slack.say("ben", f"reply {number}", thread_ts=parent) for number in range(6)]
    await slack.say("cho", "elsewhere")
    link = f"https://example.slack.com/archives/C0/p1?thread_ts={parent}&cid=C0"
    for reply, expected in [(replies[5], ["reply 2", "reply 3", "reply 4"]), (replies[1], ["the parent", "reply 0"])]:
        found = await slack.platform.messages_before(slack.community, slack.channel("general"), reply, link, 3)
        assert [post.text for post in found] == expected


async def test_an_invite_is_known_as_the_workspaces_own(slack):
    slack.platform.workspace.url = "https://garden.slack.com/"
    for team, expected in [("garden", True), ("garden-2", False)]:
        link = f"join.slack.com/t/{team}/shared_invite/x"
        assert await slack.platform.is_own_invite(slack.community, link) == expected
