"""Outages and damage. Kills are tested through the real client libraries, in platforms/."""

import asyncio
from dataclasses import replace

import pytest

from bot.chat import SALES, Chat, words
from ingo_bot.cases import intake
from ingo_bot.monitoring import metrics
from ingo_bot.platform import PlatformError
from ingo_lexicon.errors import IngoError


async def test_pending_alerts_go_out_after_a_restart(chat):
    chat.service.failures["post"] = [PlatformError("503", temporary=True)]
    assert await chat.say("zorblax") is None
    chat.clock.advance(seconds=5)
    await chat.restart()
    assert len(chat.cards) == 1


async def test_an_action_cut_off_on_its_way_is_not_repeated(chat, monkeypatch):
    monkeypatch.setattr("ingo_bot.delivery.courier.GRACE_SECONDS", 0)
    sent = asyncio.Event()

    async def hang(*_):
        chat.service.actions.append("timeout")
        sent.set()
        await asyncio.Event().wait()

    chat.service.timeout = hang
    card = await chat.say("zorblax")
    await chat.bot.click(chat.caller(), card.buttons[-1].action)
    await sent.wait()
    await chat.restart()
    assert chat.service.actions == ["timeout"]
    assert "may not have happened" in words(chat.cards[0])


async def test_an_action_is_tried_again_unless_it_was_undone_or_paused_meanwhile(chat):
    await chat.run("policy set drugs delete")
    for id, meanwhile in (("tried", "status"), ("undone", None), ("paused", "pause")):
        chat.service.failures["delete"] = [PlatformError("429", temporary=True, retry_after=30)]
        card = await chat.say("zorblax " + id, id=id)
        await (chat.run(meanwhile) if meanwhile else chat.click(card, "Not harmful"))
        chat.clock.advance(seconds=30)
        await chat.bot.idle()
    assert chat.service.actions == [("delete", "tried")]


async def test_an_action_fails_after_nine_tries(chat):
    chat.service.failures["delete"] = [PlatformError("503", temporary=True)] * 20
    await chat.click(await chat.say("zorblax"), "Delete")
    for _ in range(10):
        chat.clock.advance(minutes=5)
        await chat.bot.idle()
    assert chat.service.calls.count("delete") == 9
    assert "Delete: failed: 503" in words(chat.cards[0])


async def test_with_the_moderators_channel_gone_alerts_wait_and_actions_go_on(chat):
    await chat.run("policy set drugs delete")
    chat.service.failures["post"] = [PlatformError("Unknown Channel")] * 100
    for number in range(3):
        await chat.send(chat.post(f"zorblax {number}."))
    assert len(chat.service.actions) == 3
    assert chat.service.calls.count("post") == 1
    assert "Unknown Channel" in await chat.run("status")
    chat.service.failures.clear()
    await chat.run("setup #new")
    assert [posted.channel for posted in chat.service.posted] == ["new"] * 3
    assert "Unknown Channel" not in await chat.run("status")


async def test_a_community_that_removed_the_bot_no_longer_counts_as_refusing_cards(chat):
    chat.service.failures["post"] = [PlatformError("Missing Access")]
    await chat.say("zorblax")
    assert "ingo_channels_refusing 1" in await metrics(chat.bot)
    await chat.bot.removed(chat.id)
    assert "ingo_channels_refusing 0" in await metrics(chat.bot)


async def test_a_deleted_card_blocks_nothing(chat):
    chat.service.failures["update"] = [PlatformError("Unknown Message")]
    await chat.click(await chat.say("zorblax"), "Confirm")
    assert await chat.say("zorblax")


async def test_a_locked_database_is_announced_and_loses_no_case(chat, expect_errors):
    with chat.database() as other:
        other.execute("begin immediate")
        assert "cannot store cases" in words(await chat.say("zorblax"))
        assert await chat.say("zorblax too") is None
        assert "busy or full" in await chat.run("add quuxel")
        assert "cannot be written" in await chat.run("status")
    await chat.bot.idle()
    assert [card.title for card in chat.cards[1:]] == ["Case #1: Drugs", "Case #2: Drugs"]
    assert await chat.say("quuxel") is None


async def test_a_full_disk_is_announced_and_loses_no_case(chat, expect_errors):
    async def limit(pages):
        await chat.bot.store.write_all(lambda db: db.execute(f"pragma max_page_count = {pages}").fetchall())

    await limit(1)  # SQLite takes this as its present size, and then fails as it does on a full disk
    assert "cannot store cases" in words(await chat.say("zorblax " + "and so on " * 2000))
    await limit(10**6)
    await chat.bot.idle()
    assert chat.cards[-1].title == "Case #1: Drugs"


async def test_overload_sheds_collection_first_and_is_bounded_and_visible(chat, monkeypatch, expect_errors):
    monkeypatch.setattr(intake, "WAITING_CASES", 4)
    await chat.run("collect on")
    with chat.database() as other:
        other.execute("begin immediate")
        await chat.fill((f"user{n}", "zorblax") for n in range(6))
        assert (len(chat.bot.intake.cases.waiting), len(chat.bot.intake.messages.waiting)) == (4, 2)
    assert "has missed 2 here" in words(chat.cards[-1])
    status = await chat.run("status")
    assert "not collected, for overload, since the last start: 4" in status


async def test_a_backlog_of_messages_sheds_collection_and_no_case(chat, monkeypatch, expect_errors):
    monkeypatch.setattr(intake, "WAITING_MESSAGES", 2)
    await chat.run("collect on")
    with chat.database() as other:
        other.execute("begin immediate")
        await chat.fill([*SALES, ("eve", "zorblax")])
    await chat.bot.idle()
    assert chat.cards[-1].title == "Case #1: Drugs"
    figures = set((await metrics(chat.bot)).splitlines())
    assert {"ingo_collected_total 2", "ingo_shed_total 3", "ingo_missed_total 0"} < figures


async def test_a_case_that_can_never_be_stored_is_not_dropped_silently(chat, expect_errors):
    post = chat.post("zorblax")
    await chat.send(post)
    with chat.database() as other:
        other.execute("update cases set state = '{}'")
    assert "has missed 1 here" in words(await chat.send(replace(post, text="more zorblax", edited=True)))
    assert "[zorblax]" in words(await chat.say("zorblax"))


async def test_a_case_that_can_never_be_stored_takes_no_other_with_it(chat, expect_errors):
    post = chat.post("zorblax")
    await chat.send(post)
    with chat.database() as other:
        other.execute("update cases set state = '{}'")
    posts = chat.post("zorblax before"), replace(post, text="more zorblax", edited=True), chat.post("zorblax after")
    await asyncio.gather(*map(chat.bot.receive, posts))
    assert (chat.bot.counts["cases"], chat.bot.intake.missed.total()) == (3, 1)


async def test_with_a_corrupt_model_terms_keep_matching(chat, learner, expect_errors):
    await chat.run("collect on")
    await chat.fill(SALES)
    await chat.run("retrain")
    with chat.database() as other:
        other.execute("update runs set model = randomblob(100)")
    await chat.restart()
    await chat.say("zorblax")
    assert [card.title for card in chat.cards[-2:]] == ["The learned model is damaged", "Case #1: Drugs"]
    await chat.run("retrain")
    assert "damaged" not in await chat.run("status")


@pytest.mark.parametrize(
    ("key", "refusal"),
    [(None, "Cannot read the encryption key"), ("A" * 43 + "=", "not the one"), ("x", "not an encr")],
)
async def test_without_the_right_key_it_refuses_and_overwrites_nothing(chat, key, refusal):
    await chat.say("zorblax")
    await chat.stop()
    path = chat.settings.data_dir / "ingo.key"
    right, before = path.read_text(), chat.bytes_on_disk()
    path.write_text(key) if key else path.unlink()
    with pytest.raises(IngoError, match=refusal):
        await chat.start()
    assert (chat.bytes_on_disk(), path.exists()) == (before, bool(key))
    path.write_text(right)
    await chat.start()
    assert "[zorblax]" in await chat.run("queue")


async def test_a_second_copy_on_the_data_folder_is_refused(chat):
    with pytest.raises(IngoError, match="Another ingo is running"):
        await Chat(chat.settings.data_dir).start()
    assert await chat.say("zorblax")


async def test_a_database_from_a_newer_release_is_refused(chat):
    await chat.stop()
    with chat.database() as other:
        other.execute("insert into _sqlite_migrations (migration_set, name, applied_at) values ('ingo', 'later', '')")
    with pytest.raises(IngoError, match="newer ingo"):
        await chat.start()
