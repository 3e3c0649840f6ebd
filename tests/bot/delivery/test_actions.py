import asyncio
from datetime import timedelta

from bot.chat import ANN, BOB, FullService, buttons, words
from ingo_bot.platform import PlatformError


async def test_a_failed_action_is_shown_and_does_not_stop_the_others(chat):
    await chat.run("policy set drugs timeout")
    chat.service.failures["delete"] = [PlatformError("Missing Permissions")]
    await chat.say("zorblax")
    assert "Delete: failed: Missing Permissions · by rule" in words(chat.cards[0])
    assert chat.service.actions == [("timeout", "ann", 60)]
    assert "Delete" in buttons(chat.cards[0])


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


async def test_an_action_cut_off_on_its_way_is_not_repeated(chat, monkeypatch):
    monkeypatch.setattr("ingo_bot.delivery.worker.GRACE_SECONDS", 0)
    sent = asyncio.Event()

    async def hang(*_):
        chat.service.actions.append("timeout")
        sent.set()
        await asyncio.Event().wait()

    chat.service.timeout = hang
    card = await chat.say("zorblax")
    await chat.bot.click(chat.caller(), card.buttons[-1].action)
    await sent.wait()
    await chat.restart()
    assert chat.service.actions == ["timeout"]
    assert "may not have happened" in words(chat.cards[0])


async def test_an_action_is_tried_again_unless_it_was_undone_or_paused_meanwhile(chat):
    await chat.run("policy set drugs delete")
    for id, meanwhile in (("tried", "status"), ("undone", None), ("paused", "pause")):
        chat.service.failures["delete"] = [PlatformError("429", temporary=True, retry_after=30)]
        card = await chat.say("zorblax " + id, id=id)
        await (chat.run(meanwhile) if meanwhile else chat.click(card, "Not harmful"))
        chat.clock.advance(seconds=30)
        await chat.bot.idle()
    assert chat.service.actions == [("delete", "tried")]


async def test_an_action_fails_after_nine_tries(chat):
    chat.service.failures["delete"] = [PlatformError("503", temporary=True)] * 20
    await chat.click(await chat.say("zorblax"), "Delete")
    for _ in range(10):
        chat.clock.advance(minutes=5)
        await chat.bot.idle()
    assert chat.service.calls.count("delete") == 9
    assert "Delete: failed: 503" in words(chat.cards[0])


async def test_a_direct_message_that_must_wait_holds_up_no_other_action(chat):
    await chat.run("policy set drugs delete")
    chat.service.failures["warn"] = [PlatformError("40003", temporary=True, retry_after=3600)]
    for member in (ANN, BOB):
        await chat.say("zorblax", member, id=member.id)
    assert chat.service.actions == [("delete", "ann"), ("delete", "bob")]


class WithSanctions(FullService):
    until, banned = None, False

    async def timed_out_until(self, community, user):
        return self.until

    async def is_banned(self, community, user):
        return self.banned


async def test_timeouts_and_bans_that_were_set_or_lifted_by_hand_are_respected(open_chat):
    chat = await open_chat(service=WithSanctions)
    for line in ("timeout @ann 28d", "timeout @ann 10m"):  # the first is lifted by hand
        await chat.run(line)
    chat.service.until = chat.clock() + timedelta(days=7)
    await chat.click(await chat.ask("timeout @bob 1h"), "Undo")
    assert [action[1:] for action in chat.service.actions] == [("ann", 28 * 1440), ("ann", 10), ("bob", 7 * 1440)]
    await chat.run("ban @cat")  # and so is this
    await chat.click(await chat.ask("ban @cat"), "Undo")
    assert chat.service.actions[-1] == ("unban", "cat")
