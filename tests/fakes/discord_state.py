"""What the fake Discord holds: servers, roles, members, channels and messages."""

import itertools
from collections import Counter
from datetime import UTC, datetime
from functools import reduce
from operator import or_

import discord

from fakes import discord_limits as limits
from fakes.loopback import Service
from ingo_plugins.discord.permissions import PERMISSIONS

TOKEN = "OTAw.not.real"  # begins with the application's id, as real ones do
APP, OWNER = "900", "1"
SERVER, OTHER_SERVER = str(100 << 22), str(101 << 22)  # on different shards of two
ROLES = {name: str(10**17 + rank) for rank, name in enumerate(["members", "helpers", "bot", "admins"])}  # lowest first
KICK, BAN, MANAGE_SERVER, VIEW = 1 << 1, 1 << 2, 1 << 5, 1 << 10
OBFUSCATED = 1 << 17
HISTORY = 1 << 16
MESSAGE_CONTENT = 1 << 19
JOINED = "2026-01-01T00:00:00+00:00"


def overwrite(id, views):
    """Allow or deny View Channel to a role or a member."""
    is_role = id in (SERVER, OTHER_SERVER, *ROLES.values())
    return {"id": id, "type": 0 if is_role else 1, "allow": str(VIEW * views), "deny": str(VIEW * (not views))}


class DiscordState(Service):
    def __init__(self):
        super().__init__()
        self.app, self.flags, self.shards, self.close_code = APP, MESSAGE_CONTENT, 1, None
        self.servers = {SERVER: "Garden", OTHER_SERVER: "Elsewhere"}
        self.unavailable = set()
        self.permissions = sum(PERMISSIONS.values())
        self.granted = {"@everyone": VIEW | HISTORY, "members": VIEW | HISTORY, "helpers": 0}
        self.granted["admins"] = VIEW | HISTORY | KICK | BAN | MANAGE_SERVER
        self.logins = {"total": 1000, "remaining": 1000, "reset_after": 86_400_000, "max_concurrency": 1}
        self.bans, self.kicked, self.invites = {}, [], {}  # bans give the seconds purged; invites, their server
        self.users = {}  # those who have left too
        self.headers = {}  # sent with every answer
        self.channels, self.members, self.messages, self.rules, self.commands, self.files = {}, {}, {}, {}, {}, {}
        self.answers = {}  # interaction token -> the callback, then each follow-up
        self.timeouts, self.closed_dms = {}, set()
        self.timeouts_set = Counter()
        self.nonces = {}  # to each one's message; Discord keeps them for a few minutes
        self.sockets, self.frames = {}, []
        self._ids, self._sequence, self._beats = itertools.count(), itertools.count(1), {}
        self.add_member(APP, "ingo", ["bot"], bot=True)
        self.add_member(OWNER, "owner")

    def new_id(self):
        return str(discord.utils.time_snowflake(datetime.now(UTC)) + next(self._ids))

    def add_member(self, id, name, roles=(), bot=False):
        user = {
            "id": id,
            "username": f"user{id}",
            "global_name": name,
            "discriminator": "0",
            "avatar": None,
            "bot": bot,
        }
        self.users[id] = user
        self.members[id] = {"user": user, "roles": [ROLES[role] for role in roles], "joined_at": JOINED, "flags": 0}

    def add_channel(self, id, name, server=SERVER, type=0, *, private=False, **extra):
        hidden = [overwrite(server, False), *(overwrite(ROLES[role], True) for role in ("bot", "admins"))]
        self.channels[id] = {"id": id, "name": name, "type": type, "position": 0, "guild_id": server}
        self.channels[id] |= {"permission_overwrites": hidden if private else [], **extra}
        return self.channels[id]

    def add_thread(self, name, parent, owner, type=11):
        state = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": JOINED}
        counts = {"message_count": 0, "member_count": 1}
        return self.add_channel(
            self.new_id(),
            name,
            type=type,
            members=[owner],
            parent_id=parent,
            owner_id=owner,
            thread_metadata=state,
            **counts,
        )

    def message(self, channel, author, content, **extra):
        member = self.members[author]
        message = {"id": self.new_id(), "channel_id": channel, "author": member["user"], "content": content, "type": 0}
        message |= {"timestamp": JOINED, "edited_timestamp": None, "tts": False, "mention_everyone": False}
        message |= {"mentions": [], "mention_roles": [], "attachments": [], "embeds": [], "pinned": False}
        if channel in self.channels:
            message |= {"guild_id": self.channels[channel]["guild_id"], "member": _without(member, "user")}
        message |= extra
        self.messages[message["id"]] = message
        return message

    def attachment(self, name, content):
        id = self.new_id()
        self.files[id], url = content, f"http://{self.host}/files/{id}"
        return {"id": id, "filename": name, "size": len(content), "url": url, "proxy_url": url}

    def posted(self, channel):
        return [
            limits.shown(m) for m in self.messages.values() if (m["channel_id"], m["author"]["id"]) == (channel, APP)
        ]

    def held(self, user):
        """A member's permissions in the server."""
        if user == OWNER:
            return discord.Permissions.all().value
        granted = self.granted | {"bot": self.permissions}
        own = [granted[name] for name, id in ROLES.items() if id in self.members[user]["roles"]]
        return reduce(or_, own, granted["@everyone"])

    def can_view(self, user, channel):
        """By Discord's order of overwrites: @everyone's, then the roles', where allowing wins, then the member's."""
        if "thread_metadata" in channel:
            return self.can_view(user, self.channels[channel["parent_id"]])
        views = bool(self.held(user) & VIEW)
        for ids in [channel["guild_id"]], self.members[user]["roles"], [user]:
            if found := [entry for entry in channel["permission_overwrites"] if entry["id"] in ids]:
                views = any(int(entry["allow"]) & VIEW for entry in found)
        return views or user == OWNER

    def as_the_bot_sees(self, channel):
        if self.can_view(APP, channel):
            return channel
        placeholders = {"name": "___hidden___", "permission_overwrites": [overwrite(channel["guild_id"], False)]}
        return channel | placeholders | {"flags": OBFUSCATED}

    def server(self, id):
        granted = self.granted | {"bot": self.permissions}
        roles = [
            {"id": ROLES.get(name, id), "name": name, "permissions": str(granted[name]), "position": position}
            | ({"managed": True, "tags": {"bot_id": APP}} if name == "bot" else {})
            for position, name in enumerate(["@everyone", *ROLES])
        ]
        here = [channel for channel in self.channels.values() if channel["guild_id"] == id]
        return {
            **{"id": id, "name": self.servers[id], "owner_id": OWNER, "roles": roles, "members": [self.members[APP]]},
            "member_count": len(self.members),
            "channels": [self.as_the_bot_sees(channel) for channel in here if "thread_metadata" not in channel],
            "threads": [c for c in here if not c.get("thread_metadata", {"archived": True})["archived"]],
        }


def _without(mapping, key):
    return {name: value for name, value in mapping.items() if name != key}
