"""What happens to a flagged message, who is exempt, and who moderates."""

import re

from ingo_bot.cards import Reply
from ingo_bot.commands.call import Call
from ingo_bot.commands.command import command
from ingo_bot.commands.parameter import SEVERITY, Parameter, parse_duration, plain
from ingo_bot.domain.config import ALL, MAX_STRIKE_DAYS, MAX_TIMEOUT_MINUTES, RULE_CATEGORIES, THRESHOLDS
from ingo_bot.errors import Refusal
from ingo_bot.views.policy import policy_cards
from ingo_lexicon.terms import Severity

ORDER = 8
MOST_STEPS = 10

CATEGORY = Parameter("category", choices=RULE_CATEGORIES)
CHANNEL = Parameter("channel", "channel")
PEOPLE = Parameter("user", "user"), Parameter("role", "role")
CHANGE = Parameter("change", choices=("add", "remove"))


@command("policy show")
async def show(call: Call) -> Reply:
    return Reply(policy_cards(call.community.config, call.say))


@command(
    "policy set",
    CATEGORY,
    CHANNEL,
    Parameter("action", choices=("off", "alert", "delete", "timeout")),
    Parameter("sensitivity", choices=tuple(THRESHOLDS)),
    SEVERITY,
)
async def set_rule(call: Call, category: str = ALL, channel: str = ALL, severity: str = "", **choices: str) -> Reply:
    mildest = {"severity": Severity[severity.upper()]} if severity else {}
    await call.policy.set_rule(category, channel, {**choices, **mildest})
    return await show.handler(call)


@command("policy reset", CATEGORY, CHANNEL)
async def reset_rule(call: Call, category: str = ALL, channel: str = ALL) -> Reply:
    await call.policy.reset_rule(category, channel)
    return await show.handler(call)


@command("policy exempt", *PEOPLE, CHANNEL, CHANGE)
async def exempt(call: Call, change: str = "add", **named: str) -> Reply:
    await call.policy.amend_list("exempt", change == "add", named)
    return await show.handler(call)


@command("policy moderators", *PEOPLE, CHANGE, access="admin")
async def moderators(call: Call, change: str = "add", **named: str) -> Reply:
    await call.policy.amend_list("moderators", change == "add", named)
    return await show.handler(call)


@command("policy timeout", Parameter("minutes", "number", required=True, most=MAX_TIMEOUT_MINUTES))
async def timeout(call: Call, minutes: int) -> Reply:
    await call.policy.set_timeout(minutes)
    return await show.handler(call)


@command(
    "policy strikes",
    Parameter("ladder", required=True, most=200, spaced=True),
    Parameter("days", "number", most=MAX_STRIKE_DAYS),
)
async def strikes(call: Call, ladder: str, days: int | None = None) -> Reply:
    steps = () if plain(ladder) == "off" else tuple(map(_minutes, re.split(r"[\s,、]+", plain(ladder).strip(",、"))))
    if len(steps) > MOST_STEPS:
        raise Refusal("bad_ladder")
    await call.policy.set_ladder(steps, days)
    return await show.handler(call)


def _minutes(step: str) -> int:
    """A step of the ladder; 0 is a warning."""
    if step in ("warn", "警告"):
        return 0
    if not (minutes := parse_duration(step)) or minutes > MAX_TIMEOUT_MINUTES:
        raise Refusal("bad_ladder")
    return minutes
