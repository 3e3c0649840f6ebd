"""One way to hold a conversation, whichever platform carries it. Every step returns once the bot is quiet."""

import asyncio
import io
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from html import escape

from rich.console import Console

from fakes import discord as d
from fakes import discord_limits, slack_limits
from fakes import slack as s
from fakes.loopback import Shown, until
from ingo_bot.bot import Bot
from ingo_bot.cards import Reply
from ingo_bot.commands import COMMANDS
from ingo_bot.settings import Settings
from ingo_plugins.discord.standalone import StandaloneDiscord
from ingo_plugins.slack.standalone import StandaloneSlack
from ingo_plugins.terminal import platform as terminal
from ingo_plugins.terminal.rendering import render

_HANDLERS = ("discord.py: on_", "CommandTree-invoker", "ingo: slack")


class Driver:
    """People and channels go by name and appear when first named. `mod` and `mod2` are admins; `mods` is private."""

    fake = None
    errors_expected = False

    def __init__(self, folder):
        self.folder, self.ahead, self.executor = folder, timedelta(), ThreadPoolExecutor
        self.settings = {"discord_training_permission": True}
        self._stack = AsyncExitStack()

    async def start(self):
        self.platform = self.new_platform()
        settings = Settings(data_dir=self.folder, **self.settings)
        bot = Bot(settings, [self.platform], clock=self.now, executor=self.executor)
        self.bot = await self._stack.enter_async_context(bot)
        self.running = asyncio.create_task(self.bot.run())
        self._stack.push_async_callback(self._cancel)
        await until(lambda: self.running.done() or self.is_connected())
        if self.running.done():
            self.running.result()
        await self.settle()

    async def stop(self):
        await self._stack.aclose()

    async def restart(self):
        await self.stop()
        await self.start()

    def now(self):
        return datetime.now(UTC) + self.ahead

    async def settle(self):
        await self.handled()
        await self.bot.idle()

    async def handled(self):
        await self.delivered()
        await until(lambda: not any(task.get_name().startswith(_HANDLERS) for task in asyncio.all_tasks()))

    async def delivered(self): ...

    async def say(self, user, text, channel="general", **extra):
        id = await self.send(user, text, channel, **extra)
        await self.settle()
        return id

    async def command(self, name, by="mod", where="mods", **arguments):
        return await self._answer(self.send_command(name, by, where, arguments))

    async def click(self, shown, label, by="mod"):
        return await self.press(shown.buttons[label], by, shown.channel)

    async def press(self, button, by="mod", channel=""):
        return await self._answer(self.send_click(button, by, channel or self.channel("mods")))

    async def report(self, id, by="ben"):
        return await self._answer(self.send_report(id, by))

    @property
    def alerts(self):
        return self.fake.posted(self.channel("mods"))

    @property
    def alert(self):
        [only] = self.alerts
        return only

    def stored(self):
        return b"".join(path.read_bytes() for path in self.folder.rglob("*") if path.is_file())

    async def count(self, table):
        return await self.bot.store.read_all(lambda db: db.table(table).count)

    async def _answer(self, sending):
        answers = await sending
        await self.settle()
        return self.read(answers)

    async def _cancel(self):
        if self.running.cancel():
            with suppress(asyncio.CancelledError):
                await self.running

    def _kinds(self, name):
        return {option.name: option.kind for option in COMMANDS[name].signature.options}


class Terminal(Driver):
    name = "terminal"
    user = channel = staticmethod(str)

    def __init__(self, folder):
        super().__init__(folder)
        self._screen = terminal.TerminalPlatform(clock=self.now)  # like a chat service, it outlives the bot

    def new_platform(self):
        return self._screen

    def is_connected(self):
        return True

    async def send(self, user, text, channel):
        await self.bot.receive(post := self.platform.write(user, channel, text))
        return post.id

    async def send_command(self, name, by, where, arguments):
        line = " ".join([name, *(f'{key}:"{value}"' for key, value in arguments.items())])
        return await self.bot.command_line(self.platform.caller(by, where), line, terminal.resolve)

    async def send_click(self, button, by, channel):
        return await self.bot.click(self.platform.caller(by, channel), button)

    def read(self, reply):
        console = Console(file=io.StringIO(), width=400)
        console.print(*map(render, reply.cards))
        text = console.file.getvalue().replace("【", "⟦").replace("】", "⟧")
        return Shown(text, {button.label: button.action for card in reply.cards for button in card.buttons})

    @property
    def alerts(self):
        return [replace(self.read(Reply((card,))), id=id) for id, card in self.platform.cards.items()]


class Discord(Driver):
    name, community = "discord", f"discord:{d.SERVER}"

    def __init__(self, folder):
        super().__init__(folder)
        self.fake, self._ids, self.locale = d.FakeDiscord(), {}, "en-US"
        for name in ("general", "market", "kitchen", "garden", "games"):
            self.fake.add_channel(self.channel(name), name)
        self.fake.add_channel(self.channel("mods"), "mods", private=True)
        self.fake.add_channel(self.channel("abroad"), "abroad", d.OTHER_SERVER)

    def new_platform(self):
        platform = StandaloneDiscord(d.TOKEN, guild_ready_timeout=0.02)
        platform.client.before_identify_hook = lambda *_, **__: asyncio.sleep(0)  # five seconds between shards
        return platform

    def is_connected(self):
        return self.platform.started.is_set()

    async def delivered(self):
        await self.fake.delivered()

    def channel(self, name):
        return name if name.isdecimal() else self._ids.setdefault(f"#{name}", str(2000 + len(self._ids)))

    def user(self, name):
        if name not in self._ids:
            self._ids[name] = str(2000 + len(self._ids))
            self.fake.add_member(self._ids[name], name, ["admins"] if name.startswith("mod") else [])
        return self._ids[name]

    def role(self, name):
        return d.ROLES[name]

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

    async def drop_connection(self):
        await (old := self.fake.sockets[0]).close(code=4000)
        await until(lambda: self.fake.sockets[0] is not old)

    def inbox(self, user):
        return self.fake.posted(f"7{self.user(user)}")

    def fail(self, what, status, **details):
        self.fake.fail(
            {"post": "POST channels/_/messages", "delete": "DELETE channels/_/messages/_"}[what], status, **details
        )

    async def send_command(self, name, by, where, arguments, *, focused=None):
        """As a client does, from the command that the bot registered."""
        node, path = self.fake.commands["ingo"], []
        for word in name.split():
            path.append(node := next(option for option in node["options"] if option["name"] == word))
        types, resolved, options = {option["name"]: option["type"] for option in node["options"]}, {}, []
        for key, value in arguments.items():
            if (kind := self._kinds(name)[key]) == "file":
                file = self.fake.attachment(*value)
                resolved, value = {"attachments": {file["id"]: file}}, file["id"]
            elif kind in ("user", "role", "channel"):
                value = getattr(self, kind)(value)
            options.append({"name": key, "type": types[key], "value": value, "focused": key == focused})
        for step in reversed(path):
            options = [{"name": step["name"], "type": step["type"], "options": options}]
        data = {"id": "1", "name": "ingo", "type": 1, "options": options, "resolved": resolved}
        return await self.fake.interact(4 if focused else 2, data, self.user(by), self.channel(where), self.locale)

    async def send_click(self, button, by, channel):
        data = {"component_type": 2, "custom_id": button}
        return await self.fake.interact(3, data, self.user(by), channel, self.locale)

    async def send_report(self, id, by):
        message = {key: value for key, value in self.fake.messages[id].items() if key != "member"}
        [menu] = [command for command in self.fake.commands.values() if command["type"] == 3]
        data = {"id": "2", "name": menu["name"], "type": 3, "target_id": id, "resolved": {"messages": {id: message}}}
        return await self.fake.interact(2, data, self.user(by), message["channel_id"], self.locale)

    def read(self, answers):
        assert answers, "the interaction was never acknowledged"
        return Shown.joined([replace(discord_limits.shown(body), file=body.get("file")) for body in answers[1:]])

    async def _emit(self, name, data):
        await self.fake.emit(name, data)
        await self.settle()


class Slack(Driver):
    name, community = "slack", f"slack:{s.TEAM}"

    def __init__(self, folder):
        super().__init__(folder)
        self.fake, self.user_token, self._envelopes, self._ids = s.FakeSlack(), s.USER_TOKEN, [], {}
        self.fake.installer = self.user("mod")
        self.fake.groups[self.role("helpers")] = []
        self.channel("general")
        self.channel("mods")

    def new_platform(self):
        self.fake.sockets.clear()
        return StandaloneSlack(s.BOT_TOKEN, s.APP_TOKEN, self.user_token)

    def is_connected(self):
        return self.fake.sockets

    async def delivered(self):
        while self._envelopes:
            await until(lambda: self._envelopes[-1] in self.fake.acks)
            self._envelopes = [id for id in self._envelopes if id not in self.fake.acks]

    def channel(self, name):
        if name not in self._ids:
            self._ids[name] = id = f"C{len(self._ids)}"
            self.fake.channels[id] = {"id": id, "name": name, "is_private": name == "mods"}
        return self._ids[name]

    def user(self, name):
        if (id := f"U{name.upper()}") not in self.fake.users:
            self.fake.add_user(id, name, is_admin=name.startswith("mod"))
        return id

    def role(self, name):
        return f"S{name.upper()}"

    def mention(self, name):
        return f"/team/{self.user(name)})"

    async def give_role(self, user, role):
        self.fake.groups[self.role(role)].append(self.user(user))
        await self.emit({"type": "subteam_members_changed", "subteam_id": self.role(role)})

    async def rename(self, user, name):
        self.fake.users[self.user(user)]["profile"]["display_name"] = name
        await self.emit({"type": "user_change", "user": self.fake.users[self.user(user)]})

    async def send(self, user, text, channel="general", **extra):
        message = self.fake.message(self.channel(channel), user and self.user(user), escape(text, quote=False), **extra)
        self._envelopes.append(await self.fake.event(message))
        return message["ts"]

    async def say_in_thread(self, user, text, channel):
        return await self.say(user, text, channel, thread_ts=await self.say(user, "a thread", channel))

    async def say_as_webhook(self, text, **extra):
        await self.say(None, text, subtype="bot_message", bot_id="B2", username="hook", **extra)

    async def say_directly(self, user, text):
        await self.emit(self.fake.message("D1", self.user(user), text, channel_type="im"))

    def carrying(self, kind, text):
        return {
            "forward": {"attachments": [{"is_share": True, "author_name": "Ben", "text": text}]},
            "embed": {"attachments": [{"fields": [{"title": "Menu", "value": text}]}]},
            "preview": {"attachments": [{"from_url": "https://example.com", "title": text}]},
            "file": {"subtype": "file_share", "files": [{"name": f"{text}.png", "title": f"{text}.png"}]},
            "blocks": {"blocks": [{"type": "section", "text": {"type": "mrkdwn", "text": text}}]},
        }[kind]

    async def edit(self, id, text=None, **extra):
        old = self.fake.messages[id]
        new = self.fake.messages[id] = old | extra | ({} if text is None else {"text": escape(text, quote=False)})
        await self._notice(old, subtype="message_changed", message=new)

    async def repeat(self, id):
        await self.emit(self.fake.messages[id])

    async def unsay(self, id):
        await self._notice(self.fake.messages.pop(id), subtype="message_deleted", deleted_ts=id)

    async def delete_channel(self, name):
        await self.emit({"type": "channel_deleted", "channel": self.fake.channels.pop(self.channel(name))["id"]})

    async def remove_bot(self, *, online=True):
        self.fake.installed = False
        if online:
            await self.emit({"type": "app_uninstalled"})

    async def drop_connection(self):
        await (old := self.fake.sockets[-1]).close()
        await until(lambda: self.fake.sockets[-1] is not old)

    def inbox(self, user):
        return self.fake.posted(self.user(user))

    def fail(self, what, status, **details):
        details = details if status in (429, 503) else details | {"error": "restricted_action"}
        self.fake.fail({"post": "chat.postMessage", "delete": "chat.delete"}[what], status, **details)

    async def send_command(self, name, by, where, arguments):
        forms = {"user": "<@{}|some name>", "role": "<!subteam^{}|@group>", "channel": "<#{}|name>"}
        words = [name]
        for key, value in arguments.items():
            if (kind := self._kinds(name)[key]) in forms:
                words.append(f"{key}:{forms[kind].format(getattr(self, kind)(value))}")
            elif kind != "file":
                words.append(f"{key}:“{escape(str(value), quote=False)}”")
        answers = await self.type_command(" ".join(words), by, where)
        if "file" in arguments:
            await self.handled()
            state = {"values": {"file": {"file": {"files": [self.fake.file(*arguments["file"])]}}}}
            view = self.fake.views.pop() | {"state": state}
            await self.fake.interact("interactive", {"type": "view_submission", "view": view, **self._who(by)})
        return answers

    async def type_command(self, text, by="mod", where="mods", **extra):
        who = {"team_id": self.fake.team, "user_id": self.user(by), "channel_id": self.channel(where)}
        return await self.fake.interact("slash_commands", {"command": "/ingo", "text": text} | who | extra)

    async def send_click(self, button, by, channel):
        click = {
            "type": "block_actions",
            "actions": [{"type": "button", "action_id": button}],
            "channel": {"id": channel},
        }
        return await self.fake.interact("interactive", click | self._who(by))

    async def send_report(self, id, by):
        message = self.fake.messages[id]
        shortcut = {"type": "message_action", "callback_id": "ingo_report", "message": message}
        return await self.fake.interact(
            "interactive", shortcut | {"channel": {"id": message["channel"]}} | self._who(by)
        )

    def read(self, answers):
        file = self.fake.uploads.pop() if self.fake.uploads else None
        return replace(Shown.joined([slack_limits.shown(body) for body in answers]), file=file)

    async def emit(self, event, **outer):
        self._envelopes.append(await self.fake.event(event, **outer))
        await self.settle()

    async def _notice(self, about, **event):
        await self.emit(
            {"type": "message", "channel": about["channel"], "ts": self.fake.new_ts(), "previous_message": about}
            | event
        )

    def _who(self, name):
        return {"team": {"id": self.fake.team}, "user": {"id": self.user(name)}}
