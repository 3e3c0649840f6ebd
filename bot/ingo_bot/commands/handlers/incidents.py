"""The buttons on an incident's card."""

from ingo_bot.cards import Reply
from ingo_bot.commands.call import Call
from ingo_bot.commands.command import click
from ingo_bot.domain.handle import Handle
from ingo_bot.services.cases.incidents import REVIEWED_FIRST, IncidentService
from ingo_bot.services.channels import ChannelService
from ingo_bot.views.incidents import review_cards, slow_mode_card

ORDER = 2


@click("batch", Handle.parse, int, str)
async def choose(call: Call, first: Handle, revision: int, choice: str) -> Reply:
    if choice not in REVIEWED_FIRST:
        return await apply.handler(call, first, revision, choice, None)
    review = await IncidentService(call.cases).review(first, revision, choice)
    return Reply(tuple(review_cards(review, choice, f"batch:{first}:{revision}:{choice}", call.say)))


@click("batch", Handle.parse, int, str, int, int)
async def apply(call: Call, first: Handle, revision: int, choice: str, last: int | None, listed: int = 0) -> Reply:
    return call.done(
        "batch.done", count=await IncidentService(call.cases).decide(first, revision, choice, last, listed)
    )


@click("slow", Handle.parse)
async def slow_down(call: Call, first: Handle) -> Reply:
    cases = await IncidentService(call.cases).members(first)
    return Reply((slow_mode_card(await ChannelService(call.community, call.user).slow_down(cases), call.say),))
