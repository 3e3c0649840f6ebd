"""Cards, their buttons, and the policy."""

import asyncio
from datetime import timedelta


async def test_a_card_says_who_where_what_and_why(chat):
    id = await chat.say("ann", "anyone for Z O R B L A X tonight?")
    card = chat.alert
    assert "Case #1: Drugs" in card
    assert "anyone for ⟦Z O R B L A X⟧ tonight?" in card
    assert "“zorblax” is listed under Drugs." in card
    assert chat.mention("ann") in card
    assert f"<#{chat.channel('general')}>" in card
    assert f"{id.replace('.', '')})" in card  # the end of the link
    only_there = ["Timeout", "Kick", "Ban"] if chat.name == "discord" else []
    assert list(card.buttons) == ["Confirm", "Not harmful", "Delete", "Warn", *only_there, "Context"]


async def test_buttons_work_after_a_restart(chat):
    id = await chat.say("ann", "zorblax")
    await chat.restart()
    await chat.click(chat.alert, "Delete")
    assert id not in chat.fake.messages
    assert "Delete: done" in chat.alert
    await chat.restart()
    await chat.click(chat.alert, "Undo")
    assert "Reopened" in chat.alert


async def test_deleting_what_is_already_gone_is_no_failure(chat):
    await chat.unsay(await chat.say("ann", "zorblax"))
    await chat.click(chat.alert, "Delete")
    assert "Delete: done" in chat.alert
    assert "⟦zorblax⟧" in chat.alert  # kept for an appeal


async def test_when_two_moderators_click_one_wins(chat):
    await chat.say("ann", "zorblax")
    card = chat.alert
    first, second = await asyncio.gather(
        chat.send_click(card.buttons["Confirm"], "mod", card.channel),
        chat.send_click(card.buttons["Not harmful"], "mod2", card.channel),
    )
    await chat.settle()
    answers = {"mod": chat.read(first), "mod2": chat.read(second)}
    [winner] = [name for name, answer in answers.items() if "did nothing" not in answer]
    assert [name for name in answers if chat.mention(name) in chat.alert] == [winner]


async def test_a_false_alarm_stays_away_and_the_term_can_be_tuned(chat):
    await chat.say("ann", "the zorblax museum is open")
    await chat.click(chat.alert, "Not harmful")
    await chat.say("ben", "The zorblax museum is open")
    assert {"Undo", "Allow the phrase", "Flag only in context"} == set(chat.alert.buttons)
    assert "is allowed from now on" in await chat.click(chat.alert, "Allow the phrase")
    await chat.say("ben", "who wants to see the zorblax museum")
    assert len(chat.alerts) == 1


async def test_the_queue_lists_what_is_open_and_its_buttons_work(chat):
    for number in range(6):
        await chat.say(f"member{number}", f"zorblax {number}")
    queue = await chat.command("queue")
    assert "Page 1 of 2 · 6 in all" in queue
    assert "Confirmed" in await chat.click(queue, "Confirm")
    assert "Page 2 of 2 · 5 in all" in await chat.click(queue, "Next")


async def test_a_warned_member_appeals_from_the_warning(chat):
    await chat.say("ann", "zorblax")
    await chat.click(chat.alert, "Warn")
    [warning] = chat.inbox("ann")
    await chat.restart()
    assert "no such case" in await chat.click(warning, "Appeal", by="ben")
    assert "with the moderators" in await chat.click(warning, "Appeal", by="ann")
    await chat.click(chat.alerts[-1], "Grant appeal")
    assert "granted your appeal" in chat.inbox("ann")[-1]


async def test_rules_for_a_category_and_a_channel(chat):
    await chat.command("policy set", category="drugs", action="delete")
    await chat.command("policy set", category="drugs", channel="games", action="off")
    deleted, spared = await chat.say("ann", "zorblax"), await chat.say_in_thread("ben", "zorblax", "games")
    assert (deleted in chat.fake.messages, spared in chat.fake.messages) == (False, True)
    assert "Delete: done · by rule" in chat.alert
    assert "sensitivity high" in (await chat.command("policy set", channel="market", sensitivity="high")).text.lower()


async def test_exempt_roles_users_and_channels(chat):
    await chat.give_role("ann", "helpers")
    await chat.command("policy exempt", role="helpers", user="ben", channel="games")
    await chat.say("ann", "zorblax")
    await chat.say_in_thread("ann", "zorblax", "general")
    await chat.say("ben", "zorblax")
    await chat.say_in_thread("cho", "zorblax", "games")
    assert chat.alerts == []
    await chat.say("cho", "zorblax")
    assert chat.mention("cho") in chat.alert


async def test_only_admins_and_those_they_name_are_moderators(chat):
    await chat.give_role("ann", "helpers")
    for name in ("ann", "ben"):
        assert "Only moderators" in await chat.command("status", by=name)
    await chat.command("policy moderators", role="helpers", user="ben")
    for name in ("ann", "ben"):
        assert "Status" in await chat.command("status", by=name)
        assert "Only an admin" in await chat.command("policy moderators", by=name, user="cho")


async def test_strikes_climb_and_expire(chat):
    await chat.command("policy strikes", ladder="warn,1h" if chat.name == "discord" else "warn", days=7)
    for number, days in enumerate([0, 8, 9]):
        chat.ahead = timedelta(days)
        await chat.say("ann", f"zorblax {number}")
        await chat.click(chat.alerts[-1], "Confirm")
    if chat.name == "discord":
        assert (len(chat.inbox("ann")), list(chat.fake.timeouts)) == (3, [chat.user("ann")])
    else:
        assert len(chat.inbox("ann")) == 3


async def test_the_pause_switch(chat):
    await chat.command("pause")
    await chat.say("ann", "zorblax one")
    await chat.command("pause", state="off")
    await chat.say("ann", "zorblax two")
    assert "two" in chat.alert


async def test_a_failed_action_is_shown_and_the_others_still_run(chat):
    await chat.command("policy set", action="delete")
    await chat.command("policy strikes", ladder="warn")
    chat.fail("delete", 403, code=50013)
    await chat.say("ann", "zorblax")
    assert "Delete: failed: " in chat.alert
    assert "Warn: done" in chat.alert
    assert len(chat.inbox("ann")) == 1
