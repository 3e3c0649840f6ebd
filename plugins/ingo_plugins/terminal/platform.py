"""The Platform protocol for one in-memory community."""

import asyncio
import math
import re
import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from ingo_bot.cards import Card
from ingo_bot.clock import Clock, system_clock
from ingo_bot.events import Caller, Language, Member, Post
from ingo_bot.platform import Ability, AutoModRule, PlatformError, Problem
from ingo_bot.services.community import Community
from ingo_bot.wording import Wording
from ingo_lexicon.errors import IngoError
from ingo_plugins.terminal import say

if TYPE_CHECKING:
    from ingo_bot.bot import Bot

COMMUNITY = "terminal:local"
ALERTS = "mods"
_MENTION = re.compile(r"(?<!\w)@\w+")


def member(name: str) -> Member:
    """`mod`, `mod2` and so on are admins, who may kick and ban."""
    admin = name.rstrip("0123456789") == "mod"
    return Member(name, name, admin=admin, permissions=frozenset({"kick", "ban"} if admin else ()))


def resolve(kind: str, word: str) -> str | bytes:
    """A command's argument: `@ann`, `#general` or a file's path."""
    if kind != "file":
        return word.lstrip("@#")
    try:
        return Path(word).expanduser().read_bytes()
    except OSError as error:
        raise IngoError(f"{word}: {error.strerror}") from None


class TerminalPlatform:
    name = "terminal"

    def __init__(self, show: Callable[[str, Card], None] = lambda *_: None, clock: Clock = system_clock) -> None:
        """`show` gets where each card appears, and the card."""
        self.cards: dict[str, Card] = {}  # the bot's posts by id, as they now stand
        self.posts: dict[str, Post] = {}
        self.banned: set[str] = set()
        self._order: list[str] = []  # the ids of all messages, deleted ones too
        self._slow_modes: dict[str, int] = {}
        self._show, self.clock = show, clock
        self._community: Community | None = None

    def write(self, user: str, channel: str, text: str, files: tuple[str, ...] = ()) -> Post:
        """Add a message to a channel. `new`, `new2` and so on are accounts that have just been made."""
        now, author, mentions = self.clock(), member(user), len(set(_MENTION.findall(text)))
        if user.rstrip("0123456789") == "new":
            author = replace(author, created=now, joined=now)
        id = secrets.token_hex(8)
        post = Post(COMMUNITY, channel, id, author, text, now, extras=files, attachments=files, mentions=mentions)
        self.posts[id] = post
        self._order.append(id)
        return post

    def rewrite(self, id: str, text: str) -> Post:
        self.posts[id] = replace(self.posts[id], text=text, edited=True)
        return self.posts[id]

    def caller(self, user: str, channel: str, language: Language | None = None) -> Caller:
        return Caller(COMMUNITY, channel, member(user), language)

    @property
    def language(self) -> Language:
        return self._community.wording().language if self._community else "en"

    def text(self, key: str, **values: object) -> str:
        """A sentence of the terminal's own, in the community's language."""
        return say(key, **values).translate(self.language)

    async def run(self, bot: "Bot") -> None:
        await bot.joined(COMMUNITY)
        self._community = await bot.communities.get(COMMUNITY)
        await asyncio.Future()

    def abilities(self, community: str) -> frozenset[Ability]:
        return frozenset(Ability) - {Ability.AUTOMOD, Ability.JOIN}

    async def diagnose(self, community: str | None, alerts: str | None, language: Language) -> list[Problem]:
        return []

    async def post(self, community: str, channel: str, card: Card, key: str) -> str:
        self.cards[key] = card
        self._show(" ".join([f"#{channel}", *(f"@{ref.label or ref.id}" for ref in card.pings)]), card)
        return key

    async def find(
        self, community: str, channel: str, card: Card, key: str, after: datetime, before: datetime
    ) -> str | None:
        return key if key in self.cards else None

    async def update(self, community: str, channel: str, message: str, card: Card) -> None:
        self.cards[message] = card
        self._show(self.text("edited", channel=channel), card)

    async def delete(self, community: str, channel: str, message: str) -> None:
        if post := self.posts.pop(message, None):
            self._show(f"#{channel}", Card(text=self.text("deleted", user=post.author.id)))

    async def warn(self, community: str, channel: str, user: str, card: Card) -> None:
        self._show(self.text("to", user=user), card)

    async def timeout(self, community: str, user: str, duration: timedelta | None) -> None:
        length = duration and Wording(self.language).duration(math.ceil(duration / timedelta(minutes=1)))
        text = self.text("timed_out", time=length) if length else self.text("lifted")
        await self.warn(community, "", user, Card(text=text))

    async def outranks(self, community: str, moderator: str, user: str) -> bool:
        return moderator != user and not member(user).admin

    async def is_below_bot(self, community: str, user: str) -> bool:
        return True

    async def kick(self, community: str, user: str) -> None:
        await self.warn(community, "", user, Card(text=self.text("kicked")))

    async def ban(self, community: str, user: str, purge: timedelta) -> None:
        self.banned.add(user)
        since = self.clock() - purge
        for post in [post for post in self.posts.values() if post.author.id == user and post.time > since]:
            await self.delete(community, post.channel, post.id)
        await self.warn(community, "", user, Card(text=self.text("banned")))

    async def unban(self, community: str, user: str) -> None:
        self.banned.discard(user)
        await self.warn(community, "", user, Card(text=self.text("unbanned")))

    async def slow_mode(self, community: str, channel: str) -> int:
        return self._slow_modes.get(channel, 0)

    async def set_slow_mode(self, community: str, channel: str, seconds: int) -> None:
        self._slow_modes[channel] = seconds
        self._show(f"#{channel}", Card(text=self.text("slow_on" if seconds else "slow_off", seconds=seconds)))

    async def messages_before(self, community: str, channel: str, message: str, link: str, limit: int) -> list[Post]:
        if message not in self._order:  # from an earlier visit
            return []
        earlier = (self.posts.get(id) for id in self._order[: self._order.index(message)])
        return [post for post in earlier if post and post.channel == channel][-limit:]

    async def automod_rules(self, community: str) -> list[AutoModRule]:
        raise PlatformError(say("no_automod"))

    async def set_automod_rules(self, community: str, rules: Sequence[AutoModRule]) -> None:
        await self.automod_rules(community)
