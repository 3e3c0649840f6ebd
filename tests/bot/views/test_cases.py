from bot.chat import buttons, words
from ingo_filter.verdict import Evidence


async def test_a_card_shows_who_where_what_and_why(chat):
    card = await chat.say("who has Ｚｏｒｂｌａｘ today", link="https://chat.invalid/1")
    for part in ("Case #1: Drugs", "who has [Ｚｏｒｂｌａｘ] today", "@ann", "@general @https://chat.invalid/1"):
        assert part in words(card)
    assert "“zorblax” is listed under Drugs." in words(card)
    assert list(buttons(card)) == ["Confirm", "Not harmful", "Delete", "Warn", "Timeout"]
    assert chat.service.actions == []
    assert await chat.say("good morning") is None


async def test_padding_does_not_push_the_hit_off_the_card(chat):
    assert "[zorblax]" in words(await chat.say("la la. " * 500 + "zorblax" + " la la." * 50))


async def test_a_card_says_each_thing_once_and_marks_the_terms_not_the_whole_message(chat):
    def finds(reading):
        if reading.text.startswith("fresh"):
            yield Evidence("sense", "basil", "drugs", 6, 11, 0.9, clues=(("mint", 3), ("fresh", 1)), offer=True)
            yield Evidence("sense", "mint", "drugs", 16, 20, 0.8, clues=(("basil", 3), ("fresh", 1)), offer=True)
            yield Evidence("harm", None, "insult", 0, len(reading.text), 0.9)

    await chat.stop()
    await chat.start(detectors=[finds])
    for card in (words(await chat.say("fresh basil and mint")), await chat.run("check fresh basil and mint")):
        assert "fresh [basil] and [mint]" in card
        assert "Why: “basil”, “mint” read as codewords for Drugs (90%).\nIt looks like an offer" in card
        assert (card.count("offer"), card.count("Clues: fresh."), card.count("Insult")) == (1, 1, 0)


async def test_the_time_zone_is_a_setting_and_does_not_follow_the_language(chat):
    await chat.run("setup ja")
    assert "2030-01-01 00:03 UTC" in words(await chat.say("zorblax"))
    await chat.restart(timezone="Asia/Tokyo")
    assert "2030-01-01 09:06 JST" in words(await chat.say("zorblax"))
    await chat.run("setup en timezone:america/new_york")
    assert "2029-12-31 19:09 EST" in words(await chat.say("zorblax"))
    assert "no time zone" in await chat.run("setup timezone:../etc/passwd")


async def test_a_card_says_when_the_words_seem_not_to_be_the_writers_own(chat):
    assert "so no rule acts on it" in words(await chat.say('bob said "zorblax" to me, can a mod help?'))
    assert "so no rule acts on it" not in words(await chat.say("zorblax"))
