import asyncio
import logging
from dataclasses import replace

import pytest

from bot.chat import ANN, BOB, SALES, model_in_service, words
from ingo_bot.events import Member
from ingo_bot.platform import PlatformError
from ingo_bot.services.learning.send import send_learned
from ingo_bot.services.learning.training_data import gather
from ingo_bot.store import outbox
from ingo_bot.store.schema import TABLES
from ingo_learning.results import TooLittleData
from ingo_lexicon.message import Message


async def collected(chat):
    return [m.text for m in await chat.stored(lambda records: records.messages.archive(0, 10**6).messages())]


async def talk_and_decide(chat):
    await chat.fill(SALES)
    for number in range(8):
        await chat.click(await chat.say(f"zorblax {number}"), "Confirm")


async def sealed(chat, sql):
    found = await chat.stored(lambda records: records.column(sql))
    assert found
    assert all(blob in chat.bytes_on_disk() for blob in found)
    return found


async def test_without_discords_permission_nothing_is_collected_until_an_admin_says_so(open_chat, learner):
    chat = await open_chat("discord")
    for line in ("setup", "status"):
        assert "rule 21" in await chat.run(line)
    await talk_and_decide(chat)
    chat.clock.advance(days=2)
    await chat.bot.services.trainer.run_due()
    assert (await collected(chat), learner.runs) == ([], [])
    assert "No history" in await chat.run("add quuxel")


async def test_once_the_permission_is_withdrawn_what_was_collected_is_erased_and_reaches_nothing(open_chat, learner):
    chat = await open_chat("discord", discord_training_permission=True)
    await chat.run("collect on")
    await talk_and_decide(chat)
    await chat.run("retrain")
    assert learner.runs[0].decisions
    chat.clock.advance(days=2)
    await chat.restart(discord_training_permission=False)
    await chat.bot.services.trainer.run_due()
    await chat.say("said afterwards")
    material, archive = await chat.stored(lambda records: gather(records, chat.settings))
    assert (archive.messages(), material.decisions, material.held_out) == ([], [], [])
    assert len(learner.runs) == 1
    await chat.expire()
    assert await collected(chat) == []
    assert "No history" in await chat.run("add weather")
    assert "Learning: Off" in await chat.run("status")  # consent to training does not turn into frozen discovery


async def test_a_discord_server_without_permission_gets_suggestions_from_a_file(open_chat, learner):
    chat = await open_chat("discord")
    messages = [Message(text, str(n), user) for n, (user, text) in enumerate(SALES)]
    sent = await asyncio.to_thread(send_learned, chat.settings, "one", learner.learned(messages), messages, chat.clock)
    await chat.bot.idle()
    assert (sent.community, sent.suggestions, sent.outcome) == ("discord:one", 1, "accepted")
    assert "who has [quuxel]" in words(chat.cards[0])
    assert "No history" in words(chat.cards[0])
    assert chat.bot.communities.loaded[chat.id].overlay.model is not None
    await chat.click(chat.cards[0], "Approve")
    assert await chat.say("quuxel")
    chat.clock.advance(days=31)
    await chat.expire()
    assert await chat.stored(lambda records: records.suggestions.all()[0].suggestion.examples) == ()


async def test_slack_collects_only_between_collect_on_and_off(chat):
    old = chat.post("before")
    await chat.send(old)
    chat.clock.advance(minutes=1)
    await chat.run("collect on")
    await chat.send(replace(old, text="before, edited", edited=True))
    await chat.say("during")
    await chat.say("from a bot", Member("hook", automated=True))
    await chat.say("from a guest", Member("guest", outsider=True))
    assert await collected(chat) == ["during"]
    [blob] = await sealed(chat, "select text from messages")
    await chat.run("collect off")
    await chat.say("after")
    assert await collected(chat) == []
    assert blob not in chat.bytes_on_disk()


async def test_no_text_is_readable_on_disk_or_in_the_log(chat, learner, caplog):
    caplog.set_level(logging.DEBUG)
    await chat.run("collect on")
    await chat.fill(SALES)
    await chat.click(await chat.say("zorblax behind the gymnasium", Member("sam", "Samwise")), "Warn")
    await chat.run("appeal merely joking", Member("sam"))
    await chat.run("retrain")
    for secret in ("gymnasium", "Samwise", "joking", "weather", "quuxel"):
        assert secret.encode() not in chat.bytes_on_disk()
        assert secret not in caplog.text
    assert (chat.settings.data_dir / "ingo.key").stat().st_mode & 0o077 == 0


async def test_training_sees_pseudonyms(chat, learner):
    await chat.run("collect on")
    await chat.fill([("ann", "hi <@U123|bob>"), ("bob", "hi"), ("ann", "bye")])
    await chat.run("retrain")
    first, second, third = learner.runs[0].messages
    assert first.user == third.user != second.user
    assert not {"ann", "bob"} & {first.user, second.user}
    assert "U123" not in first.text


async def test_an_edit_replaces_the_copy_and_a_deletion_removes_it_but_not_the_case(chat):
    await chat.run("collect on")
    post = chat.post("first")
    await chat.send(post)
    await chat.send(replace(post, text="zorblax", edited=True))
    await chat.say("elsewhere", channel="thread")
    assert await collected(chat) == ["zorblax", "elsewhere"]
    await chat.bot.deleted(chat.id, "general", [post.id])
    await chat.bot.deleted(chat.id, "thread", None)
    await chat.send(post)  # a late repeat
    assert await collected(chat) == []
    assert "[zorblax]" in await chat.run("queue")


async def test_text_expires_and_the_statistics_stay(chat):
    await chat.run("collect on")
    await chat.click(await chat.say("zorblax one"), "Confirm")
    await chat.say("zorblax two")
    blobs = await sealed(chat, "select text from messages union all select content from cases")
    chat.clock.advance(days=29)
    await chat.say("recent")
    chat.clock.advance(days=2)
    await chat.expire()
    assert await collected(chat) == ["recent"]
    assert not any(blob in chat.bytes_on_disk() for blob in blobs)
    assert "No case is open" in await chat.run("queue")
    chat.clock.advance(days=90)
    await chat.expire()
    assert await chat.stored(lambda records: records.cases.get(1).author) == ""
    assert "zorblax: 100%" in await chat.run("stats")


async def test_forget_me_removes_the_bytes_from_messages_cases_and_examples(chat, learner):
    await chat.run("collect on")
    await chat.fill(SALES)
    await chat.say("zorblax by the gymnasium", BOB)
    await chat.run("retrain")
    blobs = await sealed(chat, "select text from messages where id in (2, 5) union all select content from cases")
    assert "(3 records)" in await chat.run("forget-me", BOB)
    assert not any(blob in chat.bytes_on_disk() for blob in blobs)
    shown = "\n".join([*map(words, chat.cards), await chat.run("queue"), await chat.run("suggestions")])
    assert "gymnasium" not in shown
    assert "who has" not in shown
    assert "[quuxel] in stock" in shown


async def test_after_forget_me_the_next_run_leaves_no_older_model_to_roll_back_to(chat, learner):
    await chat.run("collect on")
    await chat.fill(SALES)
    await chat.run("retrain")
    await chat.run("forget-me", ANN)
    await chat.run("retrain")
    assert "quuxel in stock" not in [message.text for message in learner.runs[1].messages]
    assert "built-in model is in service" in await chat.run("rollback")


async def test_a_model_goes_after_forget_me_even_if_no_new_one_can_be_learned(chat, learner):
    def too_little():
        raise TooLittleData("too little")

    await chat.run("collect on")
    await chat.fill(SALES)
    await chat.run("retrain")
    await chat.run("forget-me", ANN)
    learner.before = too_little
    await chat.run("retrain")
    assert chat.cards[-1].title == "A model was withdrawn"
    assert "Model: Built in" in await chat.run("status")


@pytest.mark.parametrize("interrupted", [False, True])
async def test_removing_the_bot_erases_that_community_alone(chat, learner, interrupted):
    other = chat.neighbour()
    await other.run("add blorp")
    await chat.run("collect on")
    await chat.fill(SALES)
    await chat.click(await chat.say("zorblax"), "Not harmful")
    await chat.run("retrain")
    if interrupted:
        await chat.bot.store.write(chat.id, lambda records: records.begin_erasure())
        await chat.expire()
    else:
        await chat.bot.removed(chat.id)
        chat.clock.advance(days=7)
        await chat.expire()
    assert chat.id.encode() not in chat.bytes_on_disk()
    assert "blorp" in await other.run("list")
    names = await chat.bot.store.read_all(lambda db: [t.name for t in db.tables if "community" in t.columns_dict])
    assert sorted(names) == sorted(TABLES)


async def test_communities_are_known_by_the_account_that_joined_them(chat):
    await chat.bot.joined("slack:two", "bot-2")
    assert await chat.bot.known("bot-2") == ["slack:two"]
    assert await chat.bot.known("bot-3") == []


@pytest.mark.parametrize("ending", ["collect off", "permission"])
async def test_a_model_goes_after_forget_me_though_learning_ends_before_the_next_run(open_chat, learner, ending):
    chat = await open_chat("discord", discord_training_permission=True)
    await chat.run("collect on")
    await chat.fill(SALES)
    await chat.run("retrain")
    [blob] = await sealed(chat, "select model from runs")
    await chat.run("forget-me", ANN)
    if ending == "permission":
        await chat.restart(discord_training_permission=False)
        await chat.expire()
        await chat.bot.idle()
    else:
        await chat.run(ending)
    assert blob not in chat.bytes_on_disk()
    assert chat.bot.communities.loaded[chat.id].overlay.model is None


async def test_forget_me_reaches_models_whose_text_has_expired_in_the_store(chat, learner):
    await chat.run("collect on")
    await chat.fill(SALES)
    await chat.run("retrain")
    chat.clock.advance(days=31)
    await chat.expire()
    await chat.run("forget-me", BOB)
    await chat.run("retrain")
    assert "built-in model is in service" in await chat.run("rollback")


async def test_expired_text_leaves_every_card_that_quoted_it(chat, learner):
    await chat.run("collect on")
    await chat.fill(SALES)
    await chat.run("retrain")
    await chat.click(chat.cards[0], "Watch")
    await chat.fill(SALES)
    await chat.run("retrain")  # which posts the suggestion anew
    await chat.click(await chat.say("zorblax"), "Warn")
    await chat.run("appeal merely joking", ANN)
    await asyncio.gather(*(chat.bot.receive(chat.post(f"zorblax {n}.", Member(f"u{n}"))) for n in range(12)))
    await chat.bot.idle()
    assert not chat.cards[0].quotes
    assert sum(bool(card.quotes) for card in chat.cards) == 4  # the suggestion, the case, its appeal and the raid
    chat.clock.advance(days=31)
    await chat.expire()
    await chat.bot.idle()
    assert not any(card.quotes for card in chat.cards)


async def test_a_deleted_message_leaves_the_suggestion_that_quoted_it(chat, learner):
    await chat.run("collect on")
    await chat.fill(SALES[1:])
    await chat.say("quuxel by the gymnasium", id="regretted")
    await chat.run("retrain")
    assert "gymnasium" in words(chat.cards[0])
    await chat.bot.deleted(chat.id, "general", ["regretted"])
    await chat.bot.services.intake.flush()
    await chat.expire()
    await chat.bot.idle()
    assert [quote.text for quote in chat.cards[0].quotes] == ["who has quuxel", "fresh quuxel today"]


async def test_new_alerts_do_not_wait_for_many_cards_to_be_redrawn(chat, monkeypatch):
    monkeypatch.setattr(outbox, "REDRAWS_AT_ONCE", 2)
    for number in range(5):
        await chat.say(f"zorblax {number}", BOB)
    await chat.run("forget-me", BOB)
    assert await chat.send(chat.post("zorblax"))
    assert [bool(card.quotes) for card in chat.cards] == [False, False, True, True, True, True]
    chat.clock.advance(seconds=3 * outbox.REDRAW_SECONDS)
    await chat.bot.idle()
    assert [bool(card.quotes) for card in chat.cards] == [False] * 5 + [True]


async def test_collect_on_brings_back_nothing_that_collect_off_had_yet_to_erase(chat, monkeypatch):
    await chat.run("collect on")
    await chat.fill(SALES)
    monkeypatch.setattr(chat.bot.services.privacy, "expire", lambda _: asyncio.sleep(0))
    assert "being erased: 4" in await chat.run("collect off")
    await chat.run("collect on")
    assert await collected(chat) == []


async def test_a_long_reader_defers_a_scrub_but_no_case(chat, monkeypatch):
    monkeypatch.setattr("ingo_bot.store.store.SCRUB_TRIES", 10**6)
    await chat.say("zorblax", BOB)
    [blob] = await sealed(chat, "select content from cases")
    with chat.database() as backup:
        backup.execute("begin")
        backup.execute("select * from cases").fetchall()
        forgetting = asyncio.create_task(chat.run("forget-me", BOB))
        assert await chat.say("zorblax again")
        assert not forgetting.done()
    await forgetting
    assert blob not in chat.bytes_on_disk()


@pytest.mark.parametrize(("writer", "kept"), [(ANN, True), (BOB, False)])
async def test_a_case_keeps_no_clue_from_another_members_message(chat, writer, kept):
    await chat.send(chat.post("cheap grams, discreet delivery, dm", writer))
    await chat.send(chat.post("got snow, dm me", ANN))
    case = await chat.stored(lambda records: records.cases.get(records.cases.count("open")))
    clues = {word for finding in case.content.evidence for word, _ in finding.clues}
    assert "dm" in clues
    assert bool(clues & {"cheap", "grams", "discreet", "delivery"}) == kept


async def test_damage_in_one_community_does_not_keep_anothers_text_from_expiring(chat, learner, expect_errors):
    other = chat.neighbour()
    for each in (chat, other):
        await each.run("collect on")
        await each.fill(SALES)
    await chat.run("retrain")
    with chat.database() as damaging:
        damaging.execute("update suggestions set state = randomblob(100)")
    chat.clock.advance(days=31)
    await chat.expire()
    assert await collected(other) == []


async def test_removal_ends_collection_at_once_and_coming_back_within_a_week_restores_the_rest(chat):
    for line in ("collect on", "policy set drugs delete"):
        await chat.run(line)
    chat.service.failures["delete"] = [PlatformError("503", temporary=True)]
    await chat.say("zorblax by the gymnasium")
    await chat.bot.removed(chat.id)
    assert await collected(chat) == []
    chat.clock.advance(days=6)
    await chat.expire()
    await chat.restart()
    await chat.bot.joined(chat.id, "another token")
    chat.clock.advance(days=2)
    await chat.expire()
    assert "gymnasium" in await chat.run("queue")
    assert chat.service.actions == []  # a week late, it would be no use
    await chat.say("zorblax again", id="m")
    assert (chat.service.actions, await collected(chat)) == ([("delete", "m")], [])


async def test_hearing_of_the_removal_again_does_not_put_the_erasure_off(chat):
    for _ in range(3):
        await chat.restart()
        await chat.bot.removed(chat.id)
        chat.clock.advance(days=4)
    assert chat.id.encode() not in chat.bytes_on_disk()


@pytest.mark.parametrize("booting", [False, True])
async def test_a_clock_that_jumps_forward_expires_nothing(chat, learner, booting):
    other, real = chat.neighbour(), chat.clock()
    await other.run("add blorp")
    await chat.bot.removed(other.id)
    await chat.run("collect on")
    await chat.say("zorblax one")
    await chat.run("retrain")
    await chat.bot.services.privacy.expire()
    chat.clock.advance(days=3650)
    for _ in range(2):
        if booting:
            await chat.restart()
        await chat.say("zorblax two", time=real)
        await chat.bot.services.privacy.expire()
    chat.clock.time = real
    await chat.restart()
    assert len(await collected(chat)) == 3
    assert "[zorblax] one" in await chat.run("queue")
    assert await chat.stored(lambda records: records.runs.live())
    assert await chat.bot.store.read(other.id, lambda records: records.terms.all())
    chat.clock.advance(days=31)
    await chat.expire()
    assert "No case is open" in await chat.run("queue")  # nor was any dated by the wrong clock


async def test_time_that_passes_by_the_day_needs_no_message_to_bear_it_out(chat):
    await chat.say("zorblax")
    for _ in range(16):
        chat.clock.advance(days=2)
        await chat.bot.services.privacy.expire()
    assert "No case is open" in await chat.run("queue")


async def test_a_model_goes_with_the_oldest_text_that_it_learned_from(chat, learner):
    await chat.run("collect on")
    await chat.say("tanaka embezzled money")
    chat.clock.advance(days=20)
    await chat.run("retrain")
    chat.clock.advance(days=8)
    await chat.say("good morning")
    await chat.run("retrain")
    assert [message.text for message in learner.runs[-1].messages] == ["good morning"]
    chat.clock.advance(days=3)
    await chat.expire()
    assert await chat.stored(lambda records: records.column("select id from runs where model is not null")) == [2]
    chat.clock.advance(days=28)
    await chat.expire()
    assert model_in_service(chat) is None


async def test_with_collection_off_a_model_goes_at_forget_me(chat, learner):
    await chat.run("collect on")
    await chat.fill(SALES)
    await chat.run("retrain")
    await chat.run("collect off")
    assert model_in_service(chat) is not None
    await chat.run("forget-me", ANN)
    assert model_in_service(chat) is None
