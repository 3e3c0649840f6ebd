import pytest

from bot.chat import ADMIN, ANN, BOB
from ingo_bot.events import Member
from ingo_filter.verdict import Evidence


def learned_score(reading):
    """Stands for any score that no listed term is behind."""
    if reading.text.startswith("score "):
        yield Evidence("harm", None, "insult", 0, len(reading.text), float(reading.text.split()[1]))


async def test_a_rule_deletes_and_a_timeout_rule_does_both(chat):
    await chat.run("policy set drugs delete")
    await chat.run("policy set drugs #strict timeout")
    await chat.run("policy timeout 10")
    await chat.say("zorblax", id="a")
    await chat.say("zorblax", channel="thread", parents=("strict",), id="b")
    assert chat.service.actions == [("delete", "a"), ("delete", "b"), ("timeout", "ann", 10)]
    await chat.click(chat.cards[1], "Not harmful")
    assert chat.service.actions[-1] == ("timeout", "ann", None)


async def test_a_category_can_be_off_everywhere_but_in_one_channel(chat):
    await chat.run("policy set drugs off")
    await chat.run("policy set category:drugs channel:#kids action:alert")
    assert await chat.say("zorblax") is None
    assert await chat.say("zorblax", channel="kids")
    assert "Switched off in this channel: Drugs" in await chat.run("check zorblax")
    await chat.run("policy reset drugs")
    assert await chat.say("zorblax")


async def test_sensitivity_moves_the_threshold_and_a_learned_score_never_punishes(chat):
    await chat.stop()
    await chat.start(detectors=[learned_score])
    await chat.run("policy set all timeout")
    await chat.run("policy set insult #calm high")
    await chat.run("policy set #rowdy low")
    flagged = {
        channel: [bool(await chat.say(f"score {score}", channel=channel)) for score in (0.4, 0.6, 0.99)]
        for channel in ("calm", "general", "rowdy")
    }
    assert flagged == {"calm": [True] * 3, "general": [False, True, True], "rowdy": [False, False, True]}
    assert chat.service.actions == []


@pytest.mark.parametrize("named", ["@ann", "@&trusted", "#lounge"])
async def test_exemptions_reach_threads_and_can_be_ended(chat, named):
    where = {"author": Member("ann", roles=frozenset({"trusted"})), "channel": "thread", "parents": ("lounge",)}
    await chat.run(f"policy exempt {named}")
    assert await chat.say("zorblax", **where) is None
    assert await chat.say("zorblax", BOB)
    await chat.run(f"policy exempt {named} remove")
    assert await chat.say("zorblax", **where)


async def test_moderators_can_discuss_codewords_in_their_channel_but_it_is_no_blind_spot(chat):
    assert await chat.say("is zorblax new?", ADMIN, "mods") is None
    assert await chat.say("zorblax", ANN, "mods")


async def test_the_pause_lasts_through_a_restart_or_for_its_minutes(chat):
    await chat.run("pause")
    await chat.restart()
    assert await chat.say("zorblax") is None
    assert "paused" in await chat.run("status")
    await chat.run("pause off")
    assert await chat.say("zorblax")
    await chat.run("pause 5")
    assert await chat.say("zorblax") is None
    assert await chat.say("zorblax")


async def test_alerts_wait_for_the_set_up(chat):
    other = chat.neighbour()
    await other.run("add quuxel")
    assert await other.say("quuxel") is None
    assert "Run /ingo setup" in await other.run("status")
    await other.run("setup #staff ja")
    assert other.cards[0].title == "ケース #1：独自"
    await other.run("setup en")
    await other.say("quuxel")
    assert chat.service.posted[-1].channel == "staff"


async def test_a_doubtful_sense_alerts_but_neither_punishes_nor_flags_a_name(chat):
    def sense(reading):
        if reading.text.startswith("basil "):
            yield Evidence("sense", "basil", "drugs", 0, 5, float(reading.text.split()[1]))

    await chat.stop()
    await chat.start(detectors=[sense])
    await chat.run("policy set drugs delete high")
    for score in ("0.35", "0.8", "0.95"):
        assert await chat.say(f"basil {score}", id=score)
    assert chat.service.actions == [("delete", "0.95")]
    assert await chat.say("hello", Member("sam", "basil 0.8")) is None
    assert await chat.say("hello", Member("sam", "basil 0.95"))


async def test_a_rule_for_custom_covers_the_categories_of_an_imported_file(chat):
    await chat.run("lexicon import term,category,mode\nquuxel,scams,always")
    await chat.run("policy set custom delete")
    await chat.say("quuxel", id="m")
    assert chat.service.actions == [("delete", "m")]
