from ingo_bot.platform import AutoModRule
from ingo_bot.services.lexicon.automod import keywords
from ingo_lexicon.terms import Mode, Term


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


async def test_an_import_takes_patterns_and_names_what_it_leaves_out(chat):
    chat.service.rules = [
        AutoModRule("theirs", (), ours=False, patterns=(r"qu+xel\d", r"(?<=a)b")),
        AutoModRule("asleep", ("wibble",), ours=False, enabled=False),
        AutoModRule("ingo 1", ("zorblax",), ("zorblax museum",)),
    ]
    answer = await chat.run("automod import")
    for part in ("2 new", "Skipped 1, which ingo cannot match: /(?<=a)b/", "1 rule that is switched off: asleep"):
        assert part in answer
    assert [bool(await chat.say(text)) for text in ("quuuxel7", "wibble", "wobble", "zorblax museum")] == [1, 0, 0, 0]


async def test_keywords_that_a_moderator_typed_into_ingos_rule_stay_and_removed_terms_go(chat):
    await chat.run("add quuxel")
    await chat.run("remove quuxel")
    chat.service.rules = [AutoModRule("ingo 1", ("zorblax", "quuxel", "wobble"))]
    for which, left in (("own", ("wobble", "zorblax")), ("none", ("wobble",))):
        await chat.run(f"automod sync {which}")
        assert [rule.keywords for rule in chat.service.rules] == [left]
    assert "1 new" in await chat.run("automod import")
