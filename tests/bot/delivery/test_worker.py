from ingo_bot.platform import PlatformError


async def test_pending_alerts_go_out_after_a_restart(chat):
    chat.service.failures["post"] = [PlatformError("503", temporary=True)]
    assert await chat.say("zorblax") is None
    chat.clock.advance(seconds=5)
    await chat.restart()
    assert len(chat.cards) == 1


async def test_with_the_moderators_channel_gone_alerts_wait_and_actions_go_on(chat):
    await chat.run("policy set drugs delete")
    chat.service.failures["post"] = [PlatformError("Unknown Channel")] * 100
    for number in range(3):
        await chat.send(chat.post(f"zorblax {number}."))
    assert len(chat.service.actions) == 3
    assert chat.service.calls.count("post") == 1
    assert "Unknown Channel" in await chat.run("status")
    chat.service.failures.clear()
    await chat.run("setup #new")
    assert [posted.channel for posted in chat.service.posted] == ["new"] * 3
    assert "Unknown Channel" not in await chat.run("status")


async def test_a_community_that_removed_the_bot_no_longer_counts_as_refusing_cards(chat):
    chat.service.failures["post"] = [PlatformError("Missing Access")]
    await chat.say("zorblax")
    assert "ingo_channels_refusing 1" in await chat.bot.monitor.metrics()
    await chat.bot.removed(chat.id)
    assert "ingo_channels_refusing 0" in await chat.bot.monitor.metrics()


async def test_a_deleted_card_blocks_nothing(chat):
    chat.service.failures["update"] = [PlatformError("Unknown Message")]
    await chat.click(await chat.say("zorblax"), "Confirm")
    assert await chat.say("zorblax")
