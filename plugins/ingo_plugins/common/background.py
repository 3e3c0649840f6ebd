"""Run the bot inside another program."""

import asyncio
from contextlib import suppress

from ingo_bot.bot import Bot
from ingo_bot.errors import log_failure
from ingo_bot.platform import Platform
from ingo_bot.settings import Settings


class BackgroundBot:
    """Runs a Bot in its own task, so that the host program can start it in one task and stop it in another."""

    def __init__(self, settings: Settings, platform: Platform, attached: asyncio.Event) -> None:
        self._attached = attached
        self._task = asyncio.create_task(self._run(settings, platform))

    async def started(self) -> None:
        """Wait until the platform listens, or raise what kept it from starting."""
        waiting = asyncio.create_task(self._attached.wait())
        await asyncio.wait([waiting, self._task], return_when=asyncio.FIRST_COMPLETED)
        waiting.cancel()
        if self._task.done():
            self._task.result()

    async def stop(self) -> None:
        self._task.cancel()
        with suppress(asyncio.CancelledError):
            await self._task

    async def _run(self, settings: Settings, platform: Platform) -> None:
        try:
            async with Bot(settings, [platform]) as self.bot:
                await self.bot.run()
        except Exception as error:
            if not self._attached.is_set():
                raise
            log_failure("Moderation", error)
