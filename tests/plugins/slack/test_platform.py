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
    assert list(slack.alert.buttons) == ["Confirm", "Not harmful", "Warn"]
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
