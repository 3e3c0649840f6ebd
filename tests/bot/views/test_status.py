from ingo_bot.platform import Problem


async def test_status_warns_loudly_when_the_bot_is_blind(chat):
    chat.service.problems = [Problem("No delete", "Grant it"), Problem("No intent", "Turn it on", blind=True)]
    card = (await chat.ask("status")).cards[0]
    assert (card.title, card.tone) == ("⚠ ingo CANNOT READ MESSAGES", "danger")
    assert card.text.index("Turn it on") < card.text.index("Grant it")


async def test_the_log_names_people_and_channels_not_their_ids(chat):
    for line in ("policy set drugs #market delete", "policy exempt @&staff", "policy moderators @bob", "add user:x"):
        await chat.run(line)
    log = await chat.run("log")
    for told in ("up: @mods en", "drugs @market delete", "exemptions: add @staff", "moderators: add @bob", "user:x"):
        assert told in log
