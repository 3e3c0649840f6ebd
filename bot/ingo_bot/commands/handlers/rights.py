"""What any member can do: appeal, and be forgotten."""

from ingo_bot.cards import Reply
from ingo_bot.commands.call import Call
from ingo_bot.commands.command import click, command
from ingo_bot.commands.parameter import Parameter
from ingo_bot.domain.handle import Handle

ORDER = 20


@command("appeal", Parameter("reason", most=900), access="anyone")
async def appeal(call: Call, case: Handle | None = None, reason: str = "") -> Reply:
    await call.cases.appeal(reason, case)
    return call.done("appeal.sent" if reason else "appeal.sent_bare")


appeal_from_warning = click("appeal", Handle.parse, access="anyone")(appeal.handler)


@command("forget-me", access="anyone")
async def forget_me(call: Call) -> Reply:
    return call.done("forgotten", count=await call.services.privacy.forget(call.community, call.user))
