from fakes.discord import OWNER


async def test_a_sync_keeps_what_moderators_added_to_its_rules(discord):
    await discord.command("automod sync", terms="own")
    [rule] = discord.fake.rules.values()
    added = {"allow_list": ["zorblax museum"], "regex_patterns": ["z[o0]rb"]}
    rule["trigger_metadata"] |= added
    rule |= {"name": "ingo drugs", "enabled": False}
    await discord.command("add", term="wibble")
    await discord.command("automod sync", terms="own")
    assert sorted(rule["trigger_metadata"].pop("keyword_filter")) == ["wibble", "zorblax"]
    assert (rule["trigger_metadata"], rule["name"], rule["enabled"]) == (added, "ingo drugs", False)
    await discord.command("automod sync", terms="none")
    assert [rule["trigger_metadata"] for rule in discord.fake.rules.values()] == [added | {"keyword_filter": []}]


async def test_an_import_takes_regexes_and_leaves_disabled_rules(discord):
    discord.fake.add_rule(OWNER, name="on", enabled=True, trigger_metadata={"regex_patterns": [r"fr[o0]b\d+"]})
    discord.fake.add_rule(OWNER, name="an old rule", trigger_metadata={"keyword_filter": ["wibble"]})
    assert "an old rule" in await discord.command("automod import")
    assert "would be flagged" in await discord.command("check", text="fr0b12")
    assert "would be flagged" not in await discord.command("check", text="wibble")


async def test_automod_sync_touches_only_its_own_rules(discord):
    fake = discord.fake
    theirs = dict(fake.add_rule(OWNER, name="ingo 1", enabled=True, trigger_metadata={"keyword_filter": ["wibble*"]}))
    words = "".join(f"word{number}x\n" for number in range(6000))
    await discord.command("lexicon import", file=("words.txt", words.encode()))
    for _ in range(2):
        assert "AutoMod now blocks 5,000" in await discord.command("automod sync")
    ours = [rule for rule in fake.rules.values() if rule != theirs]
    assert [(rule["enabled"], rule["actions"][0]["type"]) for rule in ours] == [(True, 1)] * 5
    assert "zorblax" in ours[0]["trigger_metadata"]["keyword_filter"]
    assert "1 new" in await discord.command("automod import")
    assert "would be flagged" in await discord.command("check", text="wibbles")
    await discord.command("automod sync", terms="none")
    assert list(fake.rules.values()) == [theirs]
