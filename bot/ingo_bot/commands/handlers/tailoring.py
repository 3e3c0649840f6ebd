"""Fitting ingo to a community: its kind, who is pinged, where cards go, its help lines, and which channels it joins."""

from ingo_bot.cards import Reply
from ingo_bot.commands.call import Call
from ingo_bot.commands.command import SECOND, click, command
from ingo_bot.commands.handlers import policy
from ingo_bot.commands.parameter import SEVERITY, Parameter, plain
from ingo_bot.domain.config import ALL
from ingo_bot.domain.presets import PRESETS
from ingo_bot.services.alerts import AlertService
from ingo_bot.services.channels import ChannelService
from ingo_bot.views.direct import support_card
from ingo_lexicon.terms import Severity

ORDER = 11
_KIND = Parameter("kind", required=True, choices=tuple(PRESETS))


@command("preset", _KIND, root=SECOND)
async def preset(call: Call, kind: str) -> Reply:
    await call.policy.apply_preset(kind)
    return await policy.show.handler(call)


choose_preset = click("preset", _KIND.convert)(preset.handler)


@command("ping", *policy.PEOPLE, policy.CATEGORY, SEVERITY, policy.CHANGE, root=SECOND)
async def ping(
    call: Call, category: str | None = None, severity: str = "low", change: str = "add", **named: str
) -> Reply:
    service = AlertService(call.community, call.user)
    await service.ping(list(named.items()), category, Severity[severity.upper()], change == "add")
    return await policy.show.handler(call)


@click("ping", str)
async def ping_for_urgent_cases(call: Call, whom: str) -> Reply:
    targets = sorted(call.community.config.moderators) if whom == "moderators" else [("user", call.user)]
    await AlertService(call.community, call.user).ping(targets, None, Severity.LOW, True)
    return await policy.show.handler(call)


@command(
    "route",
    Parameter("to", "channel"),
    policy.CATEGORY,
    Parameter("channel", "channel", named=True),
    access="admin",
    root=SECOND,
)
async def route(call: Call, to: str | None = None, category: str = ALL, channel: str = ALL) -> Reply:
    await AlertService(call.community, call.user).route(category, channel, to)
    await call.services.outbox.resume(call.community.id)
    return await policy.show.handler(call)


@command("helplines", Parameter("text", most=1000), root=SECOND)
async def helplines(call: Call, text: str = "") -> Reply:
    if text:  # a field on Discord has one line
        lines = "\n".join(line.strip() for line in text.split("|"))
        await call.policy.set("helplines", "", help_lines=None if plain(text) == "default" else lines)
    return Reply((*call.done("support.preview").cards, support_card(call.community.config.help_lines, call.say)))


@command("join", Parameter("state", choices=("on", "off")), access="admin", root=SECOND)
async def join(call: Call, state: str = "on") -> Reply:
    count = await ChannelService(call.community, call.user).join_public(state == "on")
    return call.done(f"join.{state}", count=count)


join_from_setup = click("join", access="admin")(join.handler)
