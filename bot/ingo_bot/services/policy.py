"""Changing what a community's moderators have chosen: set-up, rules, exemptions, strikes and the pause."""

from dataclasses import dataclass
from typing import Any

from ingo_bot.clock import MINUTE
from ingo_bot.domain.config import ALL, Config, Rule
from ingo_bot.domain.presets import with_preset
from ingo_bot.errors import Refusal
from ingo_bot.services.access import require_private
from ingo_bot.services.community import Community
from ingo_bot.settings import timezone_named

MOST_RULES = 200
FOREVER = 2.0**40  # when a pause with no end runs out


@dataclass
class PolicyService:
    community: Community
    user: str

    async def set_up(self, alerts: str, language: str, timezone: str | None) -> None:
        await require_private(self.community, alerts)
        try:
            chosen = {"alerts": alerts, "language": language} | (
                {"timezone": timezone_named(timezone)} if timezone else {}
            )
        except ValueError:
            raise Refusal("bad_timezone", value=timezone) from None
        await self.set("setup", f"channel:{' '.join(chosen.values())}", **chosen)

    async def pause(self, paused: bool, minutes: int = 0) -> None:
        until = (self.community.now() + minutes * MINUTE if minutes else FOREVER) if paused else 0
        await self.set("pause", f"{'on' if paused else 'off'} {minutes or ''}".strip(), paused_until=until)

    async def set_rule(self, category: str, channel: str, choices: dict[str, Any]) -> None:
        """Set some fields of the rule for a category in a channel."""
        if not choices:
            raise Refusal("empty_rule")
        if choices.get("action") in ("delete", "timeout"):
            self.require(choices["action"])

        def change(config: Config) -> dict[str, object]:
            others = _other_rules(config, category, channel)
            if len(others) >= MOST_RULES:
                raise Refusal("too_many_rules", most=MOST_RULES)
            rule = next((rule for rule in config.rules if rule not in others), Rule(category=category, channel=channel))
            return {"rules": (*others, rule.model_copy(update=choices))}

        detail = " ".join([_scope(category, channel), *map(str, choices.values())])
        await self.community.configure(self.user, "policy", detail, change)

    async def reset_rule(self, category: str, channel: str) -> None:
        def change(config: Config) -> dict[str, object]:
            if (others := _other_rules(config, category, channel)) == config.rules:
                raise Refusal("no_rule")
            return {"rules": others}

        await self.community.configure(self.user, "policy", f"{_scope(category, channel)} reset", change)

    async def apply_preset(self, kind: str) -> None:
        def change(config: Config) -> dict[str, object]:
            return {"preset": kind, "rules": with_preset(config.rules, config.preset, kind)}

        await self.community.configure(self.user, "policy", kind, change)

    async def amend_list(self, name: str, add: bool, named: dict[str, str]) -> None:
        """Add to or remove from `exempt` or `moderators`. `named` has an id for each of user, role and channel."""
        if not named:
            raise Refusal("name_someone")

        def change(config: Config) -> dict[str, object]:
            listed = getattr(config, name)
            return {name: listed.union(named.items()) if add else listed.difference(named.items())}

        detail = " ".join(["add" if add else "remove", *(f"{kind}:{id}" for kind, id in named.items())])
        await self.community.configure(self.user, name, detail, change)

    async def set_timeout(self, minutes: int) -> None:
        self.require("timeout")
        await self.set("policy", f"timeout {minutes}m", timeout_minutes=minutes)

    async def set_ladder(self, steps: tuple[int, ...], days: int | None) -> None:
        for minutes in steps:
            self.require("timeout" if minutes else "warn")
        detail = ",".join(f"{minutes}m" if minutes else "warn" for minutes in steps) or "off"
        await self.set(
            "policy", f"strikes {detail}", ladder=steps, strike_days=days or self.community.config.strike_days
        )

    async def set(self, event: str, detail: str, /, **fields: object) -> None:
        await self.community.configure(self.user, event, detail, lambda _: fields)

    def require(self, ability: str) -> None:
        if ability not in self.community.abilities:
            raise Refusal(f"cannot_{ability}")


def _scope(category: str, channel: str) -> str:
    """As the log writes it."""
    return category if channel == ALL else f"{category} channel:{channel}"


def _other_rules(config: Config, category: str, channel: str) -> tuple[Rule, ...]:
    return tuple(rule for rule in config.rules if (rule.category, rule.channel) != (category, channel))
