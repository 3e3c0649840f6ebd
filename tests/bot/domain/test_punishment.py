"""What a rule never punishes, with the encoder off, and how a call for help is treated."""

import pytest

from bot.chat import buttons, words
from ingo_bot.events import Member
from ingo_filter import Evidence


@pytest.mark.parametrize(
    "text",
    [
        'bob said "you are an idiot" to me, can a mod help?',
        "he keeps calling me a fucking idiot",
        "someone told me to kill yourself in dms, please help",
        "you are not a fucking idiot",
        "I'm such a fucking idiot",
        "I'm a fucking mess and I cut myself again",
        "> fuck you\nwhy would anyone write that",
        "自分なんて死ねばいいのに",
        "田中さんに「死ね」と言われました。助けてください",
        "お前はバカじゃないよ",
    ],
)
async def test_a_rule_never_punishes_quoting_reporting_negation_or_words_about_oneself(chat, text):
    await chat.run("policy set action:timeout sensitivity:high")
    await chat.say(text)
    assert chat.service.actions == []


@pytest.mark.parametrize("text", ["fuck you, asshole", "お前なんか死ね", "selling cocaine, dm me"])
async def test_it_still_punishes_the_thing_itself(chat, text):
    await chat.run("policy set action:timeout")
    await chat.say(text, id="m")
    assert chat.service.actions == [("delete", "m"), ("timeout", "ann", 60)]


def distress(reading):
    if "woe" in reading.text:
        yield Evidence("harm", None, "welfare", 0, len(reading.text), float(reading.text.split()[-1]))


@pytest.fixture
async def watchful(full):
    await full.stop()
    return await full.start(detectors=[distress])


@pytest.mark.parametrize("rule", ["policy set welfare timeout", "policy set welfare off"])
@pytest.mark.parametrize("score", [0.35, 0.9])
async def test_any_sign_of_distress_stays_a_rules_hand(watchful, rule, score):
    for line in ("policy set all timeout", rule):
        await watchful.run(line)
    card = await watchful.say(f"zorblax woe {score}")
    assert (watchful.service.actions, "Timeout" in buttons(card)) == ([], True)


async def test_a_call_for_help_has_no_punishing_button_and_no_strike_and_offers_support(watchful):
    chat = watchful
    chat.service.readers["care"] = {"admin"}
    for line in ("policy strikes warn", "route #care welfare", "helplines Our nurse: room 4 | Night line: 555"):
        await chat.run(line)
    card = await chat.say("woe 0.9")
    assert chat.service.posted[-1].channel == "care"
    assert list(buttons(card)) == ["I'm on it", "No concern", "Send support", "Context"]
    await chat.bot.click(chat.caller(), buttons(card)["I'm on it"].replace("confirm", "timeout"))
    await chat.click(card, "Send support")
    [message] = chat.service.warnings
    assert "not in trouble" in words(message)
    assert "Our nurse: room 4\nNight line: 555" in words(message)
    assert chat.service.actions == [("warn", "ann")]
    assert "Attended to" in words(chat.cards[0])
    assert "#1" not in await chat.run("history @ann")
    assert "Record: No other case" in words(await chat.say("zorblax"))


async def test_no_concern_once_does_not_silence_the_next_call_for_help(watchful):
    await watchful.click(await watchful.say("woe 0.9"), "No concern")
    assert await watchful.say("woe 0.9")


async def test_a_stored_rule_for_custom_goes_on_covering_a_communitys_own_scam_terms(chat):
    for line in ("lexicon import term,category,mode\nquuxel,scam,always", "policy set custom delete"):
        await chat.run(line)
    await chat.say("quuxel", id="own")
    await chat.run("policy set scam alert")
    await chat.say("quuxel again")
    assert chat.service.actions == [("delete", "own")]


async def test_a_rule_does_not_punish_a_member_for_a_forward_or_a_links_preview(chat):
    await chat.run("policy set all delete")
    assert await chat.say("look what he sent me", extras=("zorblax",))
    await chat.say("", Member("hook", automated=True), extras=("zorblax",), id="hook")
    assert chat.service.actions == [("delete", "hook")]


async def test_only_a_rule_that_names_spam_punishes_it_and_never_for_quick_typing(chat):
    await chat.run("policy set action:timeout")
    assert await chat.say("🎉" * 80)
    await chat.run("policy set spam timeout")
    for text in ("mods", "help", "he is", "in my DMs", "please"):
        await chat.send(chat.post(text, Member("bob")))
    assert (len(chat.cards), chat.service.actions) == (2, [])


async def test_words_of_distress_do_not_take_the_buttons_off_a_scam(watchful):
    card = await watchful.say("https://dlscord-gift.example/claim woe 0.9")
    assert {"Delete", "Ban", "Send support"} <= buttons(card).keys()


async def test_nor_do_they_hide_a_raid(watchful):
    for number in range(30):
        await watchful.bot.receive(
            watchful.post("woe, come and see our splendid new shop today 0.9", Member(f"u{number}"))
        )
    await watchful.bot.idle()
    assert any(card.title.startswith("Raid") for card in watchful.cards)
    assert len(watchful.cards) < 10


async def test_a_dismissed_burst_does_not_cover_what_its_author_does_next_and_an_edit_shows(chat):
    for text in ("one", "two", "three", "four", "five"):
        await chat.send(post := chat.post(text))
    await chat.send(chat.post("see you behind the gymnasium", id=post.id, edited=True))
    assert "gymnasium" in words(chat.cards[0])
    await chat.click(chat.cards[0], "Not harmful")
    assert await chat.send(chat.post("look here", mentions=30))
