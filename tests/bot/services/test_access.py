from bot.chat import ADMIN, ANN, BOB, words


async def test_a_member_above_the_bot_is_not_told_of_a_ban_that_would_fail(full):
    full.service.ranks |= {"ann": 1, "ingo": 1}
    assert "Move ingo's role up" in words(await full.click(await full.say("zorblax"), "Ban"))
    assert (full.service.actions, full.service.notices) == ([], [])


async def test_a_moderator_times_out_an_equal_but_not_a_senior(full):
    await full.run("policy moderators @bob")
    assert "not below yours" in await full.run("timeout @admin", BOB)
    await full.run("timeout @ann", BOB)
    assert full.service.actions == [("timeout", "ann", 60)]


async def test_a_banned_member_learns_the_answer_to_their_appeal_from_its_button(full):
    await full.click(await full.say("zorblax"), "Ban")
    [(_, notice)] = full.service.notices
    assert "/ingo" not in words(notice)
    await full.click(notice, "Appeal", ANN)
    await full.click(full.cards[-1], "Uphold")
    assert "decision stands" in words(await full.click(notice, "Appeal", ANN))


async def test_a_ladder_does_not_let_a_moderator_time_out_a_senior(full):
    for line in ("policy moderators @bob", "policy strikes 10m"):
        await full.run(line)
    assert "not below yours" in words(await full.click(await full.say("zorblax", ADMIN), "Confirm", BOB))
