"""What happens to a flagged message, who is exempt, and who moderates."""

import re
from collections.abc import Iterator

from ingo_bot.cards import Card, Field, Ref, Reply
from ingo_bot.commands.command import Call, Parameter, command, plain
from ingo_bot.config import ALL, MAX_STRIKE_DAYS, MAX_TIMEOUT_MINUTES, THRESHOLDS, Config, Rule
from ingo_bot.errors import Refusal
from ingo_bot.wording import Wording
from ingo_lexicon.categories import CATEGORIES
from ingo_lexicon.terms import CUSTOM

MOST_RULES = 200
MOST_STEPS = 10
RULES_A_CARD = 20
_MINUTES = {"m": 1, "h": 60, "d": 1440, "分": 1, "時間": 60, "日": 1440}
_STEP = re.compile(rf"(\d{{1,6}})({'|'.join(_MINUTES)})")

_CATEGORY = Parameter("category", choices=(ALL, *CATEGORIES, CUSTOM))
_CHANNEL = Parameter("channel", "channel")
_PEOPLE = Parameter("user", "user"), Parameter("role", "role")
_CHANGE = Parameter("change", choices=("add", "remove"))


@command("policy show")
async def show(call: Call) -> Reply:
    say, config = call.say, call.community.config
    rules = [_rule_field(rule, say) for rule in config.rules]
    more = [Card(fields=tuple(rules[at : at + RULES_A_CARD])) for at in range(0, len(rules), RULES_A_CARD)]
    return Reply((Card(say("policy.title"), say("policy.text"), fields=tuple(_fields(config, say))), *more))


@command(
    "policy set",
    _CATEGORY,
    _CHANNEL,
    Parameter("action", choices=("off", "alert", "delete", "timeout")),
    Parameter("sensitivity", choices=tuple(THRESHOLDS)),
)
async def set_rule(call: Call, category: str = ALL, channel: str = ALL, **choices: str) -> Reply:
    if not choices:
        raise Refusal("empty_rule")
    if choices.get("action") in ("delete", "timeout"):
        _require(call, choices["action"])

    def change(config: Config) -> dict[str, object]:
        others = _other_rules(config, category, channel)
        if len(others) >= MOST_RULES:
            raise Refusal("too_many_rules", most=MOST_RULES)
        rule = next((rule for rule in config.rules if rule not in others), Rule(category=category, channel=channel))
        return {"rules": (*others, rule.model_copy(update=choices))}

    await call.community.configure(
        call.user, "policy", " ".join([_scope(category, channel), *choices.values()]), change
    )
    return await show.handler(call)


@command("policy reset", _CATEGORY, _CHANNEL)
async def reset_rule(call: Call, category: str = ALL, channel: str = ALL) -> Reply:
    def change(config: Config) -> dict[str, object]:
        if (others := _other_rules(config, category, channel)) == config.rules:
            raise Refusal("no_rule")
        return {"rules": others}

    await call.community.configure(call.user, "policy", f"{_scope(category, channel)} reset", change)
    return await show.handler(call)


@command("policy exempt", *_PEOPLE, _CHANNEL, _CHANGE)
async def exempt(call: Call, change: str = "add", **named: str) -> Reply:
    return await _amend(call, "exempt", change, named)


@command("policy moderators", *_PEOPLE, _CHANGE, access="admin")
async def moderators(call: Call, change: str = "add", **named: str) -> Reply:
    return await _amend(call, "moderators", change, named)


@command("policy timeout", Parameter("minutes", "number", required=True, most=MAX_TIMEOUT_MINUTES))
async def timeout(call: Call, minutes: int) -> Reply:
    _require(call, "timeout")
    await call.community.configure(call.user, "policy", f"timeout {minutes}m", lambda _: {"timeout_minutes": minutes})
    return await show.handler(call)


@command(
    "policy strikes",
    Parameter("ladder", required=True, most=200, spaced=True),
    Parameter("days", "number", most=MAX_STRIKE_DAYS),
)
async def strikes(call: Call, ladder: str, days: int = 0) -> Reply:
    steps = () if plain(ladder) == "off" else tuple(map(_minutes, re.split(r"[\s,、]+", plain(ladder).strip(",、"))))
    if len(steps) > MOST_STEPS:
        raise Refusal("bad_ladder")
    for minutes in steps:
        _require(call, "timeout" if minutes else "warn")
    await call.community.configure(
        call.user, "policy", f"strikes {ladder}", lambda c: {"ladder": steps, "strike_days": days or c.strike_days}
    )
    return await show.handler(call)


async def _amend(call: Call, name: str, change: str, named: dict[str, str]) -> Reply:
    if not named:
        raise Refusal("name_someone")

    def amended(config: Config) -> dict[str, object]:
        listed = getattr(config, name)
        return {name: listed.union(named.items()) if change == "add" else listed.difference(named.items())}

    detail = " ".join([change, *(f"{kind}:{id}" for kind, id in named.items())])
    await call.community.configure(call.user, name, detail, amended)
    return await show.handler(call)


def _require(call: Call, action: str) -> None:
    if action not in call.community.abilities:
        raise Refusal(f"cannot_{action}")


def _minutes(step: str) -> int:
    if step in ("warn", "警告"):
        return 0
    match = _STEP.fullmatch(step)
    if not match or not 0 < (minutes := int(match[1]) * _MINUTES[match[2]]) <= MAX_TIMEOUT_MINUTES:
        raise Refusal("bad_ladder")
    return minutes


def _scope(category: str, channel: str) -> str:
    return category if channel == ALL else f"{category} channel:{channel}"


def _other_rules(config: Config, category: str, channel: str) -> tuple[Rule, ...]:
    return tuple(rule for rule in config.rules if (rule.category, rule.channel) != (category, channel))


def _rule_field(rule: Rule, say: Wording) -> Field:
    where = say("policy.everywhere") if rule.channel == ALL else Ref("channel", rule.channel)
    effects = [say(f"action.{rule.action}")] if rule.action else []
    if rule.sensitivity:
        effects.append(say("policy.sensitivity", level=say(f"sensitivity.{rule.sensitivity}")))
    return Field(say("policy.rule", category=say.name("category", rule.category)), (where, "→", say.join(effects)))


def _fields(config: Config, say: Wording) -> Iterator[Field]:
    def refs(listed: frozenset[tuple[str, str]]) -> tuple[Ref, ...]:
        return tuple(Ref(kind, id) for kind in ("role", "user", "channel") for k, id in sorted(listed) if k == kind)

    steps = (say("policy.timeout_for", time=say.duration(m)) if m else say("action.warn") for m in config.ladder)
    ladder = (
        say("policy.ladder", steps=" → ".join(steps), days=config.strike_days) if config.ladder else say("policy.none")
    )
    yield Field(say("policy.moderators"), (say("policy.admins"), *refs(config.moderators)))
    yield Field(say("policy.exempt"), refs(config.exempt) or say("policy.none"))
    yield Field(say("policy.timeout"), say.duration(config.timeout_minutes))
    yield Field(say("policy.strikes"), ladder)
