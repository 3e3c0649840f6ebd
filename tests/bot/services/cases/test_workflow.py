from bot.chat import ANN, BOB, OTHER_ADMIN, words
from ingo_bot.events import Member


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
