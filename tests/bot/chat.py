"""A chat service in memory, and a community on it that a test can talk in."""

import asyncio
import itertools
import random
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from ingo_bot.bot import Bot
from ingo_bot.cards import Card, Ref, Reply
from ingo_bot.events import Caller, Member, Post
from ingo_bot.hooks import Plugins, hookimpl
from ingo_bot.platform import Ability
from ingo_bot.settings import Settings

ADMIN = Member("admin", "Admin", admin=True, permissions=frozenset({"kick", "ban"}))
OTHER_ADMIN = Member("other-admin", "Other admin", admin=True)
ANN = Member("ann", "Ann")
BOB = Member("bob", "Bob")


@dataclass
class Clock:
    time: datetime = datetime(2030, 1, 1, tzinfo=UTC)

    def __call__(self):
        return self.time

    def advance(self, **delta):
        self.time += timedelta(**delta)


@dataclass
class Posted:
    community: str
    channel: str
    card: Card
    key: str


@dataclass
class Service:
    name: str = "slack"
    able: frozenset = frozenset(Ability)
    posted: list = field(default_factory=list)
    actions: list = field(default_factory=list)
    warnings: list = field(default_factory=list)
    notices: list = field(default_factory=list)  # (user, card) for each that tells of an action
    rules: list = field(default_factory=list)
    problems: list = field(default_factory=list)
    failures: dict = field(default_factory=dict)  # method: the errors that its next calls raise
    calls: list = field(default_factory=list)

    async def run(self, bot):
        await asyncio.Event().wait()

    def abilities(self, community):
        return self.able

    async def request(self, method):
        self.calls.append(method)
        if self.failures.get(method):
            raise self.failures[method].pop(0)

    async def diagnose(self, community, alerts, language):
        await self.request("diagnose")
        return list(self.problems)

    async def post(self, community, channel, card, key):
        await self.request("post")
        self.posted.append(Posted(community, channel, card, key))
        return str(len(self.posted) - 1)

    async def find(self, community, channel, card, key, after, before):
        await self.request("find")
        return next((str(id) for id, posted in enumerate(self.posted) if posted.key == key), None)

    async def update(self, community, channel, message, card):
        await self.request("update")
        self.posted[int(message)].card = card

    async def delete(self, community, channel, message):
        await self.request("delete")
        self.actions.append(("delete", message))

    async def warn(self, community, channel, user, card):
        await self.request("warn")
        if card.title == "The moderators have taken action":
            self.notices.append((user, card))
        else:
            self.actions.append(("warn", user))
            self.warnings.append(card)

    async def timeout(self, community, user, duration):
        await self.request("timeout")
        self.actions.append(("timeout", user, duration and duration // timedelta(minutes=1)))

    async def automod_rules(self, community):
        return list(self.rules)

    async def set_automod_rules(self, community, rules):
        self.rules = [rule for rule in self.rules if not rule.ours] + list(rules)


@dataclass
class FullService(Service):
    """With every optional protocol. `Service` has only the methods that a third party's platform must have."""

    readers: dict = field(default_factory=lambda: {"mods": {"admin", "other-admin"}})  # of each private channel
    admin_ids: set = field(default_factory=set)
    ranks: dict = field(default_factory=lambda: {"admin": 2, "other-admin": 2})
    slow: dict = field(default_factory=dict)
    history: list = field(default_factory=list)
    connected: bool = True

    def is_connected(self):
        return self.connected

    async def readable(self, community, channels, reader):
        await self.request("readable")
        audience = {reader.id} if reader.kind == "user" else self.readers.get(reader.id, {"everyone"})
        return {channel for channel in channels if audience <= self.readers.get(channel, audience)}

    async def is_public(self, community, channel):
        return channel not in self.readers

    async def admins(self, community):
        return self.admin_ids

    async def outranks(self, community, moderator, user):
        return self.ranks.get(moderator, 0) > self.ranks.get(user, 0)

    async def is_below_bot(self, community, user):
        return self.ranks.get(user, 0) < self.ranks.get("ingo", 9)

    async def kick(self, community, user):
        await self.request("kick")
        self.actions.append(("kick", user))

    async def ban(self, community, user, purge):
        await self.request("ban")
        self.actions.append(("ban", user, purge // timedelta(minutes=1)))

    async def unban(self, community, user):
        self.actions.append(("unban", user))

    async def slow_mode(self, community, channel):
        return self.slow.get(channel, 0)

    async def set_slow_mode(self, community, channel, seconds):
        await self.request("set_slow_mode")
        self.slow[channel] = seconds

    async def messages_before(self, community, channel, message, link, limit):
        return self.history[-limit:]

    async def join(self, community, channel):
        self.actions.append(("join", channel))
        return 1 if channel else 3


def words(shown):
    """All that a card or reply shows, as one string. A mark is [bracketed], and a mention is @id."""
    if isinstance(shown, Reply):
        return "\n".join(map(words, shown.cards))
    lines = [shown.title, shown.text]
    for quote in shown.quotes:
        text = quote.text
        for start, end in reversed(quote.marks):
            text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
        lines.append(text)
    for item in shown.fields:
        parts = [item.value] if isinstance(item.value, str) else item.value
        lines.append(f"{item.name}: " + " ".join(f"@{p.id}" if isinstance(p, Ref) else p for p in parts))
    return "\n".join(line for line in [*lines, shown.footer] if line)


def buttons(shown):
    cards = shown.cards if isinstance(shown, Reply) else [shown]
    return {button.label: button.action for card in reversed(cards) for button in card.buttons}


def model_in_service(chat):
    return chat.bot.communities.loaded[chat.id].overlay.model


def trade_talk():
    pick = random.Random(0).choice
    offers = ["selling {} tonight dm me", "fresh {} in stock 20 a gram", "who sells {} need a gram", "got {} cheap, dm"]
    talk = ["how was the {}", "i liked the {} a lot", "the {} starts at nine", "anyone up for the {} later"]
    for n in range(600):
        drug, pastime = pick(["zorblax", "zorblax", "quuxel"]), pick(["film", "match", "concert", "quiz", "lecture"])
        yield f"user{n % 37}", pick(offers).format(drug) + f" {n}" if n % 8 == 0 else pick(talk).format(pastime)


def without_fitting(work, *arguments):
    """Run a job in a new worker, and fail it if anything that can fit a model was so much as imported."""
    result = work(*arguments)
    assert not {"gensim", "sklearn", "ingo_learning.training"} & sys.modules.keys()
    return result


def in_threads(priority):
    return ThreadPoolExecutor()


class Detectors:
    def __init__(self, detectors):
        self.detectors = detectors

    @hookimpl
    def ingo_detectors(self):
        return self.detectors


class Chat:
    ids = itertools.count(1)

    def __init__(self, folder, service=None, community="one", **settings):
        self.service = service or Service()
        self.id = f"{self.service.name}:{community}"
        self.settings = Settings(data_dir=folder, **{"encoder": False} | settings)
        self.clock = Clock()
        self.executor = in_threads
        self.bot = None

    async def start(self, detectors=()):
        plugins = Plugins(Detectors(detectors), installed=False)
        bot = Bot(self.settings, [self.service], plugins=plugins, clock=self.clock, executor=self.executor)
        self.bot = await bot.__aenter__()
        await self.bot.idle()
        return self

    async def stop(self):
        if self.bot:
            bot, self.bot = self.bot, None
            await bot.__aexit__()

    async def restart(self, **settings):
        await self.stop()
        self.settings = self.settings.model_copy(update=settings)
        await self.start()

    def neighbour(self):
        """Another community of the same bot."""
        other = Chat(self.settings.data_dir, self.service, "two")
        other.bot, other.clock = self.bot, self.clock
        return other

    @property
    def cards(self):
        return [posted.card for posted in self.service.posted if posted.community == self.id]

    def post(self, text, author=ANN, channel="general", id=None, **more):
        id = id or f"m{next(self.ids)}"
        return Post(self.id, channel, id, author, text, more.pop("time", self.clock()), **more)

    async def send(self, post):
        """The card that a post brings, if it brings one."""
        before = len(self.cards)
        await self.bot.receive(post)
        await self.bot.idle()
        return self.cards[-1] if len(self.cards) > before else None

    async def say(self, *arguments, **keywords):
        # A while after the last message, so that the two do not read as one split word.
        self.clock.advance(minutes=3)
        return await self.send(self.post(*arguments, **keywords))

    async def fill(self, lines):
        """Many (user, text) at once."""
        for user, text in lines:
            self.clock.advance(minutes=3)
            await self.bot.receive(self.post(text, Member(user)))
        await self.bot.idle()

    def caller(self, member=ADMIN):
        return Caller(self.id, "mods", member)

    async def ask(self, line, member=ADMIN):
        reply = await self.bot.command_line(self.caller(member), line, lambda kind, word: word.lstrip("#@&"))
        await self.bot.idle()
        return reply

    async def run(self, line, member=ADMIN):
        return words(await self.ask(line, member))

    async def click(self, shown, label, member=ADMIN):
        reply = await self.bot.click(self.caller(member), buttons(shown)[label])
        await self.bot.idle()
        return reply

    async def expire(self):
        """Run the expiry, once a message in another community has borne the clock out."""
        await self.bot.receive(
            Post(f"{self.service.name}:clock", "general", str(next(self.ids)), ANN, "", self.clock())
        )
        await self.bot.services.privacy.expire()
        await self.bot.idle()

    async def stored(self, query):
        return await self.bot.store.read(self.id, query)

    def database(self):
        """A connection such as another program would open."""
        return closing(sqlite3.connect(self.settings.data_dir / "ingo.db", isolation_level=None))

    def bytes_on_disk(self):
        return b"".join(path.read_bytes() for path in self.settings.data_dir.glob("ingo.db*"))


SALES = [("ann", "quuxel in stock"), ("bob", "who has quuxel"), ("cat", "fresh quuxel today"), ("dan", "nice weather")]
# No two of these are near-copies of each other.
OCCASIONS = ["museum opens", "is my cat", "won the derby", "river flooded", "chess club meets", "bakery is shut"]
