"""The lexicon, by command."""

from ingo_plugins.discord.permissions import PERMISSIONS


async def flags(chat, text):
    return "would be flagged" in await chat.command("check", text=text)


async def test_add_edit_remove_and_revert(chat):
    await chat.command("add", term="blue <fizz> & co", category="drugs")
    assert "Changed" in await chat.command("edit", term="blue <fizz> & co", severity="high", gloss="a *test*")
    assert "blue <fizz> & co — Drugs · always · severity high · a *test*" in await chat.command("list", search="fizz")
    removal = await chat.command("remove", term="zorblax")
    assert not await flags(chat, "zorblax")
    await chat.click(removal, "Revert")
    assert await flags(chat, "zorblax")
    log = await chat.command("log")
    assert "removed zorblax" in log
    assert chat.mention("mod") in log


async def test_wildcards_patterns_and_overriding_a_built_in_term(chat):
    await chat.command("add", term="*quux*")
    await chat.command("add", term=r"/fr[o0]b\d+/")
    assert "cannot be listed" in await chat.command("add", term=r"/(a)\1/")
    assert [await flags(chat, text) for text in ("aquuxb", "frob12", "frob", "cocaine")] == [True, True, False, True]
    assert "Switched the built-in term" in await chat.command("remove", term="cocaine")
    assert "“cocaine”" not in await chat.command("check", text="cocaine")


async def test_a_backtest_comes_before_a_term_is_added(chat):
    await chat.command("collect", state="on")
    await chat.say("ann", "the wibble is here")
    question = await chat.command("add", term="wibble")
    assert "Would have flagged 1 message" in question
    assert "the ⟦wibble⟧ is here" in question
    assert not await flags(chat, "wibble")
    await chat.click(question, "Add it")
    assert await flags(chat, "wibble")


async def test_import_page_and_export(chat):
    rows = "term,category,mode\n" + "".join(f"隠語{number}号,drugs,always\n" for number in range(30))
    assert "30 new" in await chat.command("lexicon import", file=("語.csv", rows.encode("cp932")))
    assert "Page 2 of 2 · 31 in all" in await chat.click(await chat.command("list"), "Next")
    exported = (await chat.command("lexicon export")).file
    assert "隠語29号" in exported.decode()
    assert "nothing new" in await chat.command("lexicon import", file=("lexicon.csv", exported))
    assert "bad.csv" in await chat.command("lexicon import", file=("bad.csv", b"term,category,mode\nx1,drugs,often\n"))
    assert "Only moderators" in await chat.command("lexicon import", by="ann", file=("more.csv", b"wibble\n"))


async def test_stats_point_out_a_noisy_term(chat):
    for number, occasion in enumerate(["for sale", "museum opens", "is my cat", "won the derby", "river flooded"]):
        await chat.say("ann", f"zorblax {occasion}")
        await chat.click(chat.alerts[-1], "Not harmful" if number else "Confirm")
    assert "⚠ zorblax: 20%" in await chat.command("stats")


async def test_automod_says_what_it_needs(chat):
    if chat.name == "discord":
        chat.fake.permissions &= ~PERMISSIONS["manage_guild"]
        await chat.restart()
    assert "Manage Server" in await chat.command("automod sync")
