from string import Formatter

import pytest

from bot.chat import ANN, BOB, buttons, words
from ingo_bot.commands import COMMANDS, SIGNATURES
from ingo_bot.events import Member


def values(sentence):
    return {name for _, name, _, _ in Formatter().parse(sentence) if name}


async def test_a_member_can_use_only_the_commands_that_are_theirs(chat):
    refused = {
        name for name in COMMANDS if words(await chat.bot.command(chat.caller(ANN), name, {})).startswith("Only")
    }
    assert set(COMMANDS) - refused == {"help", "appeal", "forget-me"}
    assert await chat.bot.complete(chat.caller(ANN), "remove", "term", "zor") == []
    assert "/ingo add" not in await chat.run("help", ANN)


async def test_admins_name_moderators_who_cannot_name_more(chat):
    helper = Member("cat", roles=frozenset({"helpers"}))
    await chat.run("policy moderators @&helpers")
    await chat.run("policy moderators @bob")
    for member in (helper, BOB):
        assert "Status" in await chat.run("status", member)
        assert "Only an admin" in await chat.run("policy moderators @ann", member)
        assert "Only an admin" in await chat.run("collect on", member)
    assert "Only moderators" in await chat.run("status", Member("guest", admin=True, outsider=True))


async def test_no_community_reaches_another_by_a_forged_button(chat):
    other = chat.neighbour()
    await other.run("setup")
    added = await chat.ask("add quuxel")
    await chat.click(await chat.say("the zorblax museum"), "Warn")
    paged = await chat.ask("list category:drugs")
    actions = [*buttons(chat.cards[0]).values(), *buttons(added).values(), *buttons(paged).values()]
    actions += ["appeal:1", "batch:1:0:delete", "tune:1:allow", "suggestion:1:approve", "case:1:0", "", ":", "9" * 99]
    before = chat.cards, list(chat.service.actions)
    for action in actions:
        reply = await chat.bot.click(other.caller(Member("ann", admin=True)), action)
        assert [card.tone for card in reply.cards] == ["danger"]
        assert "museum" not in words(reply)
    await chat.bot.idle()
    assert (chat.cards, chat.service.actions) == before
    assert await other.say("zorblax quuxel") is None


@pytest.mark.parametrize("root", ["ingo", "ingo-mod"])
def test_the_commands_fit_discord(root):
    signatures = [signature for signature in SIGNATURES if signature.root == root]
    assert 0 < len({signature.name.split()[0] for signature in signatures}) <= 25
    described = [*signatures, *(option for signature in signatures for option in signature.options)]
    assert all(len(text) <= 100 for item in described for text in item.help.values())
    assert sum(len(item.name) + max(map(len, item.help.values())) for item in described) < 7000
