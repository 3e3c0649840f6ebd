import asyncio
import runpy

from discord import Intents, Interaction, app_commands
from discord.ext import commands

from drivers.discord import COMMAND_COUNT
from drivers.hosted import EXAMPLES, converse
from fakes import discord as d
from fakes.loopback import until


async def test_a_discord_bot_keeps_its_commands_and_listeners(unstarted):
    async with unstarted("discord") as chat, runpy.run_path(EXAMPLES / "discord_extension.py")["bot"] as host:
        heard = []
        host._connection.guild_ready_timeout = 0.02
        chat.fake.commands["roll"] = {"name": "roll", "type": 1}

        @host.listen()
        async def on_message(message):
            heard.append(message.content)

        running = asyncio.create_task(host.start(d.TOKEN))
        await until(lambda: len(chat.fake.commands) == COMMAND_COUNT + 1)
        chat.bot = host.get_cog("Ingo").background.bot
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
        chat.bot = host.get_cog("Ingo").background.bot
        assert "1 confirmed" in await chat.command("stats")
        await host.close()
        await running


async def test_a_discord_bot_that_reads_no_content_is_told_loudly(unstarted):
    host = commands.Bot(commands.when_mentioned, intents=Intents.default(), guild_ready_timeout=0.02)
    async with unstarted("discord") as chat, host:
        await host.load_extension("ingo_plugins.discord")  # before it logs in
        running = asyncio.create_task(host.start(d.TOKEN))
        await until(lambda: len(chat.fake.commands) == COMMAND_COUNT)
        chat.bot = host.get_cog("Ingo").background.bot
        status = await chat.command("status")
        assert "CANNOT READ MESSAGES" in status
        assert "intents.message_content = True" in status
        await host.close()
        await running
