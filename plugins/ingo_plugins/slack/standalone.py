"""Run ingo as its own Slack app, over Socket Mode."""

import asyncio
import logging
from typing import TYPE_CHECKING

from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest
from slack_sdk.web.async_client import AsyncWebClient

from ingo_bot.errors import log_failure
from ingo_bot.events import Language
from ingo_bot.platform import Problem
from ingo_plugins.common.errors import startup_error
from ingo_plugins.slack import diagnostics
from ingo_plugins.slack.errors import SlackError, api_errors
from ingo_plugins.slack.listener import Listener
from ingo_plugins.slack.platform import SlackPlatform

if TYPE_CHECKING:
    from ingo_bot.bot import Bot

log = logging.getLogger(__name__)


class _Handler(AsyncSocketModeHandler):
    """Events go straight to the listener. Bolt would build a context and a web client for each."""

    def __init__(self, app: AsyncApp, app_token: str, listener: Listener, ping_interval: float) -> None:
        super().__init__(app, app_token, ping_interval=ping_interval)
        self._listener = listener

    async def handle(self, client: SocketModeClient, req: SocketModeRequest) -> None:  # type: ignore[override]
        if req.type == "events_api":
            try:
                await self._listener.event(req.payload)
            except Exception as error:  # still acknowledged: Slack switches events off if too few are
                log_failure("An event from Slack", error)
            # Only now, so that Slack sends again what a crash has lost.
            await client.send_socket_mode_response({"envelope_id": req.envelope_id})
        else:
            await super().handle(client, req)


class StandaloneSlack(SlackPlatform):
    def __init__(self, bot_token: str, app_token: str, user_token: str | None, ping_interval: float = 10) -> None:
        # No retries of the SDK's own: one after a lost answer would post a card twice.
        super().__init__(AsyncWebClient(bot_token, AsyncWebClient.BASE_URL, retry_handlers=[]), user_token)
        self._app_token, self._ping_interval = app_token, ping_interval
        self._socket: SocketModeClient | None = None

    def is_connected(self) -> bool:
        session = self._socket and self._socket.current_session
        return super().is_connected() and session is not None and not session.closed

    async def run(self, bot: "Bot") -> None:
        if problems := diagnostics.check_form("APP", self._app_token, "en"):
            raise startup_error(problems[0])
        await self.start(bot)
        if problems := await self._check_app_token("en"):  # the SDK would retry a wrong one for ever
            raise startup_error(problems[0])
        app = AsyncApp(name="ingo", client=self._client)
        app.use(listener := Listener(self, bot))
        socket = self._socket = _Handler(app, self._app_token, listener, self._ping_interval).client
        connecting = asyncio.create_task(socket.connect())  # type: ignore[no-untyped-call]
        log.info("Slack: connecting to %s", self.workspace.url)
        try:
            while True:
                await asyncio.sleep(self._ping_interval)
                # An address works once and briefly, yet after a failure the SDK retries the same one for ever.
                socket.wss_uri = None
        finally:
            connecting.cancel()
            await socket.close()  # type: ignore[no-untyped-call]
            await listener.close()

    async def diagnose(self, community: str | None, alerts: str | None, language: Language) -> list[Problem]:
        problems = await super().diagnose(community, alerts, language)
        return problems if community else problems + await self._check_app_token(language)

    async def _check_app_token(self, language: Language) -> list[Problem]:
        if problems := diagnostics.check_form("APP", self._app_token, language):
            return problems
        try:
            with api_errors():
                await self._client.apps_connections_open(app_token=self._app_token)
        except SlackError as error:
            return [diagnostics.wrong_token("APP", error.code, language)]
        return []
