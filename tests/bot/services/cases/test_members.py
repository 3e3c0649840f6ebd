from dataclasses import replace

import pytest

from bot.chat import ADMIN, ANN, BOB, OTHER_ADMIN, buttons, words
from ingo_bot.events import Member
from ingo_bot.platform import PlatformError


@pytest.mark.parametrize(
    ("line", "action"),
    [
        ("warn @ann no spoilers", ("warn", "ann")),
        ("timeout @ann", ("timeout", "ann", 60)),
        ("timeout @ann 10m no spoilers", ("timeout", "ann", 10)),
        ("kick @ann no spoilers", ("kick", "ann")),
        ("ban @ann 7d", ("ban", "ann", 60)),
        ("ban @ann no spoilers delete:1d", ("ban", "ann", 24 * 60)),
        ("ban @ann delete:0m", ("ban", "ann", 0)),
    ],
)
async def test_a_command_acts_with_no_message_and_tells_the_member(full, line, action):
    await full.run(line)
    assert full.service.actions == [action]
    [told] = full.service.warnings + [card for _, card in full.service.notices]
    assert ("no spoilers" in words(told)) == ("no spoilers" in line)
    assert "Appeal" in buttons(told)


async def test_a_member_is_told_before_the_ban_and_closed_messages_do_not_stop_it(full):
    full.service.failures["warn"] = [PlatformError("Cannot send messages to this user")]
    await full.run("ban @ann")
    assert [call for call in full.service.calls if call in ("warn", "ban")] == ["warn", "ban"]


@pytest.mark.parametrize("action", ["kick", "ban"])
async def test_removing_needs_the_moderators_own_permission_and_a_higher_role(full, action):
    card = await full.say("zorblax")
    assert "permission" in await full.run(f"{action} @ann", OTHER_ADMIN)
    assert "permission" in words(await full.click(card, action.title(), OTHER_ADMIN))
    await full.run(f"{action} @ann", replace(BOB, permissions=ADMIN.permissions))  # who is no moderator
    await full.run(f"{action} @admin")
    full.service.ranks["ann"] = 2
    assert "role" in await full.run(f"{action} @ann")
    assert "role" in words(await full.click(card, action.title()))
    assert not full.service.actions


async def test_a_platform_without_bans_says_so(chat):
    assert "cannot ban" in await chat.run("ban @ann")
    assert not {"Kick", "Ban"} & set(buttons(await chat.say("zorblax")))


async def test_undo_lifts_a_ban_for_one_who_may_ban(full):
    await full.click(await full.say("zorblax"), "Ban")
    await full.click(full.cards[0], "Undo", OTHER_ADMIN)
    await full.run("unban @ann", OTHER_ADMIN)
    assert full.service.actions == [("ban", "ann", 60)]
    await full.click(full.cards[0], "Undo")
    assert full.service.actions[-1] == ("unban", "ann")


async def test_unban_lifts_any_ban_and_reopens_no_case(full):
    await full.run("ban @ann")
    await full.run("unban @ann")
    await full.run("unban @stranger")
    assert full.service.actions[1:] == [("unban", "ann"), ("unban", "stranger")]
    assert "No case is open" in await full.run("queue")
    assert (await full.run("log")).count("lifted the ban") == 2


async def test_ban_all_spares_those_who_are_not_below_the_moderator(full):
    full.service.ranks["user0"] = 5
    for n in range(6):
        await full.send(full.post("the purple pigeon army has taken over this server", Member(f"user{n}")))
    review = await full.click(full.cards[0], "Ban all")
    assert "@user0" not in words(review)
    await full.click(review, "Yes, ban")
    assert sorted(user for _, user, _ in full.service.actions) == [f"user{n}" for n in range(1, 6)]


async def test_a_history_has_cases_outcomes_notes_and_strikes_and_a_card_counts_them(full):
    await full.click(await full.say("zorblax for sale"), "Timeout")
    await full.click(await full.say("my cat is called zorblax"), "Not harmful")
    await full.run("note @ann spoke to her in voice")
    history = await full.run("history @ann")
    assert all(part in history for part in ("Timeout (1 hour)", "for sale", "my cat", "spoke to her"))
    record = "1 confirmed · 1 not harmful · 1 active strike · 1 note"
    assert record in history
    assert record in words(await full.say("fresh zorblax by the station tonight"))
    assert "spoke to her" not in await full.run("history @ann", ANN)


async def test_a_history_quotes_only_what_its_reader_may_read(full):
    full.service.readers["hr"] = {"admin", "ann"}
    await full.say("zorblax payroll", channel="hr")
    assert "payroll" in await full.run("history @ann")
    assert "payroll" not in await full.run("history @ann", OTHER_ADMIN)


async def test_a_moderator_does_not_see_the_notes_about_them(full):
    await full.run("note @other-admin too quick to ban")
    assert "too quick" not in await full.run("history @other-admin", OTHER_ADMIN)


@pytest.mark.parametrize("by", ["request", "age"])
async def test_forget_me_and_retention_erase_notes_and_reasons(full, by):
    await full.run("note @ann lives near the harbour")
    await full.run("warn @ann about the lighthouse")
    assert b"harbour" not in full.bytes_on_disk()
    if by == "request":
        await full.run("forget-me", ANN)
    else:
        full.clock.advance(days=31)
        await full.expire()
    history = await full.run("history @ann")
    assert "Warn" in history
    assert "harbour" not in history
    assert "lighthouse" not in history


async def test_a_long_history_has_pages(full):
    for n in range(10):
        full.clock.advance(minutes=1)
        await full.run(f"note @ann visit{n}")
    assert "visit0" in words(await full.click(await full.ask("history @ann"), "Next"))
