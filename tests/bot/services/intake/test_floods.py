from datetime import timedelta

from bot.chat import ADMIN, ANN, BOB, buttons, words
from ingo_bot.cards import Ref
from ingo_bot.events import Member
from ingo_bot.platform import PlatformError
from ingo_bot.services.cases import floods

ADVERT = "come and watch the purple pigeon parade, it starts in five minutes"


def newcomer(chat, n):
    return Member(f"new{n}", f"New {n}", created=chat.clock() - timedelta(1), joined=chat.clock())


async def post(chat, *arguments, **keywords):
    chat.clock.advance(seconds=2)
    return await chat.send(chat.post(*arguments, **keywords))


async def raid(chat, accounts=range(5), text=ADVERT):
    for n in accounts:
        await post(chat, text, newcomer(chat, n), id=f"r{n}")


async def flood(chat, numbers=range(4), text=ADVERT, **more):
    for n in numbers:
        await post(chat, text, channel=f"c{n}", id=f"f{n}", **more)


def done(chat, kind):
    return sorted(action[1] for action in chat.service.actions if action[0] == kind)


async def test_a_raid_with_no_listed_word_is_one_card_that_updates_and_only_alerts(full):
    await raid(full, range(4))
    assert full.cards[0].title == "Raid: 4 messages from 4 accounts"
    await raid(full, range(4, 7))
    [card] = full.cards
    assert card.title == "Raid: 7 messages from 7 accounts"
    assert ADVERT in words(card)
    assert {"Delete all", "Time out all", "Ban all", "Slow mode"} <= set(buttons(card))
    assert not full.service.actions


async def test_a_card_offers_only_what_the_platform_can_do(chat):
    await raid(chat)
    assert not {"Ban all", "Slow mode"} & set(buttons(chat.cards[0]))


async def test_ban_all_bans_those_on_the_list_and_can_be_undone(full):
    await raid(full)
    review = await full.click(full.cards[0], "Ban all")
    assert all(f"@new{n}" in words(review) for n in range(5))
    assert not full.service.actions
    await raid(full, [5])
    await full.click(review, "Yes, ban")
    assert done(full, "ban") == [f"new{n}" for n in range(5)]
    await full.click(full.cards[0], "Undo all")
    assert done(full, "unban") == done(full, "ban")


async def test_a_stolen_accounts_pictures_are_deleted_in_every_channel(full):
    await flood(full, text="", attachments=("81234:png",))
    assert "stolen account" in words(full.cards[0])
    await full.click(await full.click(full.cards[0], "Delete all"), "Yes, delete")
    assert done(full, "delete") == ["f0", "f1", "f2", "f3"]


async def test_one_accounts_card_has_its_record_and_acts_on_it_once(full):
    await full.click(await full.say("zorblax"), "Confirm")
    await flood(full, range(5), f"{ADVERT} zorblax")
    assert "Record: 1 confirmed · 1 active strike" in words(full.cards[-1])
    await full.click(full.cards[-1], "Warn")
    await full.click(await full.click(full.cards[-1], "Timeout"), "Yes, time out")
    assert (done(full, "warn"), done(full, "timeout")) == (["ann"], ["ann"])
    assert list(buttons(full.cards[-1])) == ["Delete all", "Kick", "Ban", "Undo"]


async def test_what_comes_after_a_decision_waits_on_the_same_card(full):
    await flood(full)
    await full.click(await full.click(full.cards[0], "Delete all"), "Yes, delete")
    await flood(full, [4])
    assert "f4" not in done(full, "delete")
    [card] = full.cards
    await full.click(await full.click(card, "Delete all"), "Yes, delete")
    assert "f4" in done(full, "delete")


async def test_a_rule_deletes_a_flood_as_it_goes_on_with_one_timeout_and_one_strike(full):
    await full.run("policy set spam timeout")
    await flood(full, range(6))
    assert done(full, "delete") == [f"f{n}" for n in range(6)]
    assert (done(full, "timeout"), len(full.service.notices)) == (["ann"], 1)
    assert "1 active strike" in await full.run("history @ann")


async def test_no_rule_punishes_known_members_for_a_chorus_or_anyone_for_a_report(full):
    await full.run("policy set spam timeout")
    for n in range(9):
        await post(full, ADVERT, Member(f"old{n}", joined=full.clock() - timedelta(100)))
    await post(full, "someone sent me discord.gg/example, is it a scam?", BOB)
    assert len(full.cards) == 2
    assert not full.service.actions


async def test_a_flood_of_flagged_messages_takes_in_the_cases_that_it_began_with(full):
    await flood(full, range(8), f"{ADVERT} zorblax")
    first, _, incident = full.cards
    assert incident.title == "Flood: 8 messages from one account"
    assert "[zorblax]" in words(incident)
    await full.click(await full.click(incident, "Delete all"), "Yes, delete")
    assert done(full, "delete") == [f"f{n}" for n in range(8)]
    assert "No case is open" in await full.run("queue")
    assert "Confirmed" in words(full.cards[0])
    assert "1 active strike" in await full.run("history @ann")
    await full.run("forget-me", ANN)
    assert first.quotes
    assert not any(card.quotes for card in full.cards)


async def test_the_rule_for_a_word_still_applies_inside_a_flood_and_only_to_that_word(full):
    await full.run("policy set drugs delete")
    for id, text in enumerate(["one", "two", "three", "four", "five", "zorblax", "six", "more zorblax"]):
        await full.send(full.post(text, id=str(id)))
    assert (len(full.cards), done(full, "delete")) == (1, ["5", "7"])


async def test_a_repeated_call_for_help_is_no_flood(full):
    await full.run("add quuxel welfare")
    await full.run("policy set spam timeout")
    await flood(full, text="quuxel, could somebody please talk to me tonight")
    assert not any("Flood" in card.title or "Ban" in buttons(card) for card in full.cards)
    assert not full.service.actions


async def test_an_incidents_card_masks_what_a_privacy_card_would(full):
    await full.run("add quuxel privacy")
    await flood(full, text="", extras=("quuxel lives at 4821 Example Street, pass it on",))
    assert "Flood" in full.cards[-1].title
    assert not any("4821" in words(card) for card in full.cards)


async def test_a_routed_category_keeps_its_own_card(full):
    full.service.readers["legal"] = {"admin"}
    await full.run("route #legal drugs")
    await flood(full, range(4), f"{ADVERT} zorblax")
    assert sorted(posted.channel for posted in full.service.posted) == ["legal"] * 4 + ["mods"]


async def test_a_dismissed_flood_stays_quiet_and_its_text_is_excused(full):
    await flood(full)
    await full.click(full.cards[0], "Not harmful")
    await flood(full, [4])
    await full.restart()
    await flood(full, range(5, 9))
    assert len(full.cards) == 1
    assert "No case is open" in await full.run("queue")
    await flood(full, range(9, 12), "an altogether different text that is sent to many channels")
    assert len(full.cards) == 2


async def test_dismissing_one_account_does_not_silence_the_raid(full):
    await raid(full)
    case = await full.stored(lambda records: records.cases.of_member("new4")[0])
    await full.bot.click(full.caller(), f"queued:{case.handle}:0:dismiss")
    await raid(full, [5])
    assert full.cards[0].title == "Raid: 6 messages from 6 accounts"


async def test_moderators_and_channels_where_spam_is_off_are_left_alone(full):
    await flood(full, author=ADMIN)
    await full.run("policy set spam off channel:#games")
    for _ in range(8):
        await post(full, ADVERT, channel="games")
    assert not full.cards


async def test_an_invite_to_the_community_itself_passes_and_is_looked_up_once(full):
    async def is_own_invite(community, link):
        await full.service.request("is_own_invite")
        return link == "discord.gg/home"

    full.service.is_own_invite = is_own_invite
    assert not await post(full, "https://discord.gg/home", ANN)
    assert not await post(full, "bring friends: discord.gg/home", BOB)
    assert full.service.calls.count("is_own_invite") == 1
    full.service.failures["is_own_invite"] = [PlatformError("503", temporary=True)]
    assert "invite to another server" in words(await post(full, "discord.gg/example", BOB))


async def test_a_flood_that_grows_into_a_raid_pings_once(full):
    await full.run("ping role:&oncall")
    for n in range(5):
        await post(full, f"discord.gg/example{n}", newcomer(full, n))
    assert [card.pings for card in full.cards] == [(), (Ref("role", "oncall"),)]


async def test_a_huge_incident_goes_on_in_further_cases_and_cards(full, monkeypatch):
    monkeypatch.setattr(floods, "MESSAGES_A_CASE", 3)
    monkeypatch.setattr(floods, "CASES_A_CARD", 2)
    await flood(full, range(11))
    assert [card.title.split()[1] for card in full.cards] == ["6", "5"]
