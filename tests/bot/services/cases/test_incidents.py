import asyncio

from bot.chat import BOB, OTHER_ADMIN, words
from ingo_bot.events import Member
from ingo_bot.platform import PlatformError


async def raid(chat, count=400):
    """So many alerts at once that they share cards, though floods are not looked for."""
    await chat.run("policy set spam off")
    posts = [chat.post(f"zorblax {n}", Member(f"raider{n % 20}"), id=f"r{n}") for n in range(count)]
    await asyncio.gather(*map(chat.bot.receive, posts))
    await chat.bot.idle()


async def test_a_raid_is_stored_whole_and_grouped_and_retry_delays_are_honoured(chat):
    chat.service.failures["post"] = [PlatformError("429", temporary=True, retry_after=5)]
    await raid(chat)
    assert "Open cases: 400" in await chat.run("status")
    chat.clock.advance(seconds=4)
    await chat.bot.idle()
    assert chat.service.calls.count("post") == 1
    chat.clock.advance(seconds=1)
    await chat.bot.idle()
    assert len(chat.cards) <= 3
    assert sum(int(card.title.split()[0]) if card.title[0].isdigit() else 1 for card in chat.cards) == 400


async def test_a_steady_stream_of_alerts_is_grouped_too(chat):
    for number in range(60):
        await chat.bot.receive(chat.post(f"zorblax {number}", Member(f"raider{number}")))
        await asyncio.sleep(0.002)
    await chat.bot.idle()
    assert any("in quick succession" in card.title for card in chat.cards)


async def test_a_raid_can_be_dealt_with_at_once(chat):
    await raid(chat, 40)
    [card] = chat.cards
    await chat.click(await chat.click(card, "Delete all"), "Yes, delete")
    assert "already handled" in words(await chat.click(card, "None is harmful", OTHER_ADMIN))
    review = await chat.click(card, "Time out all")
    for _ in range(2):
        await chat.click(review, "Yes, time out")
    kinds = [action[0] for action in chat.service.actions]
    assert (kinds.count("delete"), kinds.count("timeout")) == (40, 20)
    assert "Confirmed ×40" in words(chat.cards[0])
    assert "No case is open" in await chat.run("queue")


async def test_a_raids_card_quotes_each_kind_of_message_until_its_author_is_forgotten(chat):
    await chat.run("add quuxel")
    await chat.run("policy set spam off")
    posts = [chat.post("get quuxel", BOB), *(chat.post(f"zorblax {n}", channel=f"c{n}") for n in range(20))]
    await asyncio.gather(*map(chat.bot.receive, posts))
    await chat.bot.idle()
    assert "[zorblax] 0\nget [quuxel]" in words(chat.cards[0])
    await chat.run("forget-me", BOB)
    assert [quote.text for quote in chat.cards[0].quotes] == ["zorblax 0"]
