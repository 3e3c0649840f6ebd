import asyncio
from dataclasses import replace

from bot.chat import SALES, words
from ingo_bot.services.intake import writer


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
    monkeypatch.setattr(writer, "WAITING_CASES", 4)
    await chat.run("collect on")
    with chat.database() as other:
        other.execute("begin immediate")
        await chat.fill((f"user{n}", "zorblax") for n in range(6))
        assert (
            len(chat.bot.services.intake.writer.cases.waiting),
            len(chat.bot.services.intake.writer.messages.waiting),
        ) == (4, 2)
    assert "has missed 2 here" in words(chat.cards[-1])
    status = await chat.run("status")
    assert "not collected, for overload, since the last start: 4" in status


async def test_a_backlog_of_messages_sheds_collection_and_no_case(chat, monkeypatch, expect_errors):
    monkeypatch.setattr(writer, "WAITING_MESSAGES", 2)
    await chat.run("collect on")
    with chat.database() as other:
        other.execute("begin immediate")
        await chat.fill([*SALES, ("eve", "zorblax")])
    await chat.bot.idle()
    assert chat.cards[-1].title == "Case #1: Drugs"
    figures = set((await chat.bot.monitor.metrics()).splitlines())
    assert {"ingo_collected_total 2.0", "ingo_shed_total 3.0", "ingo_missed_total 0.0"} < figures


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
    assert (chat.bot.counts["cases"], chat.bot.services.intake.writer.missed.total()) == (3, 1)
