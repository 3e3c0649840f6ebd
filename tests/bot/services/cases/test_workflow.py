from dataclasses import replace

import pytest

from bot.chat import ANN, BOB, OTHER_ADMIN, buttons, words
from ingo_bot.events import Member
from ingo_bot.platform import PlatformError


async def test_undo_lifts_the_timeout_and_reopens_the_case(chat):
    await chat.click(await chat.say("zorblax"), "Timeout")
    await chat.click(chat.cards[0], "Undo", OTHER_ADMIN)
    assert chat.service.actions == [("timeout", "ann", 60), ("timeout", "ann", None)]
    assert "Reopened · @other-admin" in words(chat.cards[0])
    assert "Case #1" in await chat.run("queue")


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


def edited(post, text):
    return replace(post, text=text, edited=True)


async def test_a_case_shows_each_later_version_of_its_message(chat):
    card = await chat.send(post := chat.post("zorblax"))
    await chat.restart()
    for text in ("zorblax, and I know which school your kids go to", "nothing to see", "zorblax"):
        await chat.send(edited(post, text))
    assert [quote.text for quote in chat.cards[0].quotes][1:3] == [
        "zorblax, and I know which school your kids go to",
        "nothing to see",
    ]
    assert "Edited 3 times" in words(chat.cards[0])
    assert "has changed, so your click did nothing" in words(await chat.click(card, "Not harmful"))


async def test_editing_on_and_on_neither_blocks_a_deletion_nor_hides_a_flagged_version(chat):
    card = await chat.send(post := chat.post("zorblax", id="m"))
    for text in ("zorblax by the gymnasium", *(f"nothing {n}" for n in range(25))):
        await chat.bot.receive(edited(post, text))
    await chat.click(card, "Delete")
    assert chat.service.actions == [("delete", "m")]
    assert "gymnasium" in words(await chat.click(chat.cards[0], "Details"))


@pytest.mark.parametrize("decision", ["Confirm", "Not harmful"])
async def test_a_decided_case_does_not_cover_new_text(chat, decision):
    await chat.click(await chat.send(post := chat.post("zorblax")), decision)
    assert "Case #2" in words(await chat.send(edited(post, "zorblax, and see you at the gymnasium")))


async def test_a_dismissed_report_shows_an_edit_and_does_not_swallow_the_next_report(chat):
    await chat.bot.report(chat.caller(BOB), post := chat.post("see you"))
    await chat.bot.idle()
    await chat.click(chat.cards[0], "Not harmful")
    await chat.send(post := edited(post, "see you behind the gymnasium"))
    assert "gymnasium" in words(chat.cards[0])
    await chat.bot.report(chat.caller(BOB), post)
    assert "Case #2" in await chat.run("queue")


async def test_a_quotation_edited_into_the_thing_itself_meets_the_rule(chat):
    await chat.run("policy set drugs delete")
    await chat.send(post := chat.post('bob said "zorblax" to me, can a mod help?', id="m"))
    assert chat.service.actions == []
    await chat.send(edited(post, "zorblax"))
    assert chat.service.actions == [("delete", "m")]


@pytest.mark.parametrize(("rule", "told"), [("delete", "Action: Delete"), ("timeout", "Delete, Timeout (1 hour)")])
async def test_a_member_whom_a_rule_punishes_is_told_why_and_can_appeal(chat, rule, told):
    await chat.run(f"policy set drugs {rule}")
    await chat.say("zorblax here")
    [(user, notice)] = chat.service.notices
    assert user == "ann"
    for part in ("zorblax here", "Reason: Drugs", told, "automatic rule"):
        assert part in words(notice)
    await chat.click(notice, "Appeal", ANN)
    assert chat.cards[-1].title == "Appeal in case #1"


async def test_a_member_is_told_of_many_deletions_once_and_of_nothing_that_failed(chat):
    await chat.run("policy set drugs delete")
    chat.service.failures["delete"] = [PlatformError("Missing Permissions")]
    await chat.say("zorblax", BOB)
    for number in range(3):
        await chat.say(f"zorblax {number}")
    assert [user for user, _ in chat.service.notices] == ["ann"]


async def test_a_message_that_cannot_be_deleted_has_no_such_button_and_meets_no_such_rule(chat):
    await chat.run("policy set drugs delete")
    assert "Delete" not in buttons(await chat.say("zorblax", deletable=False))
    assert (chat.service.actions, chat.service.notices) == ([], [])


async def test_a_title_that_someone_else_rewrites_is_a_case_of_theirs(chat):
    await chat.say("zorblax", ANN, id="title")
    assert "@bob" in words(await chat.say("more zorblax", BOB, id="title", edited=True))
    assert "more" not in words(chat.cards[0])
