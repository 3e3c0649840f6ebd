"""Choosing where cards go, and who is pinged for them."""

from collections.abc import Sequence
from dataclasses import dataclass

from ingo_bot.domain.case import SPAM, WELFARE
from ingo_bot.domain.config import ALL, Config, Ping, Route
from ingo_bot.errors import Refusal
from ingo_bot.services.access import can_read, require_private
from ingo_bot.services.community import Community
from ingo_lexicon.terms import Severity

# What a ping is for unless a category is named, and from which severity. Spam of high severity is a raid.
URGENT = {WELFARE: Severity.LOW, "grooming": Severity.LOW, "threat": Severity.LOW, SPAM: Severity.HIGH}
MOST_ROUTES, MOST_PINGS = 50, 50


@dataclass
class AlertService:
    community: Community
    user: str

    async def route(self, category: str, channel: str, to: str | None) -> None:
        """Send the cards of a category or a channel elsewhere or, given None, to the alerts channel again."""
        if to:
            await require_private(self.community, to)
            if channel != ALL and not await can_read(self.community, self.user, channel):
                raise Refusal("cannot_read")

        def change(config: Config) -> dict[str, object]:
            others = tuple(route for route in config.routes if (route.category, route.channel) != (category, channel))
            if not to and others == config.routes:
                raise Refusal("no_route")
            if to and len(others) >= MOST_ROUTES:
                raise Refusal("too_many_rules", most=MOST_ROUTES)
            return {
                "routes": (*others, Route(category=category, channel=channel, to=to, admin=self.user)) if to else others
            }

        source = category if channel == ALL else f"{category} channel:{channel}"
        await self.community.configure(self.user, "route", f"{source} → {f'channel:{to}' if to else '–'}", change)

    async def ping(
        self, targets: Sequence[tuple[str, str]], category: str | None, severity: Severity, add: bool
    ) -> None:
        """Add or remove pings of each ("user" or "role", id). With no category: the urgent ones, or all to remove."""
        if not targets:
            raise Refusal("name_user_or_role")
        categories = {category: severity} if category else URGENT
        new = [
            Ping.model_validate({"kind": kind, "id": id, "category": name, "severity": max(severity, mildest)})
            for kind, id in (targets if add else ())
            for name, mildest in categories.items()
        ]

        def is_replaced(ping: Ping) -> bool:
            return (ping.kind, ping.id) in targets and (ping.category in categories or not (add or category))

        def change(config: Config) -> dict[str, object]:
            if len(pings := (*(ping for ping in config.pings if not is_replaced(ping)), *new)) > MOST_PINGS:
                raise Refusal("too_many_rules", most=MOST_PINGS)
            return {"pings": pings}

        words = ["add" if add else "remove", *(f"{kind}:{id}" for kind, id in targets), category or ""]
        await self.community.configure(self.user, "ping", " ".join(words).strip(), change)
