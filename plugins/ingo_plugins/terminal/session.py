"""Start the bot on the terminal platform."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from ingo_bot.bot import Bot
from ingo_bot.settings import Settings
from ingo_plugins.terminal.platform import ALERTS, COMMUNITY, TerminalPlatform


@asynccontextmanager
async def terminal_bot(settings: Settings, folder: Path, platform: TerminalPlatform) -> AsyncIterator[Bot]:
    """Yield a running bot that is set up. It keeps its data in `folder`, and shares no key or port with `ingo run`."""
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
