"""The card of a suggestion."""

from collections.abc import Iterator

from ingo_bot.cards import Button, Card, Field, Ref
from ingo_bot.domain.proposal import Proposal
from ingo_bot.services.learning.suggestions import SuggestionView
from ingo_bot.views.parts import backtest_field, examples, shorten, sparkline
from ingo_bot.wording import Wording
from ingo_lexicon.terms import Mode

EXAMPLES = 3


def suggestion_card(view: SuggestionView, say: Wording) -> Card:
    proposal, found = view.proposal, view.proposal.suggestion
    kind = "seed" if found.mode is Mode.SEED else "word"
    lead = "stands_for" if found.stands_for and kind == "word" else kind
    buttons = [Button(say("button.approve"), f"suggestion:{proposal.handle}:approve", "primary")]
    if proposal.status == "pending":
        buttons.append(Button(say("button.watch"), f"suggestion:{proposal.handle}:watch"))
    buttons.append(Button(say("button.reject"), f"suggestion:{proposal.handle}:reject", "danger"))
    return Card(
        title=say(f"suggestion.title.{kind}", term=shorten(found.term)),
        text=say(f"suggestion.{lead}", term=found.stands_for, category=say.name("category", found.category)),
        quotes=examples(view.examples[:EXAMPLES]),
        fields=tuple(_fields(proposal, say)),
        buttons=tuple(buttons) if proposal.undecided else (),
        footer=say("suggestion.from_file") if proposal.from_file else "",
        tone="good" if proposal.status == "approved" else "plain",
    )


def _fields(proposal: Proposal, say: Wording) -> Iterator[Field]:
    found = proposal.suggestion
    if found.uses:
        key = "suggestion.uses_by" if found.users else "suggestion.uses"
        yield Field(say("suggestion.use"), say(key, uses=found.uses, users=found.users))
    if any(found.trend):
        yield Field(say("suggestion.trend"), sparkline(found.trend))
    mode = say("suggestion.mode_text", mode=say.name("mode", found.mode), help=say(f"mode_help.{found.mode}"))
    yield Field(say("suggestion.mode"), mode)
    if found.mode is not Mode.SEED:
        yield backtest_field(proposal.backtest, say)
    if proposal.status != "pending" and proposal.moderator:
        yield Field(say("case.status"), (say(f"status.{proposal.status}"), "·", Ref("user", proposal.moderator)))
