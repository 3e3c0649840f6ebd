"""The moderators' card of a case, and of its appeal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from ingo_bot.cards import Button, Card, Field, Quote, Ref
from ingo_bot.domain.case import Action, Case
from ingo_bot.domain.record import MemberRecord
from ingo_bot.domain.tuning import tunings
from ingo_bot.events import Member
from ingo_bot.platform import Ability
from ingo_bot.services.cases.disclosure import CaseView
from ingo_bot.views.parts import actor, quote, shorten
from ingo_bot.views.reasons import marked, reasons
from ingo_bot.wording import Wording
from ingo_lexicon.terms import Severity

EDITS_ON_CARD = 3  # the latest; Details shows all
EDIT_CHARACTERS = 600
CONTEXT_CHARACTERS = 400


def case_card(view: CaseView, say: Wording) -> Card:
    case = view.case
    edits = len(case.content.edits) if case.content else 0
    if view.withheld:
        text = say("case.withheld_from_you" if view.private else "case.withheld")
    elif not case.content:
        text = say("case.erased")
    else:
        lines = ["" if case.punishable else say("case.call_for_help"), say("case.edited", count=edits) if edits else ""]
        text = "\n".join(filter(None, lines))
    urgency: Literal["danger", "warning"] = "danger" if case.severity is Severity.HIGH else "warning"
    return Card(
        title=say(f"case.title.{case.kind}", id=case.id, category=say.name("category", case.category)),
        text=text,
        quotes=tuple(_quotes(view)),
        fields=tuple(_fields(view, say)),
        buttons=tuple(_buttons(view, say)),
        footer=say("case.footer", severity=say.name("severity", case.severity), time=say.time(case.created)),
        tone=urgency if case.status == "open" else "good" if case.status == "dismissed" else "plain",
    )


def appeal_card(view: CaseView, say: Wording) -> Card:
    case, card = view.case, case_card(view, say)
    if case.content and case.content.appeal:
        text = f"{card.text}\n{say('appeal.reason_follows')}".strip()
        card = replace(card, text=text, quotes=(*card.quotes, quote(case.content.appeal)))
    return replace(card, title=say("appeal.title", id=case.id), tone="warning" if case.appeal == "open" else card.tone)


def private_card(view: CaseView, say: Wording) -> Card:
    """A case as part of an answer to one moderator."""
    return (appeal_card if view.case.appeal else case_card)(view, say)


def context_card(id: int, texts: Sequence[tuple[Member, str]], say: Wording) -> Card:
    """The messages before a case's own, oldest first."""
    quotes = (quote(f"{author.name or author.id}: {text}", limit=CONTEXT_CHARACTERS) for author, text in texts)
    return Card(say("context.title", id=id), say("context.text" if texts else "context.none"), tuple(quotes))


def choice_style(choice: str) -> Literal["plain", "primary", "danger"]:
    if choice in ("confirm", "support"):
        return "primary"
    return "danger" if choice in ("delete", "timeout", "kick", "ban") else "plain"


def status_label(case: Case, say: Wording) -> str:
    return say(f"status.{'attended' if case.status == 'confirmed' and not case.punishable else case.status}")


def action_outcome(action: Action, say: Wording) -> str:
    reason = shorten(action.reasons.get(say.language) or say("progress.impossible"), 200)
    return say(f"progress.{action.state}", reason=reason)


def action_label(name: str, action: Action, say: Wording) -> str:
    label = say(f"action.{name}")
    return say(f"case.length.{name}", action=label, time=say.duration(action.minutes)) if action.minutes else label


def record_line(record: MemberRecord, say: Wording) -> str:
    counts = (say(f"record.{name}", count=count) for name, count in record._asdict().items() if count)
    return " · ".join(counts) or say("record.clean")


def _quotes(view: CaseView) -> Iterator[Quote]:
    if content := view.case.content:
        if content.text:
            yield marked(content.text, content.evidence)
        for edit in content.edits if view.private else content.edits[-EDITS_ON_CARD:]:
            yield (
                marked(edit.text, edit.evidence) if view.private else marked(edit.text, edit.evidence, EDIT_CHARACTERS)
            )


def _buttons(view: CaseView, say: Wording) -> Iterator[Button]:
    case = view.case
    # An answer to a command cannot be edited later, so a click on `queued` is answered with a new card.
    prefix = f"{'queued' if view.private else 'case'}:{case.handle}:{case.revision}"
    for choice in view.choices:
        relabelled = not case.punishable and choice in ("confirm", "dismiss")
        label = say(f"button.{'welfare_' if relabelled else ''}{choice}")
        yield Button(label, f"{prefix}:{choice}", choice_style(choice))
    for name in tunings(case):
        yield Button(say(f"button.{name}"), f"tune:{case.handle}:{name}")
    if case.status == "expired":
        return
    if not view.private and (view.withheld or view.reports or (case.content and case.content.edits)):
        yield Button(say("button.details"), f"details:{case.handle}")
    if Ability.CONTEXT in view.abilities and case.messages and case.status == "open":
        yield Button(say("button.context"), f"context:{case.handle}")


def _fields(view: CaseView, say: Wording) -> Iterator[Field]:
    case, content = view.case, view.case.content
    if case.author:
        yield Field(say("case.author"), (Ref("user", case.author, content.name if content else ""),))
    if case.kind != "manual":
        link = (Ref("link", case.link, say("case.link")),) if case.link else ()
        yield Field(say("case.where"), (Ref("channel", case.channel), *link))
    if case.signs:
        yield Field(say("case.why"), "\n".join(say(f"flood.sign.{sign}") for sign in case.signs))
    elif content and content.evidence:
        yield Field(say("case.why"), reasons(content.evidence, say))
    if case.author and case.punishable:
        yield Field(say("record.name"), record_line(view.record, say))
    if view.reports:
        named = tuple(Ref("user", user) for user in case.reporters)
        yield Field(say("case.reporters"), named or say("case.reporter_count", count=view.reports))
    yield from _progress(case, say)
    if phrase := tunings(case).get("allow"):
        yield Field(say("case.phrase"), phrase.text)
    if case.tuned:
        yield Field(say("case.lexicon"), say("case.tuned"))


def _progress(case: Case, say: Wording) -> Iterator[Field]:
    if case.moderator or case.status != "open":
        status = say("status.reopened") if case.status == "open" else status_label(case, say)
        yield Field(say("case.status"), (status, "·", Ref("user", case.moderator)) if case.moderator else status)
    for name, action in case.actions.items():
        yield Field(action_label(name, action, say), (action_outcome(action, say), "·", actor(action.by, say)))
    if case.appeal:
        yield Field(say("appeal.name"), say(f"appeal.state.{case.appeal}"))
