"""The two examples, run as they are written."""

import asyncio
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from discord import Intents, Interaction, app_commands
from discord.ext import commands
from slack_bolt.async_app import AsyncApp

from fakes import discord as d
from fakes import slack as s
from fakes.loopback import until
from ingo_bot.bot import Bot
from ingo_lexicon.errors import IngoError
from ingo_plugins.slack import moderate

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch, loopback_only):
    monkeypatch.setenv("INGO_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)


async def converse(chat):
    """The host answers `ping`, and ingo does its work on the very same message."""
    await chat.command("setup")
    await chat.say("ann", "!ping selling cocaine")
    await chat.say("ann", "good morning")
    assert [card.text for card in await until(lambda: chat.fake.posted(chat.channel("general")))] == ["pong"]
    await chat.click(chat.alert, "Confirm")
    assert "Confirmed" in chat.alert


async def test_a_discord_bot_keeps_its_commands_and_listeners(unstarted):
    async with unstarted("discord") as chat, runpy.run_path(EXAMPLES / "discord_extension.py")["bot"] as host:
        heard = []
        host._connection.guild_ready_timeout = 0.02
        chat.fake.commands["roll"] = {"name": "roll", "type": 1}

        @host.listen()
        async def on_message(message):
            heard.append(message.content)

        running = asyncio.create_task(host.start(d.TOKEN))
        await until(lambda: len(chat.fake.commands) == 3)
        chat.bot = host.get_cog("Ingo").guest.bot
        await converse(chat)
        assert "good morning" in heard

        @host.tree.command(description="Roll a die")
        async def roll(interaction: Interaction): ...

        registered = chat.fake.commands["ingo"]
        await host.tree.set_translator(app_commands.Translator())
        await host.tree.sync()
        assert chat.fake.commands["ingo"] == registered  # with its Japanese
        assert "roll" in chat.fake.commands

        await host.unload_extension("ingo_plugins.discord")
        assert [command.name for command in host.tree.get_commands()] == ["roll"]
        assert host.extra_events["on_message"] == [on_message]
        await host.load_extension("ingo_plugins.discord")  # into a bot that is already connected
        chat.bot = host.get_cog("Ingo").guest.bot
        assert "1 confirmed" in await chat.command("stats")
        await host.close()
        await running


async def test_a_discord_bot_that_reads_no_content_is_told_loudly(unstarted):
    host = commands.Bot(commands.when_mentioned, intents=Intents.default(), guild_ready_timeout=0.02)
    async with unstarted("discord") as chat, host:
        await host.load_extension("ingo_plugins.discord")  # before it logs in
        running = asyncio.create_task(host.start(d.TOKEN))
        await until(lambda: len(chat.fake.commands) == 2)
        chat.bot = host.get_cog("Ingo").guest.bot
        status = await chat.command("status")
        assert "CANNOT READ MESSAGES" in status
        assert "intents.message_content = True" in status
        await host.close()
        await running


async def test_a_bolt_app_keeps_its_commands_and_listeners(unstarted, monkeypatch):
    monkeypatch.setenv("SLACK_BOT_TOKEN", s.BOT_TOKEN)
    monkeypatch.setenv("SLACK_APP_TOKEN", s.APP_TOKEN)
    bots, run = [], Bot.run
    monkeypatch.setattr(Bot, "run", lambda bot: bots.append(bot) or run(bot))
    example = runpy.run_path(str(EXAMPLES / "bolt_app.py"))

    @example["app"].command("/roll")
    async def roll(ack, respond):
        await ack()
        await respond("four")

    async with unstarted("slack") as chat:
        example["app"].client.base_url = chat.fake.base_url
        running = asyncio.create_task(example["main"]())
        await until(lambda: chat.fake.sockets)
        [chat.bot] = bots
        await converse(chat)
        answers = await chat.type_command("", command="/roll")
        assert (await until(lambda: answers))[0]["text"] == "four"
        running.cancel()
        await asyncio.wait([running])


async def test_a_bolt_app_hears_at_once_why_ingo_cannot_start(unstarted):
    async with unstarted("slack") as chat:
        app = AsyncApp(token="xoxb-wrong", signing_secret="none")
        app.client.base_url = chat.fake.base_url
        with pytest.raises(IngoError, match="invalid_auth"):
            async with moderate(app):
                pass


def test_the_hooks_load_neither_library_without_a_token():
    code = (
        "import sys; from ingo_bot.hooks import Plugins; from ingo_bot.settings import Settings;"
        "print(Plugins().platforms(Settings()), {'discord', 'slack_bolt', 'slack_sdk'} & sys.modules.keys())"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[] set()\n"
