"""A platform: `user: text` lines in, alerts out. Try `echo "ann: selling cocaine" | PIPE_CHAT=1 ingo run`."""

import asyncio
import os
import sys
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING
from uuid import uuid4

from ingo_bot.cards import Card
from ingo_bot.events import Caller, Language, Member, Post
from ingo_bot.hooks import hookimpl
from ingo_bot.platform import Ability, AutoModRule, Platform, PlatformError, Problem

if TYPE_CHECKING:  # every command loads every plugin, so keep its imports light
    from ingo_bot.bot import Bot

COMMUNITY = "pipe:local"


class Pipe:
    name = "pipe"

    async def run(self, bot: "Bot") -> None:
        await bot.joined(COMMUNITY)
        await bot.command_line(Caller(COMMUNITY, "alerts", Member("operator", admin=True)), "setup")
        lines = asyncio.StreamReader()
        await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(lines), sys.stdin)
        async for line in lines:
            user, _, text = line.decode().strip().partition(": ")
            await bot.receive(Post(COMMUNITY, "chat", uuid4().hex, Member(user), text, datetime.now(UTC)))
        await bot.idle()

    async def post(self, community: str, channel: str, card: Card, key: str) -> str:
        print(card.title, [quote.text for quote in card.quotes], flush=True)
        return key

    async def find(
        self, community: str, channel: str, card: Card, key: str, after: datetime, before: datetime
    ) -> str | None:
        return None  # a pipe has no history

    async def update(self, community: str, channel: str, message: str, card: Card) -> None:
        await self.post(community, channel, card, message)

    async def diagnose(self, community: str | None, alerts: str | None, language: Language) -> list[Problem]:
        return []

    def abilities(self, community: str) -> frozenset[Ability]:
        return frozenset()  # so the bot offers none of what follows

    async def delete(self, community: str, channel: str, message: str) -> None:
        raise PlatformError("A pipe cannot delete.")

    async def warn(self, community: str, channel: str, user: str, card: Card) -> None:
        raise PlatformError("A pipe cannot warn.")

    async def timeout(self, community: str, user: str, duration: timedelta | None) -> None:
        raise PlatformError("A pipe has no timeouts.")

    async def automod_rules(self, community: str) -> list[AutoModRule]:
        return []

    async def set_automod_rules(self, community: str, rules: Sequence[AutoModRule]) -> None:
        raise PlatformError("A pipe has no AutoMod.")


@hookimpl
def ingo_platforms() -> list[Platform]:
    return [Pipe()] if os.environ.get("PIPE_CHAT") else []
