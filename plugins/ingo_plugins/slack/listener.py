"""Pass Slack's events and interactions on to the bot."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from slack_bolt.async_app import AsyncBoltRequest
from slack_bolt.middleware.async_middleware import AsyncMiddleware
from slack_bolt.response import BoltResponse

from ingo_bot.errors import log_failure
from ingo_plugins.extraction import Json
from ingo_plugins.extraction.slack import WRITTEN_SUBTYPES
from ingo_plugins.slack.conversion import id_of, post_of
from ingo_plugins.slack.interactions import Interactions
from ingo_plugins.slack.platform import SlackPlatform

if TYPE_CHECKING:
    from ingo_bot.bot import Bot

log = logging.getLogger(__name__)
_CONTENT = ("text", "attachments", "blocks", "files")
_ACCESS_NOTICES = {
    *("channel_join", "channel_leave", "group_join", "group_leave"),
    *("channel_convert_to_private", "channel_convert_to_public"),
}


class Listener(AsyncMiddleware):
    """Middleware, because Bolt gives a request to one listener only, and in a host's app that must be the host's."""

    def __init__(self, platform: SlackPlatform, bot: "Bot") -> None:
        self._platform, self._workspace, self._bot = platform, platform.workspace, bot
        self._interactions = Interactions(platform.workspace, bot)
        self._tasks: set[asyncio.Task[None]] = set()
        self._closed = False

    async def async_process(
        self, *, req: AsyncBoltRequest, resp: BoltResponse, next: Callable[[], Awaitable[BoltResponse]]
    ) -> BoltResponse | None:
        if not self._closed and req.body.get("type") == "event_callback":
            self._spawn(self.event(req.body))
        elif not self._closed and (work := self._interactions.handler_for(req.body)):
            self._spawn(work)
            return BoltResponse(status=200, body="")  # acknowledged at once, however long it takes
        return await next()

    async def close(self) -> None:
        self._closed = True
        if self._tasks:
            _, late = await asyncio.wait(self._tasks, timeout=2)
            for task in late:
                task.cancel()

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work, name="ingo: slack")
        self._tasks.add(task)
        task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log_failure("A request from Slack", error)

    async def event(self, body: Json) -> None:
        # In a shared channel, `team_id` may be the author's workspace. `authorizations` names the installation.
        if (body.get("authorizations") or [body])[0].get("team_id") != self._workspace.team:
            return
        event, community = body["event"], self._workspace.community
        match event["type"]:
            case "message" if event.get("channel_type") in ("channel", "group"):
                await self._message(event)
            case "user_change":
                self._workspace.remember(event["user"])
            case "team_join":
                self._workspace.remember(event["user"], datetime.fromtimestamp(body["event_time"], UTC))
            case "member_joined_channel" | "member_left_channel":
                self._platform.channels.forget(event["channel"], event["user"])
            case "channel_created":
                await self._bot.channel_created(community, event["channel"]["id"])
            case "channel_unarchive":
                await self._bot.channel_created(community, event["channel"])
            case "subteam_members_changed":
                self._workspace.forget_groups()
            case "channel_deleted" | "group_deleted":
                await self._bot.deleted(community, event["channel"], None)
            case "tokens_revoked" if not event["tokens"].get("bot"):
                await self._platform.check_user_token("en")
            case "tokens_revoked":
                self._platform.installed = False
            case "app_uninstalled":
                log.warning("Slack: the app was uninstalled. Install it again within a week to keep its data.")
                self._platform.installed = False
                await self._bot.removed(community)

    async def _message(self, event: Json) -> None:
        channel, subtype = event["channel"], event.get("subtype")
        message = event["message"] if subtype == "message_changed" else event
        previous = event.get("previous_message") or {}
        if subtype in _ACCESS_NOTICES:
            self._platform.channels.forget(channel, event.get("user", ""), self._workspace.user)
        elif subtype == "message_deleted" or message.get("subtype") == "tombstone":
            if author := previous.get("user"):
                await self._workspace.author(author)  # behind the message itself, should that still be waiting
            id = id_of(previous | {"ts": event.get("deleted_ts") or message["ts"]})
            await self._bot.deleted(self._workspace.community, channel, [id])
        elif message.get("subtype") in WRITTEN_SUBTYPES and not self._workspace.is_own(message):
            if previous and all(message.get(part) == previous.get(part) for part in _CONTENT):
                return  # a new reply or a pin is reported as an edit
            await self._bot.receive(await post_of(message, channel, self._workspace, edited=message is not event))
