import asyncio
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from discord.utils import time_snowflake

from drivers.driver import Driver
from fakes import discord as d
from fakes import discord_limits
from fakes.loopback import Shown, until
from ingo_bot.commands import SIGNATURES
from ingo_plugins.discord.standalone import StandaloneDiscord

COMMAND_COUNT = len({s.root for s in SIGNATURES}) + 1 + sum(bool(s.menu) for s in SIGNATURES)  # roots and menus


class Quick(StandaloneDiscord):
    def new_client(self):
        client = super().new_client()
        client.before_identify_hook = lambda *_, **__: asyncio.sleep(0)  # five seconds between shards
        return client


class Discord(Driver):
    name, community = "discord", f"discord:{d.SERVER}"
    point_at = staticmethod(d.point_at)

    def __init__(self, folder):
        super().__init__(folder)
        self.fake, self._ids, self.locale = d.FakeDiscord(), {"owner": d.OWNER}, "en-US"
        for name in ("general", "market", "kitchen", "garden", "games"):
            self.fake.add_channel(self.channel(name), name)
        self.fake.add_channel(self.channel("mods"), "mods", private=True)
        self.fake.add_channel(self.channel("abroad"), "abroad", d.OTHER_SERVER, private=True)

    def new_platform(self):
        self.fake.commands.clear()
        return Quick(d.TOKEN, guild_ready_timeout=0.02)

    def is_connected(self):
        return self.platform.is_connected() and len(self.fake.commands) >= COMMAND_COUNT

    async def delivered(self):
        await self.fake.delivered()

    def forget_connection(self):
        self.fake.sockets.clear()
        self.fake.nonces.clear()  # as after a long downtime

    def channel(self, name):
        return name if name.isdecimal() else self._ids.setdefault(f"#{name}", str(2000 + len(self._ids)))

    def user(self, name):
        if name not in self._ids:
            made = datetime.now(UTC) if name.startswith("new") else datetime(2020, 1, 1, tzinfo=UTC)
            self._ids[name] = str(time_snowflake(made) + len(self._ids))
            self.fake.add_member(self._ids[name], name, ["admins"] if name.startswith("mod") else [])
            if name.startswith("new"):
                self.fake.members[self._ids[name]]["joined_at"] = made.isoformat()
        return self._ids[name]

    def role(self, name):
        return d.ROLES[name]

    async def add_private_channel(self, name, *readers):
        """Only the bot and these people can read it."""
        allowed = [d.overwrite(id, True) for id in (d.ROLES["bot"], *map(self.user, readers))]
        channel = self.fake.add_channel(self.channel(name), name)
        await self.set_overwrites(name, d.overwrite(channel["guild_id"], False), *allowed, event="CHANNEL_CREATE")

    async def set_overwrites(self, name, *overwrites, event="CHANNEL_UPDATE"):
        channel = self.fake.channels[self.channel(name)]
        channel["permission_overwrites"] = list(overwrites)
        await self._emit(event, self.fake.as_the_bot_sees(channel))

    def mention(self, name):
        return f"<@{self.user(name)}>"

    async def give_role(self, user, role):
        self.fake.members[self.user(user)]["roles"].append(self.role(role))

    async def rename(self, user, name):
        self.fake.members[self.user(user)]["user"]["global_name"] = name

    async def send(self, user, text, channel="general", **extra):
        message = self.fake.message(self.channel(channel), self.user(user), text, **extra)
        await self.fake.emit("MESSAGE_CREATE", message)
        return message["id"]

    async def say_in_thread(self, user, text, channel):
        thread = self.fake.add_thread("a thread", self.channel(channel), self.user(user))
        await self.fake.emit("THREAD_CREATE", thread | {"newly_created": True})
        return await self.say(user, text, thread["id"])

    async def say_as_webhook(self, text, **extra):
        author = {"id": "555", "username": "hook", "discriminator": "0000", "avatar": None, "bot": True}
        message = self.fake.message(self.channel("general"), self.user("ann"), text, webhook_id="555", **extra)
        del message["member"]
        await self._emit("MESSAGE_CREATE", message | {"author": author})

    async def say_directly(self, user, text):
        await self._emit("MESSAGE_CREATE", self.fake.message(f"7{self.user(user)}", self.user(user), text))

    say_with_markup = Driver.say

    async def say_mentioning(self, user, users, roles=()):
        await self.say(user, " ".join([*map(self.mention, users), *(f"<@&{self.role(role)}>" for role in roles)]))

    def attaching(self, name, size):
        return {"attachments": [self.fake.attachment(name, bytes(size)) | {"content_type": "image/png"}]}

    def carrying(self, kind, text):
        """What to add to a message for it to carry the text in this way."""
        forwarded = {"type": 0, "content": text, "embeds": [], "attachments": [], "timestamp": d.JOINED}
        poll = {"question": {"text": "Which?"}, "answers": [{"answer_id": 1, "poll_media": {"text": text}}]}
        return {
            "forward": {"message_snapshots": [{"message": forwarded | {"edited_timestamp": None}}]},
            "embed": {"embeds": [{"type": "rich", "fields": [{"name": "Menu", "value": text}]}]},
            "preview": {"embeds": [{"type": "link", "title": text}]},
            "file": {"attachments": [self.fake.attachment(f"{text}.png", b"")]},
            "blocks": {"components": [{"type": 17, "components": [{"type": 10, "content": text}]}]},
            "poll": {"poll": poll | {"expiry": "2099-01-01T00:00:00+00:00", "allow_multiselect": False}},
            "sticker": {"sticker_items": [{"id": "7", "name": text, "format_type": 1}]},
        }[kind]

    async def edit(self, id, text=None, **extra):
        written = {} if text is None else {"content": text, "edited_timestamp": datetime.now(UTC).isoformat()}
        self.fake.messages[id] |= extra | written
        await self._emit("MESSAGE_UPDATE", self.fake.messages[id])

    async def repeat(self, id):
        await self._emit("MESSAGE_CREATE", self.fake.messages[id])

    async def unsay(self, id):
        message = self.fake.messages.pop(id)
        await self._emit("MESSAGE_DELETE", {key: message[key] for key in ("id", "channel_id", "guild_id")})

    async def delete_channel(self, name):
        await self._emit("CHANNEL_DELETE", self.fake.channels.pop(self.channel(name)))

    async def remove_bot(self, *, online=True):
        del self.fake.servers[d.SERVER]
        if online:
            await self._emit("GUILD_DELETE", {"id": d.SERVER})

    async def add_bot(self):
        self.fake.servers[d.SERVER] = "Garden"
        await self._emit("GUILD_CREATE", self.fake.server(d.SERVER))

    async def drop_connection(self):
        await (old := self.fake.sockets[0]).close(code=4000)
        await until(lambda: self.fake.sockets[0] is not old)

    def inbox(self, user):
        return self.fake.posted(f"7{self.user(user)}")

    def fail(self, what, status, **details):
        names = {"post": "POST channels/_/messages", "find": "GET channels/_/messages"}
        names |= {"update": "PATCH channels/_/messages/_", "delete": "DELETE channels/_/messages/_"}
        self.fake.fail(names[what], status, **details)

    def let_minutes_pass(self):
        self.ahead += timedelta(minutes=5)
        self.fake.nonces.clear()

    async def send_command(self, name, by, where, arguments, *, focused=None):
        """As a client does, from the command that the bot registered."""
        node, path = self.fake.commands[root := self._signature(name).root], []
        for word in name.split():
            path.append(node := next(option for option in node["options"] if option["name"] == word))
        types, resolved, options = {option["name"]: option["type"] for option in node.get("options", [])}, {}, []
        for key, value in arguments.items():
            if (kind := self._kinds(name)[key]) == "file":
                file = self.fake.attachment(*value)
                resolved, value = {"attachments": {file["id"]: file}}, file["id"]
            elif kind in ("user", "role", "channel"):
                value = getattr(self, kind)(value)
            options.append({"name": key, "type": types[key], "value": value, "focused": key == focused})
        for step in reversed(path):
            options = [{"name": step["name"], "type": step["type"], "options": options}]
        data = {"id": "1", "name": root, "type": 1, "options": options, "resolved": resolved}
        return await self.fake.interact(4 if focused else 2, data, self.user(by), self.channel(where), self.locale)

    async def send_click(self, button, by, channel):
        data = {"component_type": 2, "custom_id": button}
        return await self.fake.interact(3, data, self.user(by), channel, self.locale)

    async def send_report(self, id, by):
        message = {key: value for key, value in self.fake.messages[id].items() if key != "member"}
        [menu] = [command for command in self.fake.commands.values() if command["type"] == 3]
        data = {"id": "2", "name": menu["name"], "type": 3, "target_id": id, "resolved": {"messages": {id: message}}}
        return await self.fake.interact(2, data, self.user(by), message["channel_id"], self.locale)

    async def send_menu(self, label, message, by):
        author, channel = (self.fake.messages[message][key] for key in ("author", "channel_id"))
        assert self.fake.commands[label]["type"] == 2
        data = {"id": "3", "name": label, "type": 2, "target_id": author["id"]}
        data["resolved"] = {"users": {author["id"]: author}}
        return await self.fake.interact(2, data, self.user(by), channel, self.locale)

    def read(self, answers):
        assert answers, "the interaction was never acknowledged"
        return Shown.joined([replace(discord_limits.shown(body), file=body.get("file")) for body in answers[1:]])

    async def _emit(self, name, data):
        await self.fake.emit(name, data)
        await self.settle()
