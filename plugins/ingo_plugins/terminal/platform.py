"""The Platform protocol for one in-memory community."""

import asyncio
import math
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


def member(name: str) -> Member:
    """`mod`, `mod2` and so on are admins."""
    return Member(name, name, admin=name.rstrip("0123456789") == "mod")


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
        self._show, self.clock = show, clock
        self._community: Community | None = None

    def write(self, user: str, channel: str, text: str) -> Post:
        post = Post(COMMUNITY, channel, secrets.token_hex(8), member(user), text, self.clock())
        self.posts[post.id] = post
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
        return frozenset({Ability.DELETE, Ability.WARN, Ability.TIMEOUT})

    async def diagnose(self, community: str | None, alerts: str | None, language: Language) -> list[Problem]:
        return []

    async def post(self, community: str, channel: str, card: Card, key: str) -> str:
        self.cards[key] = card
        self._show(f"#{channel}", card)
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

    async def automod_rules(self, community: str) -> list[AutoModRule]:
        raise PlatformError(say("no_automod"))

    async def set_automod_rules(self, community: str, rules: Sequence[AutoModRule]) -> None:
        await self.automod_rules(community)
