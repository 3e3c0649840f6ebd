import asyncio

from bot.chat import BOB, words
from ingo_bot.events import Member


async def test_a_reported_member_does_not_land_on_the_card_of_a_burst(chat):
    posts = [chat.post(f"zorblax {n}", Member(f"user{n}"), f"c{n}") for n in range(12)]
    await asyncio.gather(*map(chat.bot.receive, posts), chat.bot.report(chat.caller(BOB), chat.post("good morning")))
    await chat.bot.idle()
    assert [card.title.partition(": ")[2] for card in chat.cards if "@ann" in words(card)] == [
        "reported by a member (Other)"
    ]
