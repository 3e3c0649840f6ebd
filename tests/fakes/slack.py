"""Slack's Web API and Socket Mode."""

import asyncio
import itertools
import json
import math
import time
from contextlib import suppress

from aiohttp import web
from slack_sdk.web.async_client import AsyncWebClient

from fakes import slack_limits as limits
from fakes.loopback import Invalid, Service, expect, sized, until
from ingo_plugins.slack.manifest import SCOPES

BOT_TOKEN, APP_TOKEN, USER_TOKEN = "xoxb-fake", "xapp-fake", "xoxp-fake"
TEAM, OTHER_TEAM, BOT_USER, BOT = "T1", "T2", "UINGO", "B1"
_NEEDS = {
    "chat.postMessage": "chat:write",
    "conversations.history": "groups:history",
    "conversations.info": "channels:read",
    "conversations.join": "channels:join",
    "conversations.list": "channels:read",
    "conversations.members": "groups:read",
    "conversations.setPurpose": "channels:write.topic",
    "conversations.setTopic": "channels:write.topic",
    "conversations.open": "im:write",
    "files.getUploadURLExternal": "files:write",
    "usergroups.list": "usergroups:read",
    "users.conversations": "groups:read",
    "users.info": "users:read",
}


class Refusal(Exception): ...


class FakeSlack(Service):
    def __init__(self):
        super().__init__()
        self.team, self.scopes, self.installer, self.installed = TEAM, set(SCOPES), None, True
        self.users, self.groups, self.channels, self.messages, self.files = {}, {}, {}, {}, {}
        self.members = {}  # of each channel
        self.org_wide = False
        self.answers = {}  # response_url -> what was sent to it
        self.uploads, self.views = [], []
        self.sockets, self.acks = [], {}
        self._ids, self._tickets = itertools.count(1), set()

    async def start(self, patch=setattr):
        await self.serve(
            [
                web.route("*", "/api/{method}", self._api),
                web.get("/socket/{ticket}", self._socket),
                web.post("/respond/{id}", self._respond),
                web.route("*", "/files/{id}", self._file),
            ]
        )
        self.base_url = point_at(self.host, patch)

    def new_ts(self):
        return f"{int(time.time())}.{next(self._ids):06}"

    def add_user(self, id, name, *, team=TEAM, **flags):
        self.users[id] = {"id": id, "team_id": team, "name": id.lower(), "profile": {"display_name": name}, **flags}

    def add_channel(self, id, name, *members, **flags):
        blank = {"value": "", "last_set": 0}
        self.channels[id] = {"id": id, "name": name, "is_private": False, "topic": blank, "purpose": blank} | flags
        self.members[id] = list(members)

    def message(self, channel, user, text, **extra):
        message = {"type": "message", "channel": channel, "user": user, "text": text, "ts": self.new_ts()} | extra
        self.messages[message["ts"]] = message = {key: value for key, value in message.items() if value is not None}
        return message

    def file(self, name, content):
        self.files[id := f"F{next(self._ids)}"] = content
        return {"id": id, "name": name, "size": len(content), "url_private_download": f"http://{self.host}/files/{id}"}

    def posted(self, channel):
        return [limits.shown(m) for m in self.messages.values() if (m["channel"], m.get("bot_id")) == (channel, BOT)]

    def envelope(self, type, payload):
        return {"envelope_id": f"envelope{next(self._ids)}", "type": type, "payload": payload}

    def event_body(self, event, installation=None, **outer):
        authorization = {"team_id": installation or self.team, "user_id": BOT_USER, "is_bot": True}
        body = {"type": "event_callback", "team_id": self.team, "event_id": f"Ev{next(self._ids)}"}
        if event["type"] == "message":
            is_private = self.channels.get(event["channel"], {}).get("is_private")
            event = {"channel_type": "group" if is_private else "channel"} | event
        return body | {"authorizations": [authorization], "event_time": int(time.time()), "event": event} | outer

    async def push(self, type, payload):
        """Return the envelope's id, under which `acks` will have its acknowledgement."""
        await self.sockets[-1].send_json(envelope := self.envelope(type, payload))
        return envelope["envelope_id"]

    async def event(self, event, **outer):
        return await self.push("events_api", self.event_body(event, **outer))

    async def interact(self, type, payload):
        """Wait for the acknowledgement, and return the list that the answers will arrive in."""
        self.answers[key := str(next(self._ids))] = []
        urls = {"response_url": f"http://{self.host}/respond/{key}", "trigger_id": key}
        id = await self.push(type, payload | ({} if payload.get("type") == "view_submission" else urls))
        await until(lambda: id in self.acks)
        return self.answers[key]

    async def _socket(self, request):
        if (ticket := request.match_info["ticket"]) not in self._tickets:
            return web.Response(status=408)
        self._tickets.remove(ticket)
        if self.next_fault("socket"):
            return web.Response(status=503)
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello", "num_connections": 1})
        self.sockets.append(socket)
        async for raw in socket:
            ack = raw.json()
            self.acks[ack["envelope_id"]] = ack
        return socket

    async def _respond(self, request):
        answers, body = self.answers[request.match_info["id"]], await request.json()
        try:
            if body.get("blocks"):  # a host app's own plain answers are its own affair
                limits.check_message(body)
            expect(len(answers) < 5, "a response_url used over five times")
            expect(body.get("response_type") != "in_channel", "an answer that everyone can see")
            expect(not body.get("blocks") or body.get("replace_original") is False, "an answer that replaces the card")
        except Invalid as error:
            self.violations.append(f"response_url: {error}")
        answers.append(body)
        return web.Response(text="ok")

    async def _file(self, request):
        if request.method == "POST":
            self.files[request.match_info["id"]] = await request.read()
        elif request.headers.get("Authorization") != f"Bearer {BOT_TOKEN}" or "files:read" not in self.scopes:
            return web.Response(text="<html>Sign in</html>", content_type="text/html")  # with status 200, as Slack does
        return web.Response(body=self.files[request.match_info["id"]] if request.method == "GET" else b"OK")

    async def _api(self, request):
        method, token = request.match_info["method"], request.headers.get("Authorization", "").removeprefix("Bearer ")
        # The SDK uses JSON, a form or the query string, depending on the method.
        body = await request.json() if request.content_type == "application/json" else await request.post()
        arguments = {**request.query, **body}
        self.calls.append((method, arguments))
        fault = self.next_fault(method)
        if method == "chat.postMessage" and (delay := self.wait_needed(arguments["channel"])):
            fault = (method, 429, False, {"retry_after": math.ceil(delay)})
        try:
            self._authorise(method, token)
            data = self._call(method, token, arguments) if not fault or fault[2] else {}
        except Invalid as error:
            self.violations.append(f"{method}: {error}")
            data = {"error": "invalid_blocks"}
        except Refusal as refusal:
            data = {"error": str(refusal)}
        if fault and fault[1] == 429:
            delay = str(fault[3].get("retry_after", 1))
            return web.json_response({"ok": False, "error": "ratelimited"}, status=429, headers={"Retry-After": delay})
        if fault and fault[1] >= 500:
            return web.Response(status=fault[1], text="<html>Down</html>", content_type="text/html")
        data = fault[3] if fault else data
        if method == "chat.postMessage" and data.get("channel") in self.channels and self.sockets:
            with suppress(ConnectionError):
                await self.event(self.messages[data["ts"]])  # the app hears its own posts
        await asyncio.sleep(self.latency)
        scopes = "identify,chat:write" if token == USER_TOKEN else ",".join(self.scopes)
        return web.json_response({"ok": "error" not in data, **data}, headers={"X-OAuth-Scopes": scopes})

    def _authorise(self, method, token):
        if token not in ({APP_TOKEN} if method == "apps.connections.open" else {BOT_TOKEN, USER_TOKEN}):
            raise Refusal("invalid_auth")
        if token == BOT_TOKEN and not self.installed:
            raise Refusal("account_inactive")
        if token == USER_TOKEN and not self.installer:
            raise Refusal("token_revoked")
        if method in _NEEDS and _NEEDS[method] not in self.scopes:
            raise Refusal("missing_scope")

    def _call(self, method, token, arguments):
        channel = arguments.get("channel")
        match method:
            case "auth.test":
                who = {"user_id": self.installer} if token == USER_TOKEN else {"user_id": BOT_USER, "bot_id": BOT}
                return {
                    "team_id": self.team,
                    "url": f"http://{self.host}/",
                    "is_enterprise_install": self.org_wide,
                    **who,
                }
            case "apps.connections.open":
                self._tickets.add(ticket := str(next(self._ids)))
                return {"url": f"ws://{self.host}/socket/{ticket}"}
            case "users.info" if arguments["user"] in self.users:
                return {"user": {"locale": "en-US"} | self.users[arguments["user"]]}
            case "users.info":
                raise Refusal("user_not_found")
            case "usergroups.list":
                return {
                    "usergroups": [
                        {"id": id, "handle": id.lower(), "users": users} for id, users in self.groups.items()
                    ]
                }
            case "users.list":
                return _page("members", list(self.users.values()), 2, arguments)
            case "users.conversations":
                user = arguments.get("user", BOT_USER)
                found = [c for id, c in self.channels.items() if user in self.members[id] and self._is_visible(id)]
                return _page("channels", found, 2, arguments)
            case "conversations.list":
                public = [c for c in self.channels.values() if not (c["is_private"] or c.get("is_archived"))]
                return _page(
                    "channels", [c | {"is_member": BOT_USER in self.members[c["id"]]} for c in public], 2, arguments
                )
            case "conversations.open":
                return {"channel": {"id": f"D{arguments['users']}"}}
            case _ if method.startswith("conversations."):
                return self._in_channel(method.removeprefix("conversations."), channel, arguments)
            case "chat.postMessage" | "chat.postEphemeral":
                if channel not in self.channels and self.users.get(channel, {}).get("team_id") != self.team:
                    raise Refusal("channel_not_found")
                if "blocks" in arguments:
                    limits.check_message(arguments)
                expect("blocks" not in arguments or "user" in arguments or not arguments["unfurl_links"], "may unfurl")
                where = arguments.get("user", channel)  # what one person alone sees is filed under them
                posted = self.message(where, BOT_USER, arguments["text"], bot_id=BOT, blocks=arguments.get("blocks"))
                self.pinged += limits.shown(posted).pings
                return {"channel": where, "ts": posted["ts"]}
            case "chat.update" | "chat.delete" if self.messages.get(arguments["ts"], {}).get("channel") != channel:
                raise Refusal("message_not_found")
            case "chat.update":
                limits.check_message(arguments)
                self.messages[arguments["ts"]] |= {"text": arguments["text"], "blocks": arguments["blocks"]}
                return {}
            case "chat.delete":
                expect(token == USER_TOKEN and self.users[self.installer].get("is_admin"), "a foreseeable refusal")
                if self.messages[arguments["ts"]].get("user_team", self.team) != self.team:
                    raise Refusal("cant_delete_message")
                del self.messages[arguments["ts"]]
                return {}
            case "views.open":
                limits.check_view(arguments["view"])
                self.views.append(arguments["view"])
                return {}
            case "files.getUploadURLExternal":
                id = f"F{next(self._ids)}"
                return {"file_id": id, "upload_url": f"http://{self.host}/files/{id}"}
            case "files.completeUploadExternal":
                expect(arguments["channel_id"].startswith("D"), "a file that everyone can see")
                files = json.loads(arguments["files"])
                self.uploads += [self.files[file["id"]] for file in files]
                return {"files": files}
        raise Invalid("no such method")

    def _is_visible(self, channel):
        return channel in self.channels and (
            BOT_USER in self.members[channel] or not self.channels[channel]["is_private"]
        )

    def _in_channel(self, method, channel, arguments):
        if not self._is_visible(channel):
            raise Refusal("channel_not_found")
        is_member = BOT_USER in self.members[channel]
        oldest, latest = float(arguments.get("oldest", 0)), float(arguments.get("latest", "inf"))
        here = [m for m in self.messages.values() if m["channel"] == channel and oldest < float(m["ts"]) < latest]
        match method:
            case "info":
                return {"channel": self.channels[channel]}
            case "members":
                return _page("members", self.members[channel], 2, arguments)
            case "join" if self.channels[channel]["is_private"]:
                raise Refusal("method_not_supported_for_channel_type")
            case "join":
                self.members[channel] += [] if is_member else [BOT_USER]
                return {"channel": self.channels[channel]} | ({"warning": "already_in_channel"} if is_member else {})
            case _ if not is_member:
                raise Refusal("not_in_channel")
            case "history":  # newest first, without replies
                found = [m for m in reversed(here) if m.get("thread_ts", m["ts"]) == m["ts"]]
                return _page("messages", found, min(15, int(arguments["limit"])), arguments)
            case "replies":  # oldest first, each page after the parent
                page = _page("messages", [m for m in here if m.get("thread_ts") == arguments["ts"]], 2, arguments)
                return page | {"messages": [self.messages[arguments["ts"]], *page["messages"]]}
            case "setTopic" | "setPurpose":
                sized(value := arguments[setting := method.removeprefix("set").lower()], 0, 250, setting)
                self.channels[channel][setting] = {"value": value, "last_set": int(time.time())}
                return {"channel": self.channels[channel]}
        raise Invalid("no such method")


def _page(name, items, size, arguments):
    """Shorter than was asked for: a short page is not the end."""
    expect(int(arguments.get("limit", 100)) < 1000, "a page of over 999")
    end = int(arguments.get("cursor") or 0) + size
    return {name: items[end - size : end], "response_metadata": {"next_cursor": str(end) if end < len(items) else ""}}


def point_at(host, patch=setattr):
    """Send ingo's Slack client to a fake, and return its address."""
    patch(AsyncWebClient, "BASE_URL", f"http://{host}/api/")
    return AsyncWebClient.BASE_URL
