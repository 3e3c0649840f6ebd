import asyncio
from dataclasses import replace

import pytest

from bot.chat import ANN, BOB, buttons, words
from ingo_bot.events import Member


async def test_a_repeated_event_makes_one_case_even_after_a_restart(chat):
    post = chat.post("zorblax")
    await asyncio.gather(chat.bot.receive(post), chat.bot.receive(post))
    await chat.restart()
    await chat.send(post)
    assert len(chat.cards) == 1


async def test_an_edit_of_an_old_message_is_checked(chat):
    post = chat.post("hello")
    await chat.send(post)
    chat.clock.advance(days=90)
    await chat.restart()
    assert "in an edit" in words(await chat.send(replace(post, text="hello zorblax", edited=True)))


async def test_a_link_preview_brings_no_second_alert(chat):
    await chat.run("add quuxel")
    post = chat.post("zorblax https://shop.invalid")
    await chat.click(await chat.send(post), "Confirm")
    assert await chat.send(replace(post, extras=("quuxel and zorblax",), edited=True)) is None


async def test_an_edit_alerts_again_only_for_something_new_and_the_quote_stays(chat):
    await chat.run("add quuxel")
    post = chat.post("zorblax heer")
    await chat.send(post)
    assert await chat.send(replace(post, text="zorblax here", edited=True)) is None
    assert await chat.send(replace(post, text="nothing here", edited=True)) is None
    assert await chat.send(replace(post, text="quuxel here", edited=True))
    assert "[zorblax] heer" in words(chat.cards[0])


async def test_an_excused_message_cannot_be_edited_into_a_harmful_one(chat):
    post = chat.post("the zorblax museum")
    await chat.click(await chat.send(post), "Not harmful")
    assert await chat.send(replace(post, text="selling zorblax", edited=True))


async def test_a_hit_in_a_poll_or_file_name_is_quoted_and_marked(chat):
    card = await chat.say("look", extras=("harmless title", "buy zorblax now"))
    assert "look\nbuy [zorblax] now" in words(card)
    assert "harmless title" not in words(card)


@pytest.mark.parametrize(
    "pieces",
    [["anyone want zor", "blax tonight"], ["hello", "zo", "rb", "lax"], list("zorblax"), ["ゾルブ", "ラ草あるよ"]],
)
async def test_a_word_split_over_messages_makes_one_case(chat, pieces):
    await chat.run("add ゾルブラ草 drugs")
    for piece in pieces:
        chat.clock.advance(seconds=2)
        await chat.send(chat.post(piece))
    assert len(chat.cards) == 1
    assert "split over messages" in words(chat.cards[0])


async def test_deleting_a_split_word_deletes_each_piece_but_no_rule_does(chat):
    await chat.run("policy set drugs delete")
    for id, text, author in (("a", "zor", ANN), ("b", "hi all", BOB), ("c", "blax", ANN)):
        await chat.send(chat.post(text, author, id=id))
    assert chat.service.actions == []
    await chat.click(chat.cards[0], "Delete")
    assert chat.service.actions == [("delete", "a"), ("delete", "c")]


async def test_pieces_by_two_people_or_far_apart_are_not_joined(chat):
    await chat.send(chat.post("zor"))
    await chat.send(chat.post("blax", BOB))
    await chat.send(chat.post("blax", channel="elsewhere"))
    await chat.say("blax")
    assert chat.cards == []


async def test_a_bad_display_name_alerts_once_and_is_never_punished_unseen(chat):
    await chat.run("policy set drugs timeout")
    seller = Member("sam", "zorblax dealer")
    await chat.say("hello", seller)
    await chat.restart()
    await chat.say("hello again", seller, "elsewhere")
    assert [card.title for card in chat.cards] == ["Case #1: Drugs, in a display name"]
    assert "Delete" not in buttons(chat.cards[0])
    assert chat.service.actions == []
    assert await chat.say("hello", replace(seller, name="more zorblax"))


async def test_a_name_is_checked_again_after_the_lexicon_changes(chat):
    assert await chat.say("hello", Member("sam", "quuxel")) is None
    await chat.run("add quuxel")
    assert await chat.say("hello", Member("sam", "quuxel"))


async def test_reports_of_one_message_share_a_case_and_never_punish(chat):
    await chat.run("policy set all delete")
    await chat.run("pause")
    post = chat.post("zorblax")
    for member in (BOB, BOB, Member("cat")):
        assert "Thank you" in words(await chat.bot.report(chat.caller(member), post))
    await chat.bot.idle()
    assert len(chat.cards) == 1
    assert "Reported by: @bob @cat" in words(await chat.click(chat.cards[0], "Details"))
    assert chat.service.actions == []


async def test_one_member_cannot_flood_the_moderators_with_reports(chat):
    replies = [words(await chat.bot.report(chat.caller(BOB), chat.post("hello"))) for _ in range(11)]
    assert ["Thank you" in reply for reply in replies] == [True] * 10 + [False]


async def test_half_a_surrogate_pair_is_no_obstacle(chat):
    await chat.run("collect on")
    assert "[zorblax]" in words(await chat.say("\ud83d zorblax", Member("sam", "\udc00")))
    assert "[zorblax]" in await chat.run("check \ud83d zorblax")


async def test_a_message_that_cannot_be_checked_is_not_passed_over_silently(chat, expect_errors):
    assert "went unchecked" in words(await chat.say("a" * 200_000))
    assert "missed since the last start: 1" in await chat.run("status")


async def test_a_report_reaches_the_moderators_though_the_messages_first_case_expired(chat):
    await chat.send(post := chat.post("zorblax"))
    chat.clock.advance(days=31)
    await chat.expire()
    await chat.bot.report(chat.caller(BOB), post)
    assert "reported by a member" in await chat.run("queue")


async def test_a_webhook_cannot_edit_an_excused_embed_into_a_harmful_one(chat):
    post = chat.post("", Member("hook", automated=True), extras=("the zorblax museum",))
    await chat.click(await chat.send(post), "Not harmful")
    assert await chat.send(replace(post, extras=("selling zorblax",), edited=True))
