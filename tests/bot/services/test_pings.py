from bot.chat import BOB, buttons
from ingo_bot.cards import Ref

ONCALL = Ref("role", "oncall")


async def test_nobody_is_pinged_by_default_nor_by_quoted_text(full):
    assert not (await full.say("zorblax @everyone <@&oncall>")).pings


async def test_a_ping_goes_by_category_and_severity_and_cools_down(full):
    await full.run("add quuxel threat severity:high")
    await full.run("add glorp threat severity:low")
    await full.run("ping role:&oncall category:threat severity:high")
    assert not (await full.say("zorblax")).pings
    assert not (await full.say("glorp")).pings
    assert (await full.say("quuxel")).pings == (ONCALL,)
    assert not (await full.say("quuxel again", BOB)).pings
    full.clock.advance(minutes=10)
    assert (await full.say("quuxel once more")).pings == (ONCALL,)


async def test_set_up_offers_pings_for_threats_and_raids_but_not_lesser_spam(full):
    await full.run("add quuxel threat")
    await full.click(await full.ask("setup"), "Ping me")
    assert "Ping me" not in buttons(await full.ask("setup"))
    assert not (await full.say("🤡" * 50)).pings
    assert (await full.say("quuxel")).pings == (Ref("user", "admin"),)


async def test_a_ping_can_be_removed(full):
    await full.run("ping role:&oncall category:drugs")
    await full.run("ping role:&oncall change:remove")
    assert not (await full.say("zorblax")).pings
