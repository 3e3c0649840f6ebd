"""Running the platforms, so that each fails alone."""

import asyncio
import time
from collections.abc import Sequence

from ingo_bot.clock import MINUTE
from ingo_bot.errors import log, log_failure
from ingo_bot.platform import Connection, Platform, PlatformError
from ingo_lexicon.errors import IngoError

# Both set by hand. The wait doubles from the first to the longest, at which there are 144 tries a day; Discord resets
# a token after 1,000.
FIRST_WAIT, LONGEST_WAIT = 5, 10 * MINUTE


class Supervisor:
    def __init__(self, platforms: Sequence[Platform]) -> None:
        self._platforms = platforms
        self._down: set[str] = set()

    def disconnected(self) -> list[str]:
        """The names of the platforms that have failed, or say that they have no connection."""
        return [
            platform.name
            for platform in self._platforms
            if platform.name in self._down or (isinstance(platform, Connection) and not platform.is_connected())
        ]

    async def run(self, bot: object) -> None:
        """Run until every platform has ended, and then raise the error of the first that failed for good."""
        ends = await asyncio.gather(*(self._keep_running(p, bot) for p in self._platforms), return_exceptions=True)
        if error := next((end for end in ends if end), None):
            raise error

    async def _keep_running(self, platform: Platform, bot: object) -> None:
        """An outage or a bug is tried again after a wait. A refusal, such as a wrong token, is final."""
        wait: float = FIRST_WAIT
        while True:
            started = time.monotonic()
            self._down.discard(platform.name)
            try:
                return await platform.run(bot)
            except Exception as error:
                self._down.add(platform.name)
                wait = FIRST_WAIT if time.monotonic() - started > LONGEST_WAIT else wait
                if isinstance(error, PlatformError) and error.temporary:
                    wait = max(wait, error.retry_after or 0)
                    log.warning("%s: %s Trying again in %d s.", platform.name, error, wait)
                elif isinstance(error, IngoError):
                    if len(self._platforms) > 1:
                        log.error("%s has stopped: %s", platform.name, error)
                    raise
                else:
                    log_failure(f"The platform {platform.name}", error)
            await asyncio.sleep(wait)
            wait = min(2 * wait, LONGEST_WAIT)
