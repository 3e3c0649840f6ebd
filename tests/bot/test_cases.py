"""Cards, decisions, actions, strikes and appeals."""

import asyncio

import pytest

from bot.chat import ADMIN, ANN, BOB, OTHER_ADMIN, buttons, words
from ingo_bot.events import Member
from ingo_bot.platform import Ability, PlatformError
from ingo_filter.verdict import Evidence


async def test_a_card_shows_who_where_what_and_why(chat):
    card = await chat.say("who has Ｚｏｒｂｌａｘ today", link="https://chat.invalid/1")
    for part in ("Case #1: Drugs", "who has [Ｚｏｒｂｌａｘ] today", "@ann", "@general @https://chat.invalid/1"):
        assert part in words(card)
    assert "“zorblax” is listed under Drugs." in words(card)
    assert list(buttons(card)) == ["Confirm", "Not harmful", "Delete", "Warn", "Timeout"]
    assert chat.service.actions == []
    assert await chat.say("good morning") is None


async def test_padding_does_not_push_the_hit_off_the_card(chat):
    assert "[zorblax]" in words(await chat.say("la la. " * 500 + "zorblax" + " la la." * 50))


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
    _, lost = await asyncio.gather(*(chat.bot.click(chat.caller(who), buttons(card)[label]) for who, label in clicks))
    await chat.bot.idle()
    assert "Handled by: @admin" in words(lost)
    assert chat.service.actions == [("delete", "m")]
    assert "Confirmed · @admin" in words(chat.cards[0])


async def test_one_moderator_can_take_several_actions_but_each_once(chat):
    card = await chat.say("zorblax", id="m")
    for label in ("Delete", "Warn", "Warn", "Timeout", "Delete"):
        await chat.click(card, label)
    assert chat.service.actions == [("delete", "m"), ("warn", "ann"), ("timeout", "ann", 60)]
    assert list(buttons(chat.cards[0])) == ["Undo"]


async def test_undo_lifts_the_timeout_and_reopens_the_case(chat):
    await chat.click(await chat.say("zorblax"), "Timeout")
    await chat.click(chat.cards[0], "Undo", OTHER_ADMIN)
    assert chat.service.actions == [("timeout", "ann", 60), ("timeout", "ann", None)]
    assert "Reopened · @other-admin" in words(chat.cards[0])
    assert "Case #1" in await chat.run("queue")


async def test_a_false_alarm_does_not_come_back_until_it_is_undone(chat):
    await chat.click(await chat.say("the zorblax museum opens"), "Not harmful")
    await chat.restart()
    assert await chat.say("The  Zorblax museum opens", BOB) is None
    assert await chat.say("selling zorblax", BOB)
    await chat.click(chat.cards[0], "Undo")
    assert await chat.say("the zorblax museum opens", BOB)


async def test_after_not_harmful_the_phrase_can_be_allowed(chat):
    await chat.click(await chat.say("Zorblax museum opens at ten"), "Not harmful")
    assert "Phrase that could be allowed: Zorblax museum" in words(chat.cards[0])
    await chat.click(chat.cards[0], "Allow the phrase")
    assert await chat.say("see you in the zorblax museum") is None
    assert await chat.say("zorblax museum, and zorblax for sale")
    assert list(buttons(chat.cards[0])) == ["Undo"]


async def test_after_not_harmful_the_term_can_be_narrowed(chat):
    await chat.click(await chat.say("zorblax"), "Not harmful")
    assert "Allow the phrase" not in buttons(chat.cards[0])  # it would allow the term itself
    await chat.click(chat.cards[0], "Flag only in context")
    assert "zorblax — Drugs · context" in await chat.run("list")


async def test_only_what_will_work_is_offered(chat):
    webhook = await chat.say("zorblax", Member("hook", automated=True))
    assert list(buttons(webhook)) == ["Confirm", "Not harmful", "Delete"]
    chat.service.able = frozenset({Ability.WARN})
    card = await chat.say("zorblax")
    assert list(buttons(card)) == ["Confirm", "Not harmful", "Warn"]
    await chat.bot.click(chat.caller(), buttons(card)["Warn"].replace("warn", "timeout"))
    assert "Slack has no timeouts" in await chat.run("policy set drugs timeout")
    assert chat.service.actions == []


async def test_a_failed_action_is_shown_and_does_not_stop_the_others(chat):
    await chat.run("policy set drugs timeout")
    chat.service.failures["delete"] = [PlatformError("Missing Permissions")]
    await chat.say("zorblax")
    assert "Delete: failed: Missing Permissions · by rule" in words(chat.cards[0])
    assert chat.service.actions == [("timeout", "ann", 60)]
    assert "Delete" in buttons(chat.cards[0])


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


async def test_strikes_climb_the_ladder_and_expire(chat):
    await chat.run("policy strikes warn, 10m 1d 7")
    for _ in range(4):
        await chat.click(await chat.say("zorblax"), "Confirm")
    chat.clock.advance(days=8)
    await chat.click(await chat.say("zorblax"), "Confirm")
    steps = [("warn", "ann"), ("timeout", "ann", 10), ("timeout", "ann", 1440), ("timeout", "ann", 1440)]
    assert chat.service.actions == [*steps, ("warn", "ann")]


async def test_an_alert_alone_or_an_undone_case_is_no_strike(chat):
    await chat.run("policy strikes warn,10m")
    await chat.say("zorblax")
    await chat.click(await chat.say("zorblax"), "Confirm")
    await chat.click(chat.cards[-1], "Undo")
    await chat.click(await chat.say("zorblax"), "Confirm")
    assert chat.service.actions == [("warn", "ann")] * 2


async def test_a_warned_member_appeals_once_and_hears_back(chat):
    card = await chat.say("zorblax")
    await chat.click(card, "Warn")
    await chat.click(card, "Timeout")
    warning = chat.service.warnings[0]
    assert "no such case" in words(await chat.click(warning, "Appeal", BOB))
    await chat.click(warning, "Appeal", ANN)
    await chat.run("appeal it is my cat's name", ANN)
    assert "already appealed" in words(await chat.click(warning, "Appeal", ANN))
    assert len(chat.cards) == 2
    assert "it is my cat's name" in words(chat.cards[1])
    await chat.click(chat.cards[1], "Grant appeal")
    assert ("timeout", "ann", None) in chat.service.actions
    assert "granted your appeal" in words(chat.service.warnings[-1])
    assert "Appeal: Granted" in words(chat.cards[0])


async def test_an_upheld_appeal_leaves_the_timeout(chat):
    await chat.click(await chat.say("zorblax"), "Timeout")
    await chat.run("appeal", ANN)
    await chat.click(chat.cards[1], "Uphold")
    assert chat.service.actions == [("timeout", "ann", 60), ("warn", "ann")]
    assert "decision stands" in words(chat.service.warnings[0])


async def test_appeal_does_not_reveal_a_case_that_the_member_never_heard_of(chat):
    await chat.click(await chat.say("zorblax"), "Confirm")
    assert await chat.run("appeal", ANN) == await chat.run("appeal", BOB)


async def test_stats_give_precision_and_point_out_the_noisy_term(chat):
    await chat.run("add quuxel drugs")
    await chat.click(await chat.say("quuxel"), "Confirm")
    for number, label in enumerate(["Confirm"] + ["Not harmful"] * 4):
        await chat.click(await chat.say(f"zorblax number {number}"), label)
    stats = await chat.run("stats")
    assert "⚠ zorblax: 20% (1 confirmed, 4 not harmful" in stats
    assert "\nquuxel: 100%" in stats
    assert "were false: zorblax." in stats


async def test_a_card_says_each_thing_once_and_marks_the_terms_not_the_whole_message(chat):
    def finds(reading):
        if reading.text.startswith("fresh"):
            yield Evidence("sense", "basil", "drugs", 6, 11, 0.9, clues=(("mint", 3), ("fresh", 1)), offer=True)
            yield Evidence("sense", "mint", "drugs", 16, 20, 0.8, clues=(("basil", 3), ("fresh", 1)), offer=True)
            yield Evidence("harm", None, "insult", 0, len(reading.text), 0.9)

    await chat.stop()
    await chat.start(detectors=[finds])
    for card in (words(await chat.say("fresh basil and mint")), await chat.run("check fresh basil and mint")):
        assert "fresh [basil] and [mint]" in card
        assert "Why: “basil”, “mint” read as codewords for Drugs (90%).\nIt looks like an offer" in card
        assert (card.count("offer"), card.count("Clues: fresh."), card.count("Insult")) == (1, 1, 0)


async def test_japanese_cards_tell_japanese_time(chat):
    await chat.run("setup ja")
    assert "2030-01-01 09:03 JST" in words(await chat.say("zorblax"))


async def test_one_cases_timeout_never_cuts_anothers_short(chat):
    long, short, old = [await chat.say(f"zorblax {n}") for n in range(3)]
    await chat.click(old, "Timeout")
    chat.clock.advance(hours=2)
    await chat.run("policy timeout 600")
    await chat.click(long, "Timeout")
    await chat.run("policy timeout 10")
    await chat.click(short, "Timeout")
    await chat.click(chat.cards[2], "Undo")
    assert [minutes for _, _, minutes in chat.service.actions] == [60, 600, 600]
    await chat.click(chat.cards[0], "Undo")
    await chat.click(chat.cards[1], "Undo")
    assert [minutes for _, _, minutes in chat.service.actions[3:]] == [10, None]


async def test_changing_ones_mind_twice_in_an_outage_still_lifts_the_timeout(chat):
    await chat.click(await chat.say("zorblax"), "Timeout")
    chat.service.failures["timeout"] = [PlatformError("503", temporary=True, retry_after=30)]
    for label in ("Undo", "Timeout", "Undo"):
        await chat.click(chat.cards[0], label)
    chat.clock.advance(minutes=1)
    await chat.bot.idle()
    assert chat.service.actions == [("timeout", "ann", 60), ("timeout", "ann", None)]


async def test_the_ladder_still_climbs_under_a_timeout_rule(chat):
    await chat.run("policy set drugs timeout")
    await chat.run("policy strikes 10m,1d")
    for _ in range(2):
        await chat.say("zorblax")
    assert [action[2] for action in chat.service.actions if action[0] == "timeout"] == [60, 1440]


async def test_the_queue_puts_appeals_first_and_lists_each_case_once(chat):
    for _ in range(4):
        await chat.say("zorblax", Member("cat"))
    await chat.click(await chat.say("zorblax", ANN), "Warn")
    await chat.run("policy set drugs delete")
    await chat.say("zorblax", BOB)
    for member in (ANN, BOB):
        await chat.run("appeal a joke", member)
    pages = [await chat.ask(f"queue {page}") for page in (1, 2)]
    titles = [card.title for page in pages for card in page.cards[:-1]]
    assert titles == ["Appeal in case #5", "Appeal in case #6", *(f"Case #{n}: Drugs" for n in range(1, 5))]
    assert "Granted" in words(await chat.click(pages[0], "Grant appeal"))
    assert "5 in all" in await chat.run("queue")
