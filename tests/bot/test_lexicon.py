"""The lexicon by command, and AutoMod."""

import pytest

from bot.chat import buttons, words
from ingo_bot.automod import keywords
from ingo_bot.platform import AutoModRule
from ingo_lexicon.terms import Mode, Term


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


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("add", "term is missing"),
        ("add ???", "has no letter"),
        ("add /(a/", "not valid RE2"),
        ("add /a*/", "matches every message"),
        ("add " + "a" * 300, "at most 260"),
        ("add quuxel drgus", "“drgus” is not understood"),
        ("add quuxel mode:sometimes", "Choose from: always, context"),
        ("add quuxel harmless", "use mode:allow"),
        ("edit zorblax harmless", "use mode:allow"),
        ("add ZORBLAX", "already listed"),
        ("edit zorblax", "changes nothing"),
        ("remove quuxel", "not in the lexicon"),
        ("list page:0", "whole number"),
        ("revert 1", "not a change"),
        ("frobnicate", "no command"),
        ("policy", "Policy"),
        ("policy strikes 29d", "at most 28d"),
        ("collect maybe", "Choose from: on, off"),
    ],
)
async def test_a_mistake_is_explained(chat, line, answer):
    assert answer in await chat.run(line)


async def test_a_line_typed_on_a_japanese_keyboard(chat):
    await chat.run("ａｄｄ　「青い ゾル」　薬物　文脈で判定　gloss：新種")
    assert "青い ゾル — Drugs · context · severity medium · 新種" in await chat.run("list")


async def test_a_term_that_would_have_flagged_history_is_shown_first(chat):
    await chat.run("collect on")
    await chat.fill([("ann", "quuxel for sale"), ("ann", "hello"), ("bob", "more quuxel")])
    asked = await chat.ask("add quuxel drugs")
    assert "Would have flagged 2 messages in 1 day" in words(asked)
    assert "[quuxel] for sale" in words(asked)
    assert await chat.say("quuxel") is None
    await chat.click(asked, "Add it")
    assert "Drugs" in words(await chat.say("quuxel"))


async def test_a_standard_word_can_only_be_added_as_context_by_any_route(chat):
    await chat.run("collect on")
    await chat.fill((f"user{n % 12}", f"lunch is at {n}") for n in range(60))
    for line in ("add lunch", "add lunch backtest:skip", "lexicon import lunch"):
        assert "only be added with mode:context" in await chat.run(line)
    assert "Added" in await chat.run("add lunch drugs context backtest:skip")
    assert "only be added with mode:context" in await chat.run("edit lunch always")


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
        patch.delattr("ingo_bot.community.Filter")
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


def test_only_safe_terms_become_automod_patterns():
    unsafe = [Term("ice", mode=Mode.CONTEXT), Term("/a+b/"), Term("abc"), Term("シャブ"), Term("大麻"), Term("a" * 61)]
    unsafe += [Term("*ab*"), Term("dick")]
    safe = [Term("Zorblax"), Term("quux*"), Term("覚醒剤")]
    assert keywords([*unsafe, *safe], [Term("moby dick", mode=Mode.ALLOW)]) == ["zorblax", "quux*", "*覚醒剤*"]


async def test_sync_keeps_within_the_limits_and_to_its_own_rules(chat):
    theirs = [AutoModRule(f"theirs {n}", ("word",), ours=False) for n in range(5)]
    chat.service.rules = list(theirs)
    await chat.run("lexicon import " + "\n".join(f"quuxel{n}" for n in range(1200)))
    assert "blocks 1,000" in await chat.run("automod sync")
    assert chat.service.rules[:5] == theirs
    assert [len(rule.keywords) for rule in chat.service.rules[5:]] == [1000]
    assert chat.service.rules[5].keywords[0] == "zorblax"
    await chat.run("policy set drugs #adults off")
    await chat.run("automod sync own")
    assert "zorblax" not in chat.service.rules[5].keywords
    await chat.run("automod sync none")
    assert chat.service.rules == theirs


async def test_automod_keywords_are_imported_with_their_exceptions(chat):
    chat.service.rules = [AutoModRule("theirs", ("*quux*", "zorblax", "!!!"), ("quuxville",), ours=False)]
    assert "Skipped 1" in await chat.run("automod import")
    assert await chat.say("aquuxa")
    assert await chat.say("quuxville") is None
    assert "Drugs" in (await chat.say("zorblax")).title
    chat.service.able = frozenset()
    assert "only on Discord" in await chat.run("automod sync")


async def test_a_lexicon_cannot_grow_past_what_a_file_may_hold(chat, monkeypatch):
    monkeypatch.setattr("ingo_bot.community.MOST_TERMS", 3)
    monkeypatch.setattr("ingo_bot.community.MOST_PATTERNS", 1)
    assert "Added" in await chat.run("add /qu+xel/")
    assert "at most 1 regular expressions" in await chat.run("add /wib+le/")
    assert "at most 3 entries" in await chat.run("lexicon import wibble\nwobble")
    assert "Added" in await chat.run("add wibble")
    assert "at most 3 entries" in await chat.run("add wobble")
