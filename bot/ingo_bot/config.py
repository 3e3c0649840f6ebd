"""What a community's moderators have chosen, and the policy that follows from it."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel, ConfigDict

from ingo_bot.events import Language, Member, Post
from ingo_bot.settings import Settings
from ingo_filter.verdict import THRESHOLD
from ingo_lexicon.categories import CATEGORIES
from ingo_lexicon.terms import CUSTOM

ALL = "all"
MAX_TIMEOUT_MINUTES = 28 * 24 * 60  # Discord's limit
MAX_STRIKE_DAYS = 90
THRESHOLDS = {"low": 0.75, "normal": THRESHOLD, "high": 0.3}


class Rule(BaseModel):
    """What happens to a category in a channel. What it leaves unset comes from a wider rule."""

    model_config = ConfigDict(frozen=True)

    category: str = ALL
    channel: str = ALL
    action: Literal["off", "alert", "delete", "timeout"] | None = None
    sensitivity: str | None = None


class Config(BaseModel):
    model_config = ConfigDict(frozen=True)

    alerts: str | None = None  # the moderators' channel
    language: Language | None = None
    collecting_since: float | None = None
    paused_until: float = 0
    moderators: frozenset[tuple[str, str]] = frozenset()  # ("user" or "role", id)
    exempt: frozenset[tuple[str, str]] = frozenset()  # ("user", "role" or "channel", id)
    rules: tuple[Rule, ...] = ()
    timeout_minutes: int = 60
    ladder: tuple[int, ...] = ()  # minutes of timeout for each strike; 0 is a warning
    strike_days: int = 30

    def learning(self, settings: Settings, community: str) -> bool:
        return self.collecting_since is not None and settings.may_learn(community)

    def is_moderator(self, member: Member) -> bool:
        return not member.outsider and (member.admin or _names(self.moderators, member))

    def ignores(self, post: Post) -> bool:
        # Moderators must be able to discuss codewords in their own channel.
        if self.alerts in post.channels and self.is_moderator(post.author):
            return True
        return _names(self.exempt, post.author) or any(("channel", c) in self.exempt for c in post.channels)

    def action(self, category: str, channels: Sequence[str]) -> str:
        return next((rule.action for rule in self._rules_for(category, channels) if rule.action), "alert")

    def threshold(self, category: str, channels: Sequence[str]) -> float:
        if self.action(category, channels) == "off":
            return math.inf
        return THRESHOLDS[next((r.sensitivity for r in self._rules_for(category, channels) if r.sensitivity), "normal")]

    def _rules_for(self, category: str, channels: Sequence[str]) -> Iterator[Rule]:
        """The nearest channel's rules first and, within a channel, the category's own before the one for all."""
        own = category if category in CATEGORIES else CUSTOM  # a lexicon file may bring categories of its own
        for channel in (*channels, ALL):
            for name in (own, ALL):
                yield from (rule for rule in self.rules if rule.channel == channel and rule.category == name)


def _names(listed: frozenset[tuple[str, str]], member: Member) -> bool:
    return bool(listed) and (("user", member.id) in listed or any(("role", role) in listed for role in member.roles))
