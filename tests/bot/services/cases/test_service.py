import asyncio

import pytest

from bot.chat import ADMIN, ANN, BOB, OCCASIONS, OTHER_ADMIN, buttons, words
from ingo_bot.events import Member
from ingo_bot.platform import Ability


async def test_only_moderators_decide(chat):
    card = await chat.say("zorblax")
    assert "Only moderators" in words(await chat.click(card, "Not harmful", ANN))
    assert chat.cards == [card]


async def test_buttons_work_after_a_restart_and_the_card_shows_who(chat):
    card = await chat.say("zorblax")
    await chat.restart()
    await chat.click(card, "Confirm")
    assert "Confirmed · @admin" in words(chat.cards[0])


@pytest.mark.parametrize("second", ["Not harmful", "Confirm", "Timeout"])
async def test_of_two_moderators_one_wins(chat, second):
    card = await chat.say("zorblax", id="m")
    clicks = (ADMIN, "Delete"), (OTHER_ADMIN, second)
    await chat.bot.idle()
    replies = await asyncio.gather(*(chat.bot.click(chat.caller(who), buttons(card)[label]) for who, label in clicks))
    await chat.bot.idle()
    [(winner, label)] = [click for click, reply in zip(clicks, replies, strict=True) if not reply.cards]
    assert f"Handled by: @{winner.id}" in "".join(map(words, replies))
    assert [action[0] for action in chat.service.actions] == {"Delete": ["delete"], "Timeout": ["timeout"]}.get(
        label, []
    )
    assert f"· @{winner.id}" in words(chat.cards[0])


async def test_one_moderator_can_take_several_actions_but_each_once(chat):
    card = await chat.say("zorblax", id="m")
    for label in ("Delete", "Warn", "Warn", "Timeout", "Delete"):
        await chat.click(card, label)
    assert chat.service.actions == [("delete", "m"), ("warn", "ann"), ("timeout", "ann", 60)]
    assert list(buttons(chat.cards[0])) == ["Undo"]


async def test_a_false_alarm_does_not_come_back_until_it_is_undone(chat):
    await chat.click(await chat.say("the zorblax museum opens"), "Not harmful")
    await chat.restart()
    assert await chat.say("The  Zorblax museum opens", BOB) is None
    assert await chat.say("selling zorblax", BOB)
    await chat.click(chat.cards[0], "Undo")
    assert await chat.say("the zorblax museum opens", BOB)


async def test_only_what_will_work_is_offered(chat):
    webhook = await chat.say("zorblax", Member("hook", automated=True))
    assert list(buttons(webhook)) == ["Confirm", "Not harmful", "Delete"]
    chat.service.able = frozenset({Ability.WARN})
    card = await chat.say("zorblax")
    assert list(buttons(card)) == ["Confirm", "Not harmful", "Warn"]
    await chat.bot.click(chat.caller(), buttons(card)["Warn"].replace("warn", "timeout"))
    assert "Slack has no timeouts" in await chat.run("policy set drugs timeout")
    assert chat.service.actions == []


async def test_the_queue_pages_gravest_first_and_its_buttons_answer(chat):
    await chat.run("add quuxel threat severity:high")
    for text in ["zorblax"] * 5 + ["quuxel"]:
        await chat.say(text)
    first = await chat.ask("queue")
    assert [card.title for card in first.cards[:2]] == ["Case #6: Threat", "Case #1: Drugs"]
    assert "Case #5" in words(await chat.click(first, "Next"))
    assert "Confirmed" in words(await chat.click(first, "Confirm"))
    assert "Confirmed" in words(chat.cards[-1])
    assert "5 in all" in await chat.run("queue")


async def test_stats_give_precision_and_point_out_the_noisy_term(chat):
    await chat.run("add quuxel drugs")
    await chat.click(await chat.say("quuxel"), "Confirm")
    for occasion, label in zip(OCCASIONS, ["Confirm"] + ["Not harmful"] * 4, strict=False):
        await chat.click(await chat.say(f"zorblax {occasion}"), label)
    stats = await chat.run("stats")
    assert "⚠ zorblax: 20% (1 confirmed, 4 not harmful" in stats
    assert "\nquuxel: 100%" in stats
    assert "were false: zorblax." in stats
