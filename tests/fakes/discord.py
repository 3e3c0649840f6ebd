"""Discord's gateway and REST API."""

import asyncio
import json
import re
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import discord
import yarl
from aiohttp import web

from fakes import discord_limits as limits
from fakes.discord_state import APP, JOINED, OWNER, ROLES, SERVER, TOKEN, DiscordState
from fakes.discord_state import BAN as BAN
from fakes.discord_state import OTHER_SERVER as OTHER_SERVER
from fakes.discord_state import overwrite as overwrite
from fakes.loopback import Invalid, expect
from ingo_plugins.discord.permissions import PERMISSIONS


class Refusal(Exception):
    def __init__(self, status, code=0, **details):
        self.status, self.body = status, {"message": "refused", "code": code, **details}


def reply(data, status=200, headers=None):
    # discord.py parses a body only if its type is exactly this, with no charset.
    return web.Response(
        body=json.dumps(data), status=status, headers={"Content-Type": "application/json"} | (headers or {})
    )


class FakeDiscord(DiscordState):
    async def start(self, patch=setattr):
        await self.serve(
            [
                web.get("/gateway", self._gateway),
                web.get("/files/{id}", self._file),
                web.route("*", "/api/v10/{path:.*}", self._rest),
            ]
        )
        point_at(self.host, patch)

    def shard_of(self, server):
        return (int(server or 0) >> 22) % self.shards

    async def emit(self, name, data, socket=None):
        socket = (
            socket or self.sockets[self.shard_of(data.get("guild_id") or (name.startswith("GUILD_") and data["id"]))]
        )
        await socket.send_json({"op": 0, "t": name, "s": next(self._sequence), "d": data})

    async def delivered(self):
        """A heartbeat on request shows that the client has read all that came before."""
        for shard, socket in self.sockets.items():
            self._beats[shard] = asyncio.Event()
            await socket.send_json({"op": 1, "d": None})
            await self._beats[shard].wait()

    async def interact(self, type, data, user, channel, locale="en-US", **extra):
        """Return the list that the answers will arrive in."""
        id = self.new_id()
        interaction = {"id": id, "application_id": APP, "type": type, "token": id, "version": 1, "data": data}
        interaction |= {"locale": locale, "attachment_size_limit": 10 << 20, **extra}
        if channel in self.channels:
            interaction |= {"guild_id": self.channels[channel]["guild_id"], "channel": self.channels[channel]}
            interaction["member"] = self.members[user] | {"permissions": str(self.held(user))}
        else:
            interaction |= {"user": self.users[user], "channel": {"id": channel, "type": 1, "recipients": []}}
        self.answers[id] = []
        await self.emit("INTERACTION_CREATE", interaction)
        return self.answers[id]

    async def _gateway(self, request):
        socket, shard = web.WebSocketResponse(), 0
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for raw in socket:
            self.frames.append(frame := raw.json())
            if frame["op"] == 1:
                await socket.send_json({"op": 11})
                self._beats.get(shard, asyncio.Event()).set()
            elif frame["op"] == 6:
                self.sockets[shard := int(frame["d"]["session_id"])] = socket
                await self.emit("RESUMED", {}, socket)
            elif frame["op"] == 2 and self.close_code:
                await socket.close(code=self.close_code)
            elif frame["op"] == 2:
                self.sockets[shard := frame["d"].get("shard", [0])[0]] = socket
                await self._ready(socket, shard)
        return socket

    async def _ready(self, socket, shard):
        servers = [id for id in self.servers if self.shard_of(id) == shard]
        ready = {"v": 10, "user": self.members[APP]["user"], "session_id": str(shard), "shard": [shard, self.shards]}
        ready |= {
            "resume_gateway_url": f"ws://{self.host}/gateway",
            "application": {"id": self.app, "flags": self.flags},
        }
        await self.emit("READY", ready | {"guilds": [{"id": id, "unavailable": True} for id in servers]}, socket)
        for id in servers:
            if id not in self.unavailable:
                await self.emit("GUILD_CREATE", self.server(id) | {"unavailable": False}, socket)

    async def _file(self, request):
        return web.Response(body=self.files[request.match_info["id"]])

    async def _rest(self, request):
        path = request.match_info["path"]
        name = f"{request.method} {re.sub(r'[0-9]{2,}|(?<=/)[0-9]', '_', path)}"
        if request.content_type == "multipart/form-data":
            form = await request.post()
            body = json.loads(form["payload_json"]) | {"file": form["files[0]"].file.read()}
        else:
            body = await request.json() if request.can_read_body else dict(request.query) or None
        self.calls.append((name, body))
        fault = self.next_fault(name)
        try:
            if not path.startswith(("interactions", "webhooks")) and request.headers["Authorization"] != f"Bot {TOKEN}":
                raise Refusal(401)
            result = self._route(request.method, path.split("/"), body) if not fault or fault[2] else None
            if fault:
                raise Refusal(fault[1], **fault[3])
        except Invalid as error:
            self.violations.append(f"{name}: {error}")
            return reply({"message": "Invalid Form Body", "code": 50035}, 400)
        except Refusal as refusal:
            return reply(refusal.body, refusal.status, {"Via": "1.1 google"})
        if name == "POST channels/_/messages" and "guild_id" in result:
            with suppress(ConnectionError):
                await self.emit("MESSAGE_CREATE", result)  # the bot hears its own posts
        if name == "PATCH channels/_" and "thread_metadata" not in result:
            await self.emit("CHANNEL_UPDATE", result)
        await asyncio.sleep(self.latency)
        return web.Response(status=204) if result is None else reply(result, headers=self.headers)

    def _route(self, method, path, body):
        match method, path:
            case "GET", ["users", "@me"]:
                return self.members[APP]["user"]
            case "GET", ["oauth2", "applications", "@me"]:
                about = {"id": self.app, "name": "ingo", "description": "", "icon": None, "flags": self.flags}
                owner = self.members[APP]["user"]
                return about | {"bot_public": False, "bot_require_code_grant": False, "owner": owner, "verify_key": ""}
            case "GET", ["gateway", "bot"]:
                return {"url": f"ws://{self.host}/gateway", "shards": self.shards, "session_start_limit": self.logins}
            case "GET", ["users", "@me", "guilds"]:
                return [
                    {"id": id, "name": name, "permissions": str(self.permissions)} for id, name in self.servers.items()
                ]
            case "POST", ["users", "@me", "channels"]:
                user = self.users[str(body["recipient_id"])]
                return {"id": f"7{user['id']}", "type": 1, "recipients": [user]}
            case "GET", ["invites", code] if code in self.invites:
                server = {"id": self.invites[code], "name": "a server", "features": []}
                return {"code": code, "guild": server, "channel": {"id": "5", "name": "welcome", "type": 0}}
            case "GET", ["invites", _]:
                raise Refusal(404, 10006)
            case "POST", ["applications", _, "commands"]:
                return self._register(body)
            case "PUT", ["applications", _, "commands"]:
                self.commands.clear()
                return [self._register(command) for command in body]
            case _, ["interactions" | "webhooks", *rest]:
                return self._answer(method, rest, body)
            case _, ["channels", channel, *rest]:
                return self._in_channel(method, channel, rest, body)
            case _, ["guilds", server, *rest]:
                if server not in self.servers:
                    raise Refusal(404, 10004)
                return self._in_server(method, server, rest, body)
        raise Invalid("no such route")

    def _register(self, command):
        limits.check_command(command)
        self.commands[command["name"]] = command
        expect(sum(each["type"] == command["type"] for each in self.commands.values()) <= 15, "over 15 menus")
        return {"description": "", **command, "id": self.new_id(), "application_id": APP}

    def _answer(self, method, path, body):
        answers = self.answers[path[1]]
        if path[-1] == "callback":
            expect(not answers, "a second first response")
            limits.check_choices(body.get("data", {}).get("choices", []))
            answers.append(body)
            return {"interaction": {"id": path[0], "type": 2}}
        expect(answers, "a follow-up before the first response")
        if method != "DELETE":
            limits.check_message(body)
            is_thinking = answers[0]["type"] == 5 and len(answers) == 1
            expect(is_thinking == (method == "PATCH"), "only the first answer to a command edits the original")
            private = answers[0].get("data", {}) if is_thinking else body
            expect(private.get("flags", 0) & 64, "an answer that everyone can see")
            answers.append(body)
            return self.messages.pop(self.message("0", APP, "")["id"])
        return None

    def _in_channel(self, method, channel, path, body):
        is_direct = channel.startswith("7") and channel[1:] in self.users
        if channel not in self.channels and not is_direct:
            raise Refusal(404, 10003)
        expect(is_direct or self.can_view(APP, self.channels[channel]), "a 403 that was foreseeable")
        here = [message for message in self.messages.values() if message["channel_id"] == channel]
        match method, path:
            case "GET", []:
                return self.channels[channel]
            case "PATCH", []:
                self._needs("manage_threads" if "thread_metadata" in self.channels[channel] else "manage_channels")
                expect(0 <= body.get("rate_limit_per_user", 0) <= 21_600, "a slow mode of over six hours")
                self.channels[channel] |= body
                return self.channels[channel]
            case "GET", ["thread-members", id] if id in self.channels[channel]["members"]:
                return {"id": channel, "user_id": id, "join_timestamp": JOINED, "flags": 0}
            case "GET", ["thread-members", _]:
                raise Refusal(404, 10007)
            case "POST", ["messages", "bulk-delete"]:
                self._needs("manage_messages")
                ids = list(map(str, body["messages"]))
                expect(2 <= len(set(ids)) == len(ids) <= 100, "repeated ids, or not 2 to 100 of them")
                oldest = discord.utils.snowflake_time(min(map(int, ids)))
                expect(datetime.now(UTC) - oldest < timedelta(14), "a message of over two weeks")
                for message in (message for message in here if message["id"] in ids):
                    del self.messages[message["id"]]
                return None
            case "POST", ["messages"]:
                if is_direct and channel[1:] in self.closed_dms:
                    raise Refusal(403, 50007)
                if is_direct and channel[1:] not in self.members:
                    raise Refusal(403, 50278)
                if delay := self.wait_needed(channel):
                    raise Refusal(429, retry_after=delay)
                if body.get("embeds"):  # a host bot's own plain messages are its own affair
                    limits.check_message(body)
                if not (body.get("enforce_nonce") and body["nonce"] in self.nonces):
                    content = {key: body[key] for key in ("embeds", "components", "allowed_mentions") if key in body}
                    self.nonces[body.get("nonce")] = self.message(channel, APP, body.get("content") or "", **content)
                    self.pinged += limits.shown(body).pings if body.get("embeds") else ()
                return self.nonces[body.get("nonce")]
            case "GET", ["messages"]:  # those just after or before an id, newest first
                self._needs("read_message_history")
                expect(1 <= (limit := int(body["limit"])) <= 100, "a page of over 100")
                if "after" in body:
                    return [m for m in here if int(m["id"]) > int(body["after"])][:limit][::-1]
                return [m for m in here if int(m["id"]) < int(body["before"])][-limit:][::-1]
            case _, ["messages", id] if self.messages.get(id, {}).get("channel_id") != channel:
                raise Refusal(404, 10008)
            case "PATCH", ["messages", id]:
                limits.check_message(body)
                self.messages[id] |= {key: body[key] for key in ("embeds", "components") if key in body}
                return self.messages[id]
            case "DELETE", ["messages", id]:
                self._needs("manage_messages")
                del self.messages[id]
                return None
        raise Invalid("no such route")

    def _in_server(self, method, server, path, body):
        if path[:1] == ["auto-moderation"]:
            self._needs("manage_guild")
        match method, path:
            case "GET", []:
                return self.server(server)
            case _, ["members", id] if id not in self.members:
                raise Refusal(404, 10007)
            case "GET", ["members", id]:
                return self.members[id]
            case "PATCH", ["members", id]:
                self._needs("moderate_members")
                self._needs_rank(id)
                end = body["communication_disabled_until"]
                expect(not end or datetime.fromisoformat(end) < datetime.now(UTC) + timedelta(28), "over 28 days")
                self.timeouts[id] = self.members[id]["communication_disabled_until"] = end
                self.timeouts_set[id] += 1
                return self.members[id]
            case "DELETE", ["members", id]:
                self._needs("kick_members")
                self._needs_rank(id)
                self.kicked.append(self.members.pop(id)["user"]["id"])
                return None
            case "PUT", ["bans", id]:
                self._needs("ban_members")
                self._needs_rank(id)
                expect(0 <= (seconds := int(body["delete_message_seconds"])) <= 604_800, "a purge of over a week")
                self.bans[id] = seconds
                self.members.pop(id, None)
                self.messages = {k: m for k, m in self.messages.items() if not seconds or m["author"]["id"] != id}
                return None
            case "GET", ["bans", id]:
                self._needs("ban_members")
                if id not in self.bans:
                    raise Refusal(404, 10026)
                return {"reason": None, "user": self.users[id]}
            case "DELETE", ["bans", id]:
                self._needs("ban_members")
                if self.bans.pop(id, None) is None:
                    raise Refusal(404, 10026)
                return None
            case "GET", ["roles", "member-counts"]:
                return Counter(role for member in self.members.values() for role in member["roles"])
            case "GET", ["auto-moderation", "rules"]:
                return list(self.rules.values())
            case "POST", ["auto-moderation", "rules"]:
                expect(len(self.rules) < 6, "over 6 keyword rules")
                return self.add_rule(APP, **body)
            case "PATCH", ["auto-moderation", "rules", id]:
                self.rules[id] |= body
                limits.check_automod(self.rules[id])
                return self.rules[id]
            case "DELETE", ["auto-moderation", "rules", id]:
                del self.rules[id]
                return None
        raise Invalid("no such route")

    def add_rule(self, creator, **rule):
        limits.check_automod(rule)
        id = self.new_id()
        self.rules[id] = {"id": id, "guild_id": SERVER, "creator_id": creator, "event_type": 1, "trigger_type": 1}
        self.rules[id] |= {"actions": [], "enabled": False, "exempt_roles": [], "exempt_channels": []} | rule
        return self.rules[id]

    def _needs_rank(self, user):
        is_above = user == OWNER or ROLES["admins"] in self.members.get(user, {"roles": []})["roles"]
        expect(not is_above, "a 403 that was foreseeable")

    def _needs(self, permission):
        expect(self.permissions & PERMISSIONS[permission], "a 403 that was foreseeable")


def point_at(host, patch=setattr):
    """Send discord.py to a fake. Both names are its internals."""
    patch(discord.http.Route, "BASE", f"http://{host}/api/v10")
    patch(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(f"ws://{host}/gateway"))
