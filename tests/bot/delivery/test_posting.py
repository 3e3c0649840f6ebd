import asyncio

from bot.chat import BOB, buttons, words
from ingo_bot.events import Member
from ingo_bot.platform import PlatformError


async def test_a_reported_member_does_not_land_on_the_card_of_a_burst(chat):
    posts = [chat.post(f"zorblax {n}", Member(f"user{n}"), f"c{n}") for n in range(12)]
    await asyncio.gather(*map(chat.bot.receive, posts), chat.bot.report(chat.caller(BOB), chat.post("good morning")))
    await chat.bot.idle()
    assert [card.title.partition(": ")[2] for card in chat.cards if "@ann" in words(card)] == [
        "reported by a member (Other)"
    ]


async def test_a_member_who_quotes_abuse_is_left_off_it_and_unrelated_alerts_offer_no_ban(full):
    await full.run("add quuxel threat")
    posts = [full.post(f"{'zorblax' if n else 'quuxel'} {n}", Member(f"user{n}"), f"c{n}") for n in range(12)]
    await asyncio.gather(*map(full.bot.receive, [*posts, full.post('bob said "zorblax" to me, can a mod help?')]))
    await full.bot.idle()
    [burst] = [card for card in full.cards if "in quick succession" in card.title]
    assert (burst.title.split()[0], "Ban all" in buttons(burst)) == ("12", False)


async def test_a_card_that_its_route_refuses_goes_to_the_alerts_channel(full):
    full.service.readers["care"] = {"admin"}
    await full.run("route #care drugs")
    full.service.failures["post"] = [PlatformError("Unknown Channel")]
    await full.say("zorblax")
    assert [(posted.channel, posted.card.title) for posted in full.service.posted] == [
        ("mods", "Case #1: Drugs"),
        ("mods", "A card could not go to its own channel"),
    ]


async def test_a_route_to_a_channel_that_was_made_public_quotes_no_private_text(full):
    full.service.readers |= {"hr": {"admin"}, "hr-mods": {"admin"}}
    await full.run("route #hr-mods channel:#hr")
    del full.service.readers["hr-mods"]
    assert "tanaka" not in words(await full.say("zorblax for tanaka", channel="hr"))
