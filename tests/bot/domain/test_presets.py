import pytest

from bot.chat import buttons

SWEARING, GAME_VIOLENCE = "fuck this lag", "I will murder that boss"
ABUSE = ("I know where you live and I will kill you", "fuck you, you worthless idiot", "お前の家に行って殺してやる")


@pytest.mark.parametrize(("kind", "alerts"), [("Gaming", False), ("All ages", True)])
async def test_gaming_lets_swearing_and_game_violence_pass_but_no_kind_lets_abuse_pass(chat, kind, alerts):
    await chat.click(await chat.ask("setup"), kind)
    assert kind not in buttons(await chat.ask("setup"))
    assert bool(await chat.say(SWEARING)) == alerts
    assert alerts or not await chat.say(GAME_VIOLENCE)
    for text in ABUSE:
        assert await chat.say(text)
    assert not chat.service.actions


async def test_another_kind_replaces_the_presets_rules_and_keeps_the_moderators_own(chat):
    await chat.run("preset gaming")
    await chat.run("policy set threat sensitivity:high")
    shown = await chat.run("preset general")
    assert "Threat" in shown
    assert "Obscenity" not in shown
    assert await chat.say(SWEARING)
