"""Run ingo inside an existing Bolt app."""

import asyncio
from typing import TYPE_CHECKING

from slack_bolt.async_app import AsyncApp

from ingo_lexicon.errors import IngoError
from ingo_plugins.slack.listener import Listener
from ingo_plugins.slack.manifest import EVENTS
from ingo_plugins.slack.platform import SlackPlatform

if TYPE_CHECKING:
    from ingo_bot.bot import Bot


class HostedSlack(SlackPlatform):
    def __init__(self, app: AsyncApp, user_token: str | None) -> None:
        if not isinstance(app, AsyncApp) or not app.client.token:
            raise IngoError("ingo needs an AsyncApp with the bot token of one workspace.")
        super().__init__(app.client, user_token)
        self._app = app
        self.attached = asyncio.Event()

    async def run(self, bot: "Bot") -> None:
        await self.start(bot)
        listener = Listener(self, bot)
        self._app.use(listener)
        # Last in line: an event that none of the host's listeners takes must still be acknowledged.
        for event in {name.partition(".")[0] for name in EVENTS}:
            self._app.event(event)(_acknowledge)
        self.attached.set()
        try:
            await asyncio.Future()
        finally:
            await listener.close()


async def _acknowledge() -> None:
    """Bolt acknowledges an event that has a listener."""
