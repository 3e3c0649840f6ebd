"""Suggestions, retraining and rollback."""

from ingo_bot.cards import Card, Reply
from ingo_bot.commands.changes import changed
from ingo_bot.commands.command import PAGE, Call, Page, Parameter, command
from ingo_bot.commands.lexicon import CATEGORY, vet
from ingo_bot.errors import Refusal
from ingo_bot.learning.proposal import Proposal
from ingo_bot.store.outbox import CARDS
from ingo_bot.store.records import Records
from ingo_bot.store.terms import key_of
from ingo_bot.views.parts import shorten
from ingo_bot.views.suggestions import suggestion_card
from ingo_lexicon.terms import Mode

SUGGESTIONS_A_PAGE = 4
_STATUSES = {"approve": "approved", "watch": "watched", "reject": "rejected"}


async def _suggested_terms(call: Call) -> list[str]:
    return [proposal.suggestion.term for proposal in await call.read(lambda records: records.suggestions.undecided())]


_SUGGESTED = Parameter("term", required=True, complete=_suggested_terms)


@command("suggestions", PAGE)
async def suggestions(call: Call, page: int = 1) -> Reply:
    def draw(records: Records) -> tuple[Page, list[Card]]:
        waiting = records.suggestions.undecided()
        shown = Page(page, SUGGESTIONS_A_PAGE, len(waiting))
        return shown, [suggestion_card(records, proposal, call.say) for proposal in shown.of(waiting)]

    shown, cards = await call.read(draw)
    if not cards:
        return call.done("suggestion.none")
    if buttons := shown.buttons(call, "suggestions"):
        cards.append(Card(call.say("suggestion.list"), footer=shown.footer(call.say), buttons=buttons))
    return Reply(tuple(cards))


@command("approve", _SUGGESTED, CATEGORY, Parameter("mode", choices=("always", "context")))
async def approve(call: Call, term: str, category: str | None = None, mode: str | None = None) -> Reply:
    return await settle(call, await _find(call, term), "approve", category, mode)


@command("reject", _SUGGESTED)
async def reject(call: Call, term: str) -> Reply:
    return await settle(call, await _find(call, term), "reject")


@command("retrain")
async def retrain(call: Call) -> Reply:
    require_learning(call)
    if call.community.id in call.bot.trainer.runs:
        raise Refusal("already_training")
    await call.write(lambda records: records.audit.add(call.user, "retrain"))
    call.bot.trainer.start(call.community, "command")
    return call.done("retrain.started")


@command("rollback")
async def rollback(call: Call) -> Reply:
    def roll_back(records: Records) -> tuple[int, int | None]:
        if not (version := records.runs.live()):
            raise Refusal("no_model")
        records.runs.roll_back(version)
        records.audit.add(call.user, "rollback", f"v{version}")
        return version, records.runs.live()

    old, new = await call.write(roll_back)
    await call.community.load_model()
    return call.done("rollback.done" if new else "rollback.built_in", old=old, new=new)


async def settle(call: Call, id: int, choice: str, category: str | None = None, mode: str | None = None) -> Reply:
    def undecided(records: Records) -> Proposal:
        if not (proposal := records.suggestions.get(id)) or choice not in _STATUSES:
            raise Refusal("old_button")
        if not proposal.undecided:
            raise Refusal(f"already_{proposal.status}", term=shorten(proposal.suggestion.term))
        return proposal

    def record(records: Records) -> None:
        proposal = undecided(records)
        decision = {"status": _STATUSES[choice], "moderator": call.user, "watched_at_uses": proposal.suggestion.uses}
        records.suggestions.save(proposal.model_copy(update=decision))
        records.outbox.add(CARDS, "suggestion", id)
        if choice != "approve":
            records.audit.add(call.user, choice, proposal.suggestion.term)

    term = (await call.read(undecided)).term
    if choice != "approve":
        await call.write(record)
        return call.done(f"suggestion.{_STATUSES[choice]}", term=shorten(term.text))
    if (listed := call.community.own.get(key_of(term))) and listed.mode is not Mode.ALLOW:
        term = listed  # added by hand meanwhile, with a moderator's own choices
    entry = term._replace(category=category or term.category, mode=Mode(mode or term.mode))
    if entry != term:
        await vet(call, [entry])
    number = await call.community.change_terms(call.user, "approve", entry.text, {key_of(entry): entry}, record)
    return changed(call, "changed.seed" if entry.mode is Mode.SEED else "changed.add", number, entry)


def require_learning(call: Call) -> None:
    if not call.community.settings.may_learn(call.community.id):
        raise Refusal("no_permission")
    if not call.community.learning:
        raise Refusal("not_collecting")


async def _find(call: Call, term: str) -> int:
    if not (proposal := await call.read(lambda records: records.suggestions.find(term))):
        raise Refusal("not_suggested", term=shorten(term))
    return proposal.id
