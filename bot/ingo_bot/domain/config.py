"""What a community's moderators have chosen, and the policy that follows from it."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from pydantic import BaseModel, ConfigDict

from ingo_bot.cards import Ref
from ingo_bot.domain.case import SPAM, WELFARE, Case
from ingo_bot.events import Language, Member, Post
from ingo_bot.settings import Settings
from ingo_filter.verdict import THRESHOLD
from ingo_lexicon.categories import CATEGORIES
from ingo_lexicon.terms import CUSTOM, Severity

ALL = "all"
RULE_CATEGORIES = (ALL, *CATEGORIES, CUSTOM)
MAX_TIMEOUT_MINUTES = 28 * 24 * 60  # Discord's limit
MAX_STRIKE_DAYS = 90
THRESHOLDS = {"low": 0.75, "normal": THRESHOLD, "high": 0.3}  # by sensitivity; set by hand
_ONCE_CUSTOM = ("scam", "welfare", "grooming", "privacy", SPAM)  # built in since stored policies were first written


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Rule(_Frozen):
    """What happens to a category in a channel. What it leaves unset comes from a wider rule."""

    category: str = ALL
    channel: str = ALL
    action: Literal["off", "alert", "delete", "timeout"] | None = None
    sensitivity: str | None = None
    severity: Severity | None = None  # milder findings pass


class Route(_Frozen):
    """Where the cards of a category or a channel go, in place of the alerts channel."""

    category: str = ALL
    channel: str = ALL
    to: str
    admin: str  # who chose it; cards there quote every channel that this admin can read


class Ping(_Frozen):
    """Who is notified of new cases in a category, from a severity up."""

    kind: Literal["user", "role"]
    id: str
    category: str = ALL
    severity: Severity = Severity.LOW


class Config(_Frozen):
    alerts: str | None = None  # the moderators' channel
    language: Language | None = None
    timezone: str | None = None
    collecting_since: float | None = None
    collecting_untrained: bool = False  # collection was turned on where training is not allowed
    paused_until: float = 0
    moderators: frozenset[tuple[str, str]] = frozenset()  # ("user" or "role", id)
    exempt: frozenset[tuple[str, str]] = frozenset()  # ("user", "role" or "channel", id)
    rules: tuple[Rule, ...] = ()
    preset: str | None = None  # the kind of community, whose rules were added to `rules`
    routes: tuple[Route, ...] = ()
    pings: tuple[Ping, ...] = ()
    timeout_minutes: int = 60
    ladder: tuple[int, ...] = ()  # minutes of timeout for each strike; 0 is a warning
    strike_days: int = 30
    help_lines: str | None = None  # in place of the language's own
    joins_channels: bool = False

    def collects(self, settings: Settings, community: str) -> bool:
        """Whether messages may be stored. Consent given for training lapses with the permission to train."""
        return self.collecting_since is not None and (settings.may_learn(community) or self.collecting_untrained)

    def trains(self, settings: Settings, community: str) -> bool:
        """Whether anything may be fitted to messages or decisions."""
        return self.collecting_since is not None and settings.may_learn(community)

    def is_moderator(self, member: Member) -> bool:
        return not member.outsider and (member.admin or _names(self.moderators, member))

    def ignores(self, post: Post) -> bool:
        """Whether a post is exempt, or is a moderator's own in a channel of cards, where they discuss codewords."""
        among_cards = self.alerts in post.channels or any(route.to in post.channels for route in self.routes)
        if among_cards and self.is_moderator(post.author):
            return True
        return _names(self.exempt, post.author) or any(("channel", c) in self.exempt for c in post.channels)

    def governing(self, category: str, is_own_term: Callable[[], bool]) -> str:
        """The category whose rules apply. A community's own `scam` terms, say, stay `custom` until a rule names it."""
        unruled = category in _ONCE_CUSTOM and all(rule.category != category for rule in self.rules)
        return CUSTOM if unruled and is_own_term() else category

    def action(self, category: str, channels: Sequence[str]) -> str:
        """Off, alert, delete or timeout. Only a rule that names spam punishes it, since no listed term is behind it."""
        rule = next((rule for rule in self._rules_for(category, channels) if rule.action), None)
        if not (rule and rule.action) or (category == SPAM and rule.category == ALL and rule.action != "off"):
            return "alert"
        return rule.action

    def passes(self, category: str, severity: Severity, channels: Sequence[str]) -> bool:
        """Whether the rules let such a finding pass, whatever its score."""
        mildest = next((rule.severity for rule in self._rules_for(category, channels) if rule.severity), Severity.LOW)
        return severity < mildest or self.action(category, channels) == "off"

    def threshold(self, category: str, severity: Severity, channels: Sequence[str]) -> float:
        """The score from which a finding flags its message."""
        if self.passes(category, severity, channels):
            return math.inf
        rules = self._rules_for(category, channels)
        return THRESHOLDS[next((rule.sensitivity for rule in rules if rule.sensitivity), "normal")]

    def route(self, case: Case) -> Route | None:
        """The route that a case's card takes, if any applies."""
        for_welfare = WELFARE in case.also and any(route.category == WELFARE for route in self.routes)
        scopes = _scopes(WELFARE if for_welfare else case.category, (case.channel, *case.parents))
        return next((r for scope in scopes for r in self.routes if (r.category, r.channel) == scope), None)

    def may_share_card(self, case: Case) -> bool:
        """False for a call for help, and for a case that is routed to a channel of its own."""
        route = self.route(case)
        return WELFARE not in case.categories and (route is None or route.to == self.alerts)

    def pinged(self, case: Case) -> list[Ref]:
        """Who is to be notified of a case."""
        wanted = {ALL, *map(_rule_category, case.categories)}
        return [Ref(p.kind, p.id) for p in self.pings if p.category in wanted and case.severity >= p.severity]

    def _rules_for(self, category: str, channels: Sequence[str]) -> Iterator[Rule]:
        for scope in _scopes(category, channels):
            yield from (rule for rule in self.rules if (rule.category, rule.channel) == scope)


def _scopes(category: str, channels: Sequence[str]) -> list[tuple[str, str]]:
    """(category, channel) in order of precedence: the nearest channel first and, within it, the category before all."""
    return [(name, channel) for channel in (*channels, ALL) for name in (_rule_category(category), ALL)]


def _rule_category(category: str) -> str:
    """A lexicon file may bring categories of its own, which count as `custom`."""
    return category if category in RULE_CATEGORIES else CUSTOM


def _names(listed: frozenset[tuple[str, str]], member: Member) -> bool:
    return bool(listed) and (("user", member.id) in listed or any(("role", role) in listed for role in member.roles))
