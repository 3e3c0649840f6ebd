"""The queue of cases, the buttons on their cards, and what the decisions say about each term."""

from ingo_bot.cards import Button, Card, Field, Ref, Reply
from ingo_bot.commands.call import Call
from ingo_bot.commands.command import click, command
from ingo_bot.commands.handlers import lexicon
from ingo_bot.commands.parameter import PAGE
from ingo_bot.domain.handle import Handle
from ingo_bot.services.cases.tuning import NoisyTerm, TuningService
from ingo_bot.services.lexicon.service import Changed
from ingo_bot.views.cases import context_card, private_card
from ingo_bot.views.lexicon import entry_card
from ingo_bot.views.parts import page_footer, shorten
from ingo_bot.views.status import statistics_card
from ingo_lexicon.terms import Mode

ORDER = 2


@command("queue", PAGE)
async def queue(call: Call, page: int = 1) -> Reply:
    say, waiting = call.say, await call.cases.queue(page)
    if not waiting.items:
        return call.done("queue.empty")
    heading = queue.paged(call, Card(say("queue.title"), footer=page_footer(waiting, say)), waiting)
    return Reply((*(private_card(view, say) for view in waiting.items), heading))


open_queue = click("queue")(queue.handler)


@command("stats", PAGE)
async def stats(call: Call, page: int = 1) -> Reply:
    statistics = await call.cases.statistics(page)
    return Reply((stats.paged(call, statistics_card(statistics, call.say), statistics.terms),))


@click("case", Handle.parse, int, str)
async def decide(call: Call, handle: Handle, revision: int, choice: str, redraw: bool = False) -> Reply:
    say, (applied, view) = call.say, await call.cases.decide(handle, revision, choice)
    if not applied:
        moderator = view.case.moderator
        who = (Field(say("case.decided_by"), (Ref("user", moderator),)),) if moderator else ()
        return Reply((Card(text=say("case.too_late"), fields=who, tone="warning"), private_card(view, say)))
    cards = [private_card(view, say)] if redraw else []
    if choice == "dismiss" and (noisy := await TuningService(call.cases).noisy_term(view.case)):
        cards.append(_offer(call, noisy))
    return Reply(tuple(cards))


@click("queued", Handle.parse, int, str)
async def decide_in_queue(call: Call, handle: Handle, revision: int, choice: str) -> Reply:
    return await decide.handler(call, handle, revision, choice, redraw=True)


@click("details", Handle.parse)
async def details(call: Call, handle: Handle) -> Reply:
    return Reply((private_card(await call.cases.view(handle), call.say),))


@click("context", Handle.parse)
async def context(call: Call, handle: Handle) -> Reply:
    return Reply((context_card(handle.id, await call.cases.context(handle), call.say),))


@click("tune", Handle.parse, str)
async def tune(call: Call, handle: Handle, choice: str) -> Reply:
    change, term = await TuningService(call.cases).tune(handle, choice)
    return Reply((entry_card(choice, Changed(change, [term]), call.say),))


def _offer(call: Call, noisy: NoisyTerm) -> Card:
    """The changes that would stop a term's false alarms."""
    say, text, buttons = call.say, noisy.entry.text, list[Button]()
    if noisy.entry.mode is Mode.ALWAYS:
        buttons.append(lexicon.edit.shortcut(call, say("button.narrow"), term=text, mode="context"))
    buttons.append(lexicon.remove.shortcut(call, say("button.stop_flagging"), term=text))
    counts = {"dismissed": noisy.record.dismissed, "confirmed": noisy.record.confirmed}
    return Card(text=say("case.noisy", term=shorten(text), **counts), buttons=tuple(buttons), tone="warning")
