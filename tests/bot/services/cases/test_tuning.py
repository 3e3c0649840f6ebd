from bot.chat import buttons, words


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
