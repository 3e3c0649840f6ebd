import pytest

from bot.chat import ANN, buttons, words
from ingo_bot.events import Member
from ingo_bot.platform import PlatformError


@pytest.fixture
async def raided(full):
    for n in range(6):
        post = full.post("the purple pigeon army has taken over this server", Member(f"user{n}"), f"c{n % 2}")
        await full.send(post)
    return full


async def wait(chat, minutes):
    chat.clock.advance(minutes=minutes)
    await chat.bot.idle()


async def test_slow_mode_lifts_itself_even_across_a_restart(raided):
    raided.service.slow["c1"] = 5
    for _ in range(2):
        assert "15 minutes" in words(await raided.click(raided.cards[0], "Slow mode"))
    await raided.restart()
    await wait(raided, 14)
    assert raided.service.slow == {"c0": 30, "c1": 30}
    await wait(raided, 1)
    assert raided.service.slow == {"c0": 0, "c1": 5}


async def test_slow_mode_leaves_what_moderators_set_before_or_since(raided):
    raided.service.slow["c0"] = 120
    await raided.click(raided.cards[0], "Slow mode")
    raided.service.slow["c1"] = 60
    await wait(raided, 15)
    assert raided.service.slow == {"c0": 120, "c1": 60}


async def test_a_channel_that_refuses_slow_mode_does_not_spare_the_others(raided):
    raided.service.failures["set_slow_mode"] = [PlatformError("Missing Permissions")]
    assert "Missing Permissions" in words(await raided.click(raided.cards[0], "Slow mode"))
    assert list(raided.service.slow.values()) == [30]


async def test_moderators_hear_if_slow_mode_cannot_be_lifted(raided):
    await raided.click(raided.cards[0], "Slow mode")
    raided.service.failures["set_slow_mode"] = [PlatformError("Missing Permissions")]
    await wait(raided, 15)
    assert "Missing Permissions" in words(raided.cards[-1])


async def test_a_member_cannot_set_slow_mode(raided):
    await raided.click(raided.cards[0], "Slow mode", ANN)
    assert not raided.service.slow


async def test_channels_are_joined_only_while_an_admin_has_asked_for_it(full):
    await full.bot.channel_created(full.id, "before")
    assert "joined 3" in words(await full.click(await full.ask("setup"), "Join them all"))
    assert "Join them all" not in buttons(await full.ask("setup"))
    await full.bot.channel_created(full.id, "during")
    await full.run("join off")
    await full.bot.channel_created(full.id, "after")
    assert full.service.actions == [("join", None), ("join", "during")]


async def test_joining_is_offered_only_where_it_works(chat):
    assert "Join them all" not in buttons(await chat.ask("setup"))
    assert "only for Slack" in await chat.run("join")
