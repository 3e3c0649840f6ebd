from fakes import slack as s
from ingo_plugins.slack.standalone import StandaloneSlack


async def test_slack_asks_for_a_new_address_after_a_failed_connection(slack):
    slack.new_platform = lambda: StandaloneSlack(s.BOT_TOKEN, s.APP_TOKEN, None, ping_interval=0.2)
    await slack.stop()
    slack.fake.sockets.clear()
    slack.fake.fail("socket", 503)
    slack.errors_expected = True
    await slack.start()
    await slack.say("ann", "zorblax")
    assert "⟦zorblax⟧" in slack.alert
