import pytest

from bot.chat import ANN, BOB, OCCASIONS, buttons, words


async def test_after_not_harmful_the_phrase_can_be_allowed(chat):
    await chat.click(await chat.say("Zorblax museum opens at ten"), "Not harmful")
    assert "Phrase that could be allowed: Zorblax museum" in words(chat.cards[0])
    await chat.click(chat.cards[0], "Allow the phrase")
    assert await chat.say("see you in the zorblax museum") is None
    assert await chat.say("zorblax museum, and zorblax for sale")
    assert list(buttons(chat.cards[0])) == ["Undo"]


async def test_after_not_harmful_the_term_can_be_narrowed(chat):
    await chat.click(await chat.say("zorblax"), "Not harmful")
    assert "Allow the phrase" not in buttons(chat.cards[0])  # it would allow the term itself
    await chat.click(chat.cards[0], "Flag only in context")
    assert "zorblax — Drugs · context" in await chat.run("list")


@pytest.mark.parametrize(
    ("text", "excused"),
    [
        ("The zorblax museum opens at 10!!", True),
        ("the zorblax museum opens at nine", True),
        ("the zorblax museum opens at ten, and I have some behind the gym", False),
        ("who wants zorblax", False),
        ("the quuxel museum opens at ten", False),
    ],
)
async def test_not_harmful_excuses_near_copies_and_nothing_else(open_chat, text, excused):
    chat = await open_chat("discord")  # where nothing may be trained
    await chat.run("add quuxel drugs")
    await chat.click(await chat.say("the zorblax museum opens at ten"), "Not harmful")
    await chat.restart()
    assert (await chat.say(text, BOB) is None) == excused


async def test_near_copies_are_excused_only_while_the_text_is_kept(chat):
    await chat.click(await chat.say("the zorblax museum opens at ten"), "Not harmful")
    await chat.run("forget-me", ANN)
    assert await chat.say("the zorblax museum opens at nine", BOB)


@pytest.mark.parametrize(("label", "entry"), [("Flag only in context", "context"), ("Stop flagging it", "no terms")])
async def test_a_term_that_keeps_being_dismissed_brings_an_offer(chat, label, entry):
    replies = [await chat.click(await chat.say(f"zorblax {occasion}"), "Not harmful") for occasion in OCCASIONS[:3]]
    assert [bool(reply.cards) for reply in replies] == [False, False, True]
    await chat.click(replies[-1], label)
    assert entry in await chat.run("list")
