async def test_slack_explains_a_name_that_it_did_not_resolve(slack):
    answers = await slack.type_command("policy exempt #nowhere")
    await slack.settle()
    assert "pick from its list" in slack.read(answers)


async def test_a_direct_message_cannot_be_reported(slack):
    await slack.say_directly("ann", "zorblax")
    assert "never reads direct messages" in await slack.report(list(slack.fake.messages)[-1])
    assert slack.alerts == []
