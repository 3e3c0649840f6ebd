"""An existing discord.py bot, with ingo added. Run it with DISCORD_TOKEN set."""

import os

import discord
from discord.ext import commands

intents = discord.Intents.default()
intents.message_content = True  # ingo needs this
bot = commands.Bot(command_prefix="!", intents=intents)


@bot.command()
async def ping(context: commands.Context[commands.Bot]) -> None:
    await context.send("pong")


# These three lines add ingo. It reads ingo.toml and INGO_* as `ingo run` does, and needs no token of its own.
@bot.event
async def setup_hook() -> None:
    await bot.load_extension("ingo_plugins.discord")


if __name__ == "__main__":
    bot.run(os.environ["DISCORD_TOKEN"])
