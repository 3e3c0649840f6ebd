"""Suggestions, retraining and rollback."""

from ingo_bot.cards import Card, Reply
from ingo_bot.commands.call import Call
from ingo_bot.commands.command import click, command
from ingo_bot.commands.handlers import lexicon
from ingo_bot.commands.parameter import PAGE, Parameter
from ingo_bot.domain.handle import Handle
from ingo_bot.errors import Refusal
from ingo_bot.services.learning.suggestions import STATUSES, SuggestionService
from ingo_bot.views.parts import page_footer, shorten
from ingo_bot.views.suggestions import suggestion_card

ORDER = 7


def _service(call: Call) -> SuggestionService:
    return SuggestionService(call.community, call.user)


async def _suggested_terms(call: Call) -> list[str]:
    return [proposal.suggestion.term for proposal in await _service(call).undecided()]


_SUGGESTED = Parameter("term", required=True, complete=_suggested_terms)


@command("suggestions", PAGE)
async def suggestions(call: Call, page: int = 1) -> Reply:
    say, waiting = call.say, await _service(call).page(page)
    if not waiting.items:
        return call.done("suggestion.none")
    heading = suggestions.paged(call, Card(say("suggestion.list"), footer=page_footer(waiting, say)), waiting)
    return Reply((*(suggestion_card(view, say) for view in waiting.items), *([heading] if heading.buttons else [])))


@command("approve", _SUGGESTED, lexicon.CATEGORY, Parameter("mode", choices=("always", "context")))
async def approve(call: Call, term: str | Handle, confirmed: bool = False, **details: str) -> Reply:
    handle = term if isinstance(term, Handle) else await _service(call).find(term)
    result = await _service(call).approve(handle, call.lexicon, details, confirmed)
    return lexicon.answer(call, result, "add", approve, term=handle, **details)


@command("reject", _SUGGESTED)
async def reject(call: Call, term: str) -> Reply:
    return await decide.handler(call, await _service(call).find(term), "reject")


@click("suggestion", Handle.parse, str)
async def decide(call: Call, handle: Handle, choice: str) -> Reply:
    if choice not in STATUSES:
        raise Refusal("old_button")
    if choice == "approve":
        return await approve.handler(call, handle)
    term = await _service(call).set_aside(handle, choice)
    return call.done(f"suggestion.{STATUSES[choice]}", term=shorten(term.text))


@command("retrain")
async def retrain(call: Call) -> Reply:
    await call.services.trainer.request(call.community, call.user)
    return call.done("retrain.started")


@command("rollback")
async def rollback(call: Call) -> Reply:
    old, new = await _service(call).roll_back()
    return call.done("rollback.done" if new else "rollback.built_in", old=old, new=new)
