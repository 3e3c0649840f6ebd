"""What the bot asks of a chat service: `Platform`, and the optional protocols below it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any, Protocol, runtime_checkable

from ingo_bot.cards import Card, Ref
from ingo_bot.events import Language, Post
from ingo_lexicon.catalogue import LOCALES, Phrase, translate
from ingo_lexicon.errors import IngoError


class Ability(StrEnum):
    DELETE = "delete"
    WARN = "warn"
    TIMEOUT = "timeout"
    AUTOMOD = "automod"
    KICK = "kick"
    BAN = "ban"
    SLOW_MODE = "slow_mode"
    CONTEXT = "context"
    JOIN = "join"


class PlatformError(IngoError):
    """The service refused or failed. `temporary` failures (429, 5xx, the network) are worth another try."""

    def __init__(self, message: str | Phrase, *, temporary: bool = False, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.reasons = {locale: translate(message, locale) for locale in LOCALES}
        self.temporary, self.retry_after = temporary, retry_after


class Unanswered(PlatformError):
    """A card or a warning was sent, and may or may not have arrived."""


@dataclass(frozen=True, slots=True)
class Problem:
    """A missing token, intent, scope or permission."""

    what: str
    fix: str
    blind: bool = False  # the bot cannot read messages
    optional: bool = False  # only an optional feature lacks it, so `ingo doctor` still passes


@dataclass(frozen=True, slots=True)
class AutoModRule:
    name: str
    keywords: tuple[str, ...]
    allowed: tuple[str, ...] = ()
    ours: bool = True  # created by this bot
    patterns: tuple[str, ...] = ()  # regular expressions
    enabled: bool = True


class Platform(Protocol):
    """Every method but `abilities` may raise PlatformError, here and in the optional protocols."""

    name: str  # the prefix of its communities

    async def run(self, bot: Any) -> None:
        """Connect, and pass events to `bot`, an `ingo_bot.bot.Bot`, until cancelled.

        A wrong token raises IngoError. After a temporary PlatformError, this is called again.
        """

    def abilities(self, community: str) -> frozenset[Ability]:
        """What will work there, as far as is known without a request."""

    async def diagnose(self, community: str | None, alerts: str | None, language: Language) -> list[Problem]:
        """What is missing in a community and its alerts channel or, given None and not running, in the whole app."""

    async def post(self, community: str, channel: str, card: Card, key: str) -> str:
        """Post a card and return its id. `key` is the same when the same post is tried again."""

    async def find(
        self, community: str, channel: str, card: Card, key: str, after: datetime, before: datetime
    ) -> str | None:
        """The id of a card whose post was cut off between these times, if it arrived. It may have changed since."""

    async def update(self, community: str, channel: str, message: str, card: Card) -> None: ...

    async def delete(self, community: str, channel: str, message: str) -> None:
        """Delete a member's message. One that is already gone is no error."""

    async def warn(self, community: str, channel: str, user: str, card: Card) -> None:
        """Show a card to a member, as privately as the service allows. Its buttons work for them."""

    async def timeout(self, community: str, user: str, duration: timedelta | None) -> None:
        """Time a member out or, given None, lift it."""

    async def automod_rules(self, community: str) -> list[AutoModRule]:
        """Every keyword rule of the community."""

    async def set_automod_rules(self, community: str, rules: Sequence[AutoModRule]) -> None:
        """Give the bot's own rules exactly these keywords. What moderators have added to those rules stays."""


@runtime_checkable
class Connection(Protocol):
    """For /health. A platform without it counts as connected while it runs."""

    def is_connected(self) -> bool: ...


@runtime_checkable
class ChannelAccess(Protocol):
    """Who can read what. On a platform without it, every moderator can read every channel."""

    async def readable(self, community: str, channels: Collection[str], reader: Ref) -> set[str]:
        """Those of `channels` that a user can read or, given a channel, that all who read it can.

        A channel that is gone, or of which this cannot be told, is left out.
        """

    async def is_public(self, community: str, channel: str) -> bool:
        """Whether every member, or anyone from outside the community, can read a channel."""


@runtime_checkable
class AdminList(Protocol):
    async def admins(self, community: str) -> set[str]:
        """The ids of the admins that the service will name, or of roles that make others admins. It need not be all."""


@runtime_checkable
class Hierarchy(Protocol):
    async def outranks(self, community: str, moderator: str, user: str) -> bool:
        """Whether a moderator stands above a user in the role hierarchy. One who has left stands below everyone."""

    async def is_below_bot(self, community: str, user: str) -> bool:
        """Whether the bot stands high enough to remove a user."""


@runtime_checkable
class MemberRemoval(Protocol):
    """For Ability.KICK and Ability.BAN."""

    async def kick(self, community: str, user: str) -> None: ...

    async def ban(self, community: str, user: str, purge: timedelta) -> None:
        """Ban a user, who need not be a member any more, and delete their messages of the last `purge`."""

    async def unban(self, community: str, user: str) -> None:
        """Lift a ban. One that is already lifted is no error."""


@runtime_checkable
class Sanctions(Protocol):
    """What is in force now. Moderators also set and lift timeouts and bans without the bot."""

    async def timed_out_until(self, community: str, user: str) -> datetime | None: ...

    async def is_banned(self, community: str, user: str) -> bool: ...


@runtime_checkable
class BulkDeletion(Protocol):
    async def delete_many(self, community: str, channel: str, messages: Collection[str]) -> None:
        """Delete members' messages in as few requests as the service allows. One that is gone is no error."""


@runtime_checkable
class SlowMode(Protocol):
    """For Ability.SLOW_MODE."""

    async def slow_mode(self, community: str, channel: str) -> int:
        """The seconds that a member must wait between messages; 0 when slow mode is off."""

    async def set_slow_mode(self, community: str, channel: str, seconds: int) -> None: ...


@runtime_checkable
class MessageHistory(Protocol):
    """For Ability.CONTEXT."""

    async def messages_before(self, community: str, channel: str, message: str, link: str, limit: int) -> list[Post]:
        """Fetch the last `limit` messages before one that may be gone, oldest first. `link` is that Post's."""


@runtime_checkable
class ChannelJoining(Protocol):
    """For Ability.JOIN, where the bot reads only the channels that it is in."""

    async def join(self, community: str, channel: str | None) -> int:
        """Join a public channel or, given None, all of them. Returns how many it newly joined."""


@runtime_checkable
class InviteLookup(Protocol):
    """Without it, every invite is taken to lead to another community."""

    async def is_own_invite(self, community: str, link: str) -> bool:
        """Whether a link such as discord.gg/abc, which has no scheme, invites to this community."""


_PROTOCOLS: dict[Ability, type] = {
    Ability.KICK: MemberRemoval,
    Ability.BAN: MemberRemoval,
    Ability.SLOW_MODE: SlowMode,
    Ability.CONTEXT: MessageHistory,
    Ability.JOIN: ChannelJoining,
}


def implemented(platform: Platform) -> frozenset[Ability]:
    """The abilities for which a platform has the methods."""
    return frozenset(ability for ability in Ability if isinstance(platform, _PROTOCOLS.get(ability, object)))
