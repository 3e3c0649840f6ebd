"""Discord, through discord.py, which is imported only when a token is set.

This package is also a discord.py extension: `await bot.load_extension("ingo_plugins.discord")`.
"""

from typing import TYPE_CHECKING

from ingo_bot.hooks import hookimpl

if TYPE_CHECKING:
    from discord.ext import commands

    from ingo_bot.platform import Platform
    from ingo_bot.settings import Settings


@hookimpl
def ingo_platforms(settings: "Settings") -> "list[Platform]":
    if settings.discord_token is None:
        return []
    from ingo_plugins.discord.standalone import StandaloneDiscord

    return [StandaloneDiscord(settings.discord_token.get_secret_value(), settings.discord_shards)]


async def setup(host: "commands.Bot") -> None:
    from ingo_plugins.discord.extension import Ingo

    await host.add_cog(Ingo(host))
