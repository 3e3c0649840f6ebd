import pytest

from bot.chat import buttons, words
from ingo_bot.platform import AutoModRule


@pytest.mark.parametrize(
    ("term", "hit", "miss"),
    [
        ("quux*", "quuxels", "aquux"),
        ("*quux*", "aquuxa", "quax"),
        (r"/qu+x\d+/", "quuux42", "quux"),
        ('"blue quux"', "blue quux", "quux"),
    ],
)
async def test_a_new_term_applies_to_the_next_message(chat, term, hit, miss):
    assert "No history" in await chat.run(f"add {term}")
    assert await chat.say(hit)
    assert await chat.say(miss) is None


async def test_a_term_that_would_have_flagged_history_is_shown_first(chat):
    await chat.run("collect on")
    await chat.fill([("ann", "quuxel for sale"), ("ann", "hello"), ("bob", "more quuxel")])
    asked = await chat.ask("add quuxel drugs")
    assert "Would have flagged 2 messages in 1 day" in words(asked)
    assert "[quuxel] for sale" in words(asked)
    assert await chat.say("quuxel") is None
    await chat.click(asked, "Add it")
    assert "Drugs" in words(await chat.say("quuxel"))


@pytest.mark.parametrize(
    "line", ["add lunch hate always", "lexicon import lunch", "edit lunch always", "automod import"]
)
async def test_a_word_that_many_use_is_asked_about_by_any_route_and_the_moderator_decides(chat, line):
    chat.service.rules = [AutoModRule("theirs", ("lunch",), ours=False)]
    await chat.run("collect on")
    await chat.fill((f"user{n % 12}", f"lunch is at {n}") for n in range(60))
    if line.startswith("edit"):
        await chat.run("add lunch drugs context backtest:skip")
    asked = await chat.ask(line)
    for part in ("Many people here use this: lunch", "Would have flagged 60 messages", "[lunch] is at 59"):
        assert part in words(asked)
    assert await chat.say("lunch is at noon") is None
    await chat.click(asked, "Add it")
    assert await chat.say("lunch is at one")


async def test_a_built_in_term_can_be_changed_switched_off_and_brought_back(chat):
    await chat.run("edit cocaine threat")
    assert "Threat" in (await chat.say("cocaine")).title
    assert "off in this community" in await chat.run("remove cocaine")
    assert "“cocaine”" not in await chat.run("check cocaine")
    assert "already switched off" in await chat.run("remove cocaine")
    assert "would be flagged" in await chat.neighbour().run("check cocaine")
    await chat.run("add cocaine")
    assert await chat.say("cocaine")


async def test_a_seed_does_not_replace_the_term_of_the_same_word(chat):
    await chat.run("add zorblax insult seed")
    assert await chat.say("zorblax")


async def test_search_pages_and_completes(chat):
    await chat.run("lexicon import " + "\n".join(f"quuxel{n:02}" for n in range(30)))
    first = await chat.ask("list QUUX")
    assert "quuxel19" in words(first)
    second = await chat.click(first, "Next")
    assert "quuxel29" in words(second)
    assert list(buttons(second)) == ["Previous"]
    assert "(built in)" in await chat.run("list cocaine")
    assert await chat.bot.complete(chat.caller(), "remove", "term", "Ｚorb") == ["zorblax"]
    assert len(await chat.bot.complete(chat.caller(), "edit", "term", "")) == 25


@pytest.mark.parametrize("format", ["csv", "words", "automod"])
async def test_an_export_imports_elsewhere_unchanged(chat, format):
    await chat.run('add "青い ゾル" drugs context gloss:"a, b"')
    file, other = (await chat.ask(f"lexicon export {format}")).file, chat.neighbour()
    await chat.bot.command(other.caller(), "lexicon import", {"file": file.content, "file_name": file.name})
    assert sorted((await other.run("list")).splitlines()) == sorted((await chat.run("list")).splitlines())


async def test_a_large_lexicon_takes_additions_edits_and_removals(chat):
    await chat.run("lexicon import " + "\n".join(f"quuxel{n}" for n in range(1200)))
    for line in ("add blorp", "add frumple", "edit quuxel7 threat", "remove cocaine"):
        await chat.run(line)
    assert await chat.say("blorp")
    assert "Custom" not in words(await chat.say("quuxel7"))
    assert "“cocaine”" not in await chat.run("check cocaine")
    await chat.run("remove blorp")
    removed = await chat.ask("remove quuxel9")
    texts = "blorp", "quuxel9", "frumple", "quuxel8"
    assert [bool(await chat.say(text)) for text in texts] == [False, False, True, True]
    await chat.click(removed, "Revert")
    assert await chat.say("quuxel9")


async def test_a_large_lexicon_is_rebuilt_only_to_bring_back_a_built_in_term(chat, monkeypatch):
    switched_off = await chat.ask("remove cocaine")
    await chat.run("lexicon import " + "\n".join(f"quuxel{n}" for n in range(1200)))
    with monkeypatch.context() as patch:
        patch.delattr("ingo_bot.services.overlay.Overlay.rebuilt")
        assert "Removed" in await chat.run("remove quuxel9")
    await chat.click(switched_off, "Revert")
    assert "“cocaine”" in await chat.run("check cocaine")
    assert await chat.say("quuxel9") is None


async def test_an_import_is_all_or_nothing(chat):
    answer = await chat.run("lexicon import term,category,mode\nquuxel,drugs,always\nblorp,drugs,sometimes")
    assert "Nothing was imported" in answer
    assert "line 3" in answer
    assert await chat.say("quuxel") is None


async def test_changes_are_logged_and_revert_in_order(chat):
    imported = await chat.ask("lexicon import quuxel, blorp")
    edited = await chat.ask("edit quuxel insult")
    await chat.restart()
    assert "2030-01-01 00:00 UTC: @admin edited quuxel" in await chat.run("log")
    assert "Revert the later change first" in words(await chat.click(imported, "Revert"))
    await chat.click(edited, "Revert")
    reverted = await chat.click(imported, "Revert")
    assert await chat.say("quuxel blorp") is None
    await chat.click(reverted, "Revert")
    assert "Custom" in (await chat.say("quuxel")).title


async def test_check_explains_clues_and_a_terms_peripheral_words_can_be_looked_up(chat):
    assert "Clues: " in await chat.run("check 野菜 手押し 都内")
    assert "would pass" in await chat.run("check スーパーで野菜を買ってサラダにした")
    coded, literal = (await chat.ask("lexicon clues 野菜")).cards[0].fields
    assert "+" in coded.value
    assert "-" in literal.value


async def test_a_lexicon_cannot_grow_past_what_a_file_may_hold(chat, monkeypatch):
    monkeypatch.setattr("ingo_bot.services.overlay.MOST_TERMS", 3)
    monkeypatch.setattr("ingo_bot.services.overlay.MOST_PATTERNS", 1)
    assert "Added" in await chat.run("add /qu+xel/")
    assert "at most 1 regular expressions" in await chat.run("add /wib+le/")
    assert "at most 3 entries" in await chat.run("lexicon import wibble\nwobble")
    assert "Added" in await chat.run("add wibble")
    assert "at most 3 entries" in await chat.run("add wobble")
