"""Answer slash commands, shortcuts, button clicks and the upload dialog."""

import json
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import TYPE_CHECKING, Any

import aiohttp
from slack_sdk.http_retry.builtin_async_handlers import AsyncRateLimitErrorRetryHandler
from slack_sdk.webhook.async_client import AsyncWebhookClient

from ingo_bot.cards import Card, File, Reply
from ingo_bot.events import Caller
from ingo_bot.platform import PlatformError
from ingo_bot.signature import Signature
from ingo_plugins import common
from ingo_plugins.common.errors import error_reply, reply_or_error
from ingo_plugins.extraction import Json
from ingo_plugins.extraction.slack import plain
from ingo_plugins.slack.conversion import is_direct, mentioned, post_of
from ingo_plugins.slack.errors import SlackError, api_errors
from ingo_plugins.slack.manifest import MENU_PREFIX, REPORT
from ingo_plugins.slack.rendering import BUTTON_PREFIX, plain_text, render_together
from ingo_plugins.slack.wording import say
from ingo_plugins.slack.workspace import Workspace

if TYPE_CHECKING:
    from ingo_bot.bot import Bot

log = logging.getLogger(__name__)
_UPLOAD = "ingo_upload"
_ANSWERS = 5  # the most that one response_url takes


class Interactions:
    def __init__(self, workspace: Workspace, bot: "Bot") -> None:
        self._workspace, self._client, self._bot = workspace, workspace.client, bot
        self._commands = {f"/{signature.root}" for signature in bot.signatures}
        self._uploads = {s.name: s for s in bot.signatures if any(option.kind == "file" for option in s.options)}

    def handler_for(self, body: Json) -> Coroutine[Any, Any, None] | None:
        """The coroutine that answers a request, or None if the request is not ingo's."""
        action = (body.get("actions") or [{}])[0].get("action_id", "")
        if body.get("command") in self._commands:
            body = body | {"team": {"id": body["team_id"]}, "user": {"id": body["user_id"]}}
            return self._serve(body, body["channel_id"], body["response_url"], self._command)
        if body.get("type") == "block_actions" and action.startswith(BUTTON_PREFIX):
            return self._serve(body, body["channel"]["id"], body["response_url"], self._click)
        if body.get("type") == "message_action" and body["callback_id"] == REPORT:
            return self._serve(body, body["channel"]["id"], body["response_url"], self._report)
        if body.get("type") == "message_action" and body["callback_id"].startswith(MENU_PREFIX):
            return self._serve(body, body["channel"]["id"], body["response_url"], self._member_menu)
        if body.get("type") == "view_submission" and body["view"]["callback_id"] == _UPLOAD:
            opened = json.loads(body["view"]["private_metadata"])
            return self._serve(body | opened, opened["channel"], opened["response_url"], self._uploaded)
        return None

    async def _serve(
        self, body: Json, channel: str, url: str, work: Callable[[Caller, Json], Awaitable[Reply]]
    ) -> None:
        try:
            if (body.get("team") or {}).get("id") != self._workspace.team:
                raise PlatformError(say("error.other_workspace"))
            caller = await self._workspace.caller(body["user"]["id"], channel)
        except PlatformError as error:
            reply = error_reply(error, self._bot.settings.language)
        else:
            reply = await reply_or_error(caller, lambda caller: work(caller, body))
        cards = reply.cards + (await self._send_file(caller, reply.file) if reply.file else ())
        hook = AsyncWebhookClient(url, proxy=self._client.proxy, retry_handlers=[AsyncRateLimitErrorRetryHandler(2)])
        for message in render_together(cards, self._workspace)[:_ANSWERS]:
            with api_errors():
                sent = await hook.send_dict(message | {"response_type": "ephemeral", "replace_original": False})
            if sent.status_code != 200:
                log.warning("Slack did not take an answer: status %s", sent.status_code)

    async def _command(self, caller: Caller, body: Json) -> Reply:
        line = plain(body.get("text", "")).strip()
        if signature := self._uploads.get(" ".join(line.lower().split())):
            return await self._ask_for_file(caller, body, signature)
        return await self._bot.command_line(caller, line, _resolve)

    async def _click(self, caller: Caller, body: Json) -> Reply:
        return await self._bot.click(caller, body["actions"][0]["action_id"].removeprefix(BUTTON_PREFIX))

    async def _report(self, caller: Caller, body: Json) -> Reply:
        if is_direct(body["channel"]):
            raise PlatformError(say("error.direct"))
        if self._workspace.is_own(body["message"]):
            raise PlatformError(common.say("own_message"))
        with api_errors("missing_scope"):  # nobody could be shown text from a private channel that the bot is not in
            await self._client.conversations_info(channel=caller.channel)
        return await self._bot.report(caller, await post_of(body["message"], caller.channel, self._workspace))

    async def _member_menu(self, caller: Caller, body: Json) -> Reply:
        author = body["message"].get("user") or body["message"].get("bot_id", "")
        return await self._bot.command(caller, body["callback_id"].removeprefix(MENU_PREFIX), {"user": author})

    async def _ask_for_file(self, caller: Caller, body: Json, signature: Signature) -> Reply:
        """Open an upload dialog, since a slash command cannot carry a file."""
        option = next(option for option in signature.options if option.kind == "file")
        opened = {"name": signature.name, "option": option.name, "channel": caller.channel}
        field = {"type": "file_input", "action_id": "file", "max_files": 1}
        label = plain_text(option.help[caller.language or "en"], 2000)
        view = {
            "type": "modal",
            "callback_id": _UPLOAD,
            "title": plain_text(f"/{signature.root} {signature.name}", 24),
            "submit": plain_text("OK", 24),
            "private_metadata": json.dumps(opened | {"response_url": body["response_url"]}),
            "blocks": [{"type": "input", "block_id": "file", "label": label, "element": field}],
        }
        with api_errors():
            await self._client.views_open(trigger_id=body["trigger_id"], view=view)
        return Reply()

    async def _uploaded(self, caller: Caller, body: Json) -> Reply:
        file = body["view"]["state"]["values"]["file"]["file"]["files"][0]  # Slack takes at most 10 MB here
        if "files:read" not in self._workspace.scopes:  # the download would be a sign-in page
            raise SlackError("missing_scope")
        headers = {"Authorization": f"Bearer {self._client.token}"}
        with api_errors():
            async with aiohttp.ClientSession(headers=headers, raise_for_status=True) as session:
                content = await (await session.get(file["url_private_download"], proxy=self._client.proxy)).read()
        arguments = {body["option"]: content, f"{body['option']}_name": file["name"]}
        return await self._bot.command(caller, body["name"], arguments)

    async def _send_file(self, caller: Caller, file: File) -> tuple[Card, ...]:
        """Send a file as a direct message, since an ephemeral reply cannot hold one. Returns the reply's cards."""
        try:
            with api_errors():
                direct = (await self._client.conversations_open(users=caller.member.id))["channel"]["id"]
                await self._client.files_upload_v2(channel=direct, filename=file.name, content=file.content)
        except PlatformError as error:
            return error_reply(error, caller.language).cards
        return (Card(text=say("file_sent").translate(caller.language or "en")),)


def _resolve(kind: str, word: str) -> str:
    if kind == "file":
        raise PlatformError(say("error.file_argument"))
    if (id := mentioned(kind, word)) is None:
        sigil = "#" if kind == "channel" else "@"
        raise PlatformError(say("error.unknown_name", word=word[:80], kind=kind, sigil=sigil))
    return id
