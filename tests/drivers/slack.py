from dataclasses import replace
from datetime import timedelta
from html import escape

from drivers.driver import Driver
from fakes import slack as s
from fakes import slack_limits
from fakes.loopback import Shown, until
from ingo_bot.commands import SIGNATURES
from ingo_plugins.slack.manifest import manifest
from ingo_plugins.slack.standalone import StandaloneSlack


class Slack(Driver):
    name, community = "slack", f"slack:{s.TEAM}"
    point_at = staticmethod(s.point_at)

    def __init__(self, folder):
        super().__init__(folder)
        self.fake, self.user_token, self._envelopes, self._ids = s.FakeSlack(), s.USER_TOKEN, [], {}
        self.fake.groups[self.role("helpers")] = []
        self.channel("general")
        self.channel("mods")
        self.fake.installer = self.user("mod")

    def new_platform(self):
        self.fake.sockets.clear()
        return StandaloneSlack(s.BOT_TOKEN, s.APP_TOKEN, self.user_token)

    def is_connected(self):
        return self.fake.sockets and self.platform.is_connected()

    async def delivered(self):
        while self._envelopes:
            await until(lambda: self._envelopes[-1] in self.fake.acks)
            self._envelopes = [id for id in self._envelopes if id not in self.fake.acks]

    def forget_connection(self):
        self.fake.sockets.clear()
        self._envelopes.clear()

    def channel(self, name):
        if name not in self._ids:
            self._ids[name] = id = f"C{len(self._ids)}"
            self.fake.add_channel(id, name, s.BOT_USER, is_private=name == "mods")
        return self._ids[name]

    def user(self, name):
        if (id := f"U{name.upper()}") not in self.fake.users:
            self.fake.add_user(id, name, is_admin=name.startswith("mod"))
            self.fake.members[self.channel("mods")] += [id] * name.startswith("mod")
        return id

    def role(self, name):
        return f"S{name.upper()}"

    async def add_private_channel(self, name, *readers):
        """Only the bot and these people can read it."""
        self.fake.add_channel(self.channel(name), name, s.BOT_USER, *map(self.user, readers), is_private=True)
        for user in self.fake.members[self.channel(name)]:
            await self.emit({"type": "member_joined_channel", "channel": self.channel(name), "user": user})

    def mention(self, name):
        return f"/team/{self.user(name)})"

    async def give_role(self, user, role):
        self.fake.groups[self.role(role)].append(self.user(user))
        await self.emit({"type": "subteam_members_changed", "subteam_id": self.role(role)})

    async def rename(self, user, name):
        self.fake.users[self.user(user)]["profile"]["display_name"] = name
        await self.emit({"type": "user_change", "user": self.fake.users[self.user(user)]})

    async def send(self, user, text, channel="general", **extra):
        if user and user.startswith("new") and f"U{user.upper()}" not in self.fake.users:
            await self.emit({"type": "team_join", "user": self.fake.users[self.user(user)]})
        message = self.fake.message(self.channel(channel), user and self.user(user), escape(text, quote=False), **extra)
        self._envelopes.append(await self.fake.event(message))
        return message["ts"]

    async def say_in_thread(self, user, text, channel):
        return await self.say(user, text, channel, thread_ts=await self.say(user, "a thread", channel))

    async def say_as_webhook(self, text, **extra):
        await self.say(None, text, subtype="bot_message", bot_id="B2", username="hook", **extra)

    async def say_directly(self, user, text):
        await self.emit(self.fake.message("D1", self.user(user), text, channel_type="im"))

    async def say_mentioning(self, user, users, roles=()):
        words = [*(f"<@{self.user(name)}>" for name in users), *(f"<!subteam^{self.role(r)}|@{r}>" for r in roles)]
        await self.say_with_markup(user, " ".join(words))

    async def say_with_markup(self, user, text):
        await self.emit(self.fake.message(self.channel("general"), self.user(user), text))

    def attaching(self, name, size):
        return {"subtype": "file_share", "files": [self.fake.file(name, bytes(size)) | {"mimetype": "image/png"}]}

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

    async def add_bot(self):
        self.fake.installed = True
        await self.restart()

    async def drop_connection(self):
        await (old := self.fake.sockets[-1]).close()
        await until(lambda: self.fake.sockets[-1] is not old)

    def inbox(self, user):
        return self.fake.posted(self.user(user))

    def fail(self, what, status, **details):
        details = details if status in (429, 503) else details | {"error": "restricted_action"}
        names = {"post": "chat.postMessage", "find": "conversations.history"}
        names |= {"update": "chat.update", "delete": "chat.delete"}
        self.fake.fail(names[what], status, **details)

    def let_minutes_pass(self):
        self.ahead += timedelta(minutes=5)

    async def send_command(self, name, by, where, arguments):
        forms = {"user": "<@{}|some name>", "role": "<!subteam^{}|@group>", "channel": "<#{}|name>"}
        words = [name]
        for key, value in arguments.items():
            if (kind := self._kinds(name)[key]) in forms:
                words.append(f"{key}:{forms[kind].format(getattr(self, kind)(value))}")
            elif kind != "file":
                words.append(f"{key}:“{escape(str(value), quote=False)}”")
        answers = await self.type_command(" ".join(words), by, where, command=f"/{self._signature(name).root}")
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
        return await self.send_menu("Report to moderators", id, by)

    async def send_menu(self, label, id, by):
        message = self.fake.messages[id]
        [callback] = [
            each["callback_id"] for each in manifest(SIGNATURES)["features"]["shortcuts"] if each["name"] == label
        ]
        shortcut = {"type": "message_action", "callback_id": callback, "message": message}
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
