"""What the bot asks of a chat service."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import TYPE_CHECKING, Protocol

from ingo_bot.cards import Card
from ingo_bot.events import Language
from ingo_lexicon.errors import IngoError

if TYPE_CHECKING:
    from ingo_bot.bot import Bot


class Ability(StrEnum):
    DELETE = "delete"
    WARN = "warn"
    TIMEOUT = "timeout"
    AUTOMOD = "automod"


class PlatformError(IngoError):
    """The service refused or failed. `temporary` failures (429, 5xx, the network) are worth another try."""

    def __init__(
        self, message: str, *, japanese: str = "", temporary: bool = False, retry_after: float | None = None
    ) -> None:
        super().__init__(message, japanese=japanese)
        self.reasons: dict[Language, str] = {"en": message, "ja": japanese or message}
        self.temporary, self.retry_after = temporary, retry_after


class Unanswered(PlatformError):
    """A card or a warning was sent, and may or may not have arrived."""


@dataclass(frozen=True, slots=True)
class Problem:
    """A missing token, intent, scope or permission."""

    what: str
    fix: str
    blind: bool = False  # the bot cannot read messages


@dataclass(frozen=True, slots=True)
class AutoModRule:
    name: str
    keywords: tuple[str, ...]
    allowed: tuple[str, ...] = ()
    ours: bool = True  # created by this bot


class Platform(Protocol):
    """Every method but `abilities` may raise PlatformError."""

    name: str  # the prefix of its communities

    async def run(self, bot: "Bot") -> None:
        """Connect, and pass events to the bot until cancelled. A wrong token raises IngoError."""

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
        """Make the bot's own keyword rules exactly these."""
