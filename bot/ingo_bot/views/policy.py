"""The cards of a community's policy."""

from collections.abc import Iterator

from ingo_bot.cards import Card, Field, Ref
from ingo_bot.domain.config import ALL, Config
from ingo_bot.wording import Wording

FIELDS_A_CARD = 20


def policy_cards(config: Config, say: Wording) -> tuple[Card, ...]:
    fields = list(_rules(config, say))
    more = (
        Card(say("policy.rules"), fields=tuple(fields[at : at + FIELDS_A_CARD]))
        for at in range(0, len(fields), FIELDS_A_CARD)
    )
    return (Card(say("policy.title"), say("policy.text"), fields=tuple(_overview(config, say))), *more)


def _overview(config: Config, say: Wording) -> Iterator[Field]:
    def refs(listed: frozenset[tuple[str, str]]) -> tuple[Ref, ...]:
        return tuple(Ref(kind, id) for kind in ("role", "user", "channel") for k, id in sorted(listed) if k == kind)

    steps = (say("policy.timeout_for", time=say.duration(m)) if m else say("action.warn") for m in config.ladder)
    ladder = say("policy.ladder", steps=" → ".join(steps), days=config.strike_days)
    if config.preset:
        yield Field(say("policy.preset"), say.name("kind", config.preset))
    yield Field(say("policy.moderators"), (say("policy.admins"), *refs(config.moderators)))
    yield Field(say("policy.exempt"), refs(config.exempt) or say("policy.none"))
    yield Field(say("policy.timeout"), say.duration(config.timeout_minutes))
    yield Field(say("policy.strikes"), ladder if config.ladder else say("policy.none"))


def _rules(config: Config, say: Wording) -> Iterator[Field]:
    def field(kind: str, category: str, source: str | Ref, effect: str | Ref) -> Field:
        return Field(say(f"policy.{kind}", category=say.name("category", category)), (source, "→", effect))

    def where(channel: str) -> str | Ref:
        return say("policy.everywhere") if channel == ALL else Ref("channel", channel)

    for rule in config.rules:
        effects = [
            rule.action and say(f"action.{rule.action}"),
            rule.sensitivity and say("policy.sensitivity", level=say.name("sensitivity", rule.sensitivity)),
            rule.severity and say("policy.from_severity", level=say.name("severity", rule.severity)),
        ]
        yield field("rule", rule.category, where(rule.channel), say.join(str(effect) for effect in effects if effect))
    for route in config.routes:
        yield field("route", route.category, where(route.channel), Ref("channel", route.to))
    for ping in config.pings:
        severity = say("policy.from_severity", level=say.name("severity", ping.severity))
        yield field("ping", ping.category, severity, Ref(ping.kind, ping.id))
