"""The real bot on the terminal platform, in a folder of its own."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from ingo_bot.bot import Bot
from ingo_bot.settings import Settings
from ingo_plugins.terminal.platform import ALERTS, COMMUNITY, TerminalPlatform


@asynccontextmanager
async def terminal_bot(settings: Settings, folder: Path, platform: TerminalPlatform) -> AsyncIterator[Bot]:
    """Set up with a moderators' channel, and sharing no data, key or port with a bot that `settings` may be running."""
    apart = {"data_dir": folder, "key": None, "key_file": None, "http_port": None, "cluster": None}
    bot = Bot(settings.model_copy(update=apart), [platform], clock=platform.clock)
    async with bot:
        running = asyncio.create_task(bot.run())
        if not (await bot.communities.get(COMMUNITY)).config.alerts:
            await bot.command(platform.caller("mod", ALERTS), "setup", {"language": settings.language})
        try:
            yield bot
        finally:
            running.cancel()
