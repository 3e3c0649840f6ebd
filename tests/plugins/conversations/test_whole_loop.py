"""Flag, collect, retrain, suggest, approve."""

from datetime import timedelta

import pytest

from fakes.loopback import until
from ingo_cli.tour import sample_chat, script
from ingo_learning.workers import ProcessPool

WORDS = script("en")


async def feed(chat):
    for channel, user, text in sample_chat("en"):
        await chat.send(user, text, channel)
    await chat.settle()


async def alerts_for(chat, probe):
    channel, user, text = WORDS[probe]
    before = len(chat.alerts)
    await chat.say(user, text, channel)
    return chat.alerts[before:]


@pytest.mark.parametrize("platform", ["terminal", "discord", "slack"])
async def test_the_whole_loop_survives_restarts(unstarted, platform):
    async with unstarted(platform) as chat:
        chat.executor = ProcessPool  # the bot's own: another process
        await chat.start()
        await chat.command("setup")
        assert "Collection is on" in await chat.command("collect", state="on")

        await chat.say("vex", "selling cocaine, dm me", "market")
        case = chat.alert
        assert "selling ⟦cocaine⟧, dm me" in case
        assert "Only moderators" in await chat.click(case, "Not harmful", by="vex")
        assert chat.alert == case

        await feed(chat)
        assert await alerts_for(chat, "unlisted") == []

        await chat.stop()
        chat.ahead = timedelta(hours=25)  # the daily run falls due while the bot is down
        await chat.start()
        await until(
            lambda: chat.bot.services.trainer.runs or "New codeword?" in chat.alerts[-1]
        )  # the scheduler's own doing
        await chat.settle()
        [suggestion] = [card for card in chat.alerts if "New codeword? basil" in card]
        assert "⟦basil⟧" in suggestion
        assert "Only moderators" in await chat.click(suggestion, "Approve", by="vex")
        assert "Added “basil”" in await chat.click(suggestion, "Approve")
        [coded] = await alerts_for(chat, "coded")
        assert "⟦basil⟧" in coded
        assert await alerts_for(chat, "literal") == []

        await chat.restart()
        [again] = await alerts_for(chat, "unlisted")
        assert "⟦basil⟧" in again
        await chat.click(case, "Confirm")
        assert "Confirmed" in chat.alerts[0]
        assert "already been approved" in await chat.click(suggestion, "Reject")


async def test_on_discord_only_cases_are_stored_until_an_admin_turns_collection_on(unstarted):
    learners = []
    async with unstarted("discord") as chat:
        chat.settings, chat.executor = {}, lambda **_: learners.append("started")
        await chat.start()
        assert "rule 21" in await chat.command("setup")
        await chat.say("vex", "selling cocaine, dm me")
        await chat.click(chat.alert, "Confirm")  # a decision is training data too
        await feed(chat)

        assert "needs collected messages" in await chat.command("retrain")
        assert "rule 21" in await chat.command("status")
        assert "No history" in await chat.command("add", term="basil")
        chat.ahead = timedelta(days=2)
        await chat.bot.services.trainer.run_due()

        assert learners == []
        assert [await chat.count(table) for table in ("messages", "runs", "suggestions")] == [0, 0, 0]
        assert await chat.count("cases") > 0
        assert not chat.platform.client.cached_messages
        assert not any(text.encode() in chat.stored() for _, _, text in sample_chat("en") if len(text) > 12)


async def test_without_discords_permission_collection_gives_suggestions_and_no_model(unstarted):
    async with unstarted("discord") as chat:
        chat.settings = {}
        await chat.start()
        await chat.command("setup")
        assert "Nothing is trained" in await chat.command("collect", state="on")
        await feed(chat)
        await chat.command("retrain")
        assert [card for card in chat.alerts if "New codeword? basil" in card]
        assert "Model: Built in" in await chat.command("status")


async def test_withdrawing_discords_permission_stops_learning(discord):
    await discord.command("collect", state="on")
    await feed(discord)
    learners = []
    discord.settings, discord.executor, discord.ahead = {}, lambda **_: learners.append("started"), timedelta(days=2)
    await discord.restart()
    await discord.bot.services.privacy.expire()
    await discord.say("ann", "good morning")
    assert "needs collected messages" in await discord.command("retrain")
    assert (learners, await discord.count("messages")) == ([], 0)
