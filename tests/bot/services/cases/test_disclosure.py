"""Text is shown only to those who can read its channel, and nobody sees who reported them."""

import asyncio

import pytest

from bot.chat import ADMIN, ANN, BOB, OTHER_ADMIN, SALES, buttons, words
from ingo_bot.events import Member
from ingo_bot.platform import PlatformError


@pytest.fixture
async def chat(full):
    """`admin` can read #hr and #hr-mods, and `other-admin` cannot."""
    full.service.readers |= {"hr": {"admin", "ann", "bob", "cat", "dan"}, "hr-mods": {"admin"}}
    return full


async def test_a_case_from_a_private_channel_has_a_link_and_no_quote(chat):
    card = await chat.say("zorblax for tanaka", channel="hr", link="https://chat.invalid/1")
    assert "https://chat.invalid/1" in words(card)
    assert "tanaka" in words(await chat.click(card, "Details"))
    assert "tanaka" in await chat.run("queue")
    seen = [card, await chat.click(card, "Details", OTHER_ADMIN), await chat.ask("queue", OTHER_ADMIN)]
    seen += [await chat.ask("history @ann", OTHER_ADMIN), await chat.click(card, "Context", OTHER_ADMIN)]
    seen += [await chat.click(card, "Not harmful", OTHER_ADMIN), chat.cards[0]]
    seen.append(
        await chat.bot.click(chat.caller(OTHER_ADMIN), buttons(card)["Details"].replace("details", "tune") + ":allow")
    )
    assert not [shown for shown in map(words, seen) if "tanaka" in shown or "zorblax" in shown]


async def test_an_incidents_card_and_its_list_quote_no_private_channel(chat):
    posts = [chat.post(f"zorblax for tanaka {n}", Member(f"user{n}"), "hr") for n in range(12)]
    await asyncio.gather(*map(chat.bot.receive, posts))
    await chat.bot.idle()
    assert "tanaka" not in words(chat.cards[-1]) + words(await chat.click(chat.cards[-1], "Delete all", OTHER_ADMIN))


async def test_an_admin_chooses_where_a_private_channels_cases_go(chat):
    assert "cannot read that channel" in await chat.run("route #mods channel:#hr", OTHER_ADMIN)
    assert "Everyone can read" in await chat.run("route #general channel:#hr")
    assert "@hr → @hr-mods" in await chat.run("route #hr-mods channel:#hr")
    card = await chat.say("zorblax for tanaka", channel="thread", parents=("hr",))
    assert ("tanaka" in words(card), chat.service.posted[-1].channel) == (True, "hr-mods")
    await chat.run("route channel:#hr")
    assert "tanaka" not in words(await chat.say("zorblax for tanaka", channel="hr"))


async def test_a_route_for_all_channels_shows_only_those_that_its_admin_can_read(chat):
    await chat.run("route #mods", OTHER_ADMIN)
    assert "tanaka" not in words(await chat.say("zorblax for tanaka", channel="hr"))
    await chat.run("route #mods", ADMIN)
    assert "tanaka" in words(await chat.say("zorblax for tanaka", channel="hr"))


async def test_a_quote_stays_when_its_public_channel_is_deleted(chat):
    card = await chat.say("zorblax for tanaka", channel="thread")
    chat.service.readers["thread"] = set()
    assert "tanaka" in await chat.run("queue", OTHER_ADMIN)
    await chat.click(card, "Confirm")
    assert "tanaka" in words(chat.cards[0])


async def test_where_access_cannot_be_told_the_text_is_left_out(chat):
    chat.service.failures["readable"] = [PlatformError("missing_scope")]
    assert "tanaka" not in words(await chat.say("zorblax for tanaka"))


async def test_a_search_reads_only_the_callers_channels_and_is_logged(chat):
    await chat.run("collect on")
    await chat.say("tanaka embezzled money", channel="hr")
    await chat.say("good morning")
    answer = await chat.run("add /.+/", OTHER_ADMIN)
    assert ("Would have flagged 1 message" in answer, "tanaka" in answer) == (True, False)
    assert "does not occur" in await chat.run("word tanaka", OTHER_ADMIN)
    assert "Uses: 1" in await chat.run("word tanaka")
    log = await chat.run("log")
    for told in (
        "@other-admin searched the collected messages for /.+/",
        "@admin searched the collected messages for tanaka",
    ):
        assert told in log


async def test_a_suggestions_examples_come_from_channels_that_its_reader_can_read(chat, learner):
    await chat.run("collect on")
    await chat.say("quuxel for tanaka", channel="hr")
    await chat.fill(SALES)
    await chat.run("retrain")
    for shown in (words(chat.cards[0]), await chat.run("suggestions", OTHER_ADMIN)):
        assert ("in stock" in shown, "tanaka" in shown) == (True, False)
    assert "tanaka" in await chat.run("suggestions")


async def test_context_is_fetched_when_asked_for_logged_and_not_stored(chat):
    chat.service.history = [chat.post(f"marmalade {n}", BOB) for n in range(7)]
    shown = await chat.click(await chat.say("zorblax"), "Context")
    assert [quote.text for quote in shown.cards[0].quotes] == [f"Bob: marmalade {n}" for n in range(2, 7)]
    assert "read the messages before case #1" in await chat.run("log")
    assert await chat.stored(lambda records: records.messages.count()) == 0


async def test_set_up_refuses_a_channel_that_everyone_can_read(chat):
    assert "Everyone can read that channel" in await chat.run("setup #general")
    assert "Alerts go to: @mods" in await chat.run("status")


async def report_the_admin(chat):
    await chat.bot.report(chat.caller(ANN), chat.post("you know what you did", ADMIN))
    await chat.bot.idle()
    return chat.cards[-1]


@pytest.mark.parametrize("known_by", ["a command", "a message", "the platform", "the policy"])
async def test_nobody_sees_the_reporters_of_their_own_case_or_decides_it(chat, known_by):
    match known_by:
        case "a command":
            await chat.run("pause off", OTHER_ADMIN)
            await chat.restart()
        case "a message":
            await chat.say("hello", OTHER_ADMIN)
        case "the platform":
            chat.service.admin_ids = {"other-admin"}
        case "the policy":
            await chat.run("policy moderators @&helpers")
    card = await report_the_admin(chat)
    refusals = [await chat.click(card, label) for label in ("Not harmful", "Confirm", "Delete")]
    assert all("another moderator must decide" in words(refusal) for refusal in refusals)
    seen = [
        card,
        await chat.click(card, "Details"),
        *[await chat.ask(line) for line in ("queue", "log", "history @admin")],
    ]
    assert not [shown for shown in map(words, seen) if "@ann" in shown]
    assert "Reported by: @ann" in words(await chat.click(card, "Details", OTHER_ADMIN))
    await chat.click(card, "Confirm", OTHER_ADMIN)
    assert "another moderator must decide" in words(await chat.click(chat.cards[0], "Undo"))


async def test_the_only_moderator_decides_their_own_case_and_the_log_says_so(chat):
    card = await report_the_admin(chat)
    await chat.click(card, "Not harmful")
    assert "@admin decided their own case, as the only moderator: #1" in await chat.run("log")
    assert "@ann" not in words(await chat.click(chat.cards[0], "Details"))


async def test_a_button_for_all_of_an_incident_leaves_out_ones_own_case(chat):
    await chat.say("hello", OTHER_ADMIN)
    posts = [chat.post(f"zorblax {n}", Member(f"user{n}") if n else ADMIN, f"c{n}") for n in range(12)]
    await asyncio.gather(*map(chat.bot.receive, posts))
    await chat.bot.idle()
    await chat.click(chat.cards[-1], "None is harmful")
    assert "1 in all" in await chat.run("queue")
