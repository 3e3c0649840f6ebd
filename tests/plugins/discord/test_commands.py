from fakes import discord as d


async def test_autocomplete_is_for_moderators_and_within_limits(discord):
    await discord.command("add", term="/zor" + "x" * 150 + "/")

    async def offered(by, typed):
        answers = await discord.send_command("remove", by, "mods", {"term": typed}, focused="term")
        await discord.settle()
        return [choice["value"] for choice in answers[0]["data"]["choices"]]

    assert (await offered("mod", "zor"))[0] == "zorblax"
    assert 20 <= len(await offered("mod", "")) <= 25
    assert await offered("ann", "zor") == []


async def test_a_forged_button_reaches_no_other_community(discord):
    await discord.say("ann", "marmalade zorblax")
    card = discord.alert
    delete = card.buttons["Delete"]
    claiming = delete.replace("ingo::", f"ingo:{d.SERVER}:")
    for button in (delete, claiming):
        assert "no such case" in await discord.press(button, "mod2", discord.channel("abroad"))
    assert "Only moderators" in await discord.press(claiming, "mod2", f"7{discord.user('mod2')}")
    assert discord.alert == card


async def test_discords_commands_are_described_in_japanese_too(discord):
    def described(node):
        return [node, *(each for option in node.get("options", []) for each in described(option))]

    assert all(
        not node["description_localizations"]["ja"].isascii() for node in described(discord.fake.commands["ingo"])
    )
    choices = [choice for node in described(discord.fake.commands["ingo"]) for choice in node.get("choices", [])]
    assert {"name": "drugs", "value": "drugs", "name_localizations": {"ja": "薬物"}} in choices
    assert discord.fake.commands["Report to moderators"]["name_localizations"] == {"ja": "モデレーターに報告"}


async def test_no_command_follows_a_user_into_a_server_without_the_bot(discord):
    assert {"ingo", "ingo-mod"} <= discord.fake.commands.keys()
    assert all((each["integration_types"], each["contexts"]) == ([0], [0]) for each in discord.fake.commands.values())
