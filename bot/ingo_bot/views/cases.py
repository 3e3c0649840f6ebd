"""The cards of cases, raids, warnings and appeals."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from ingo_bot.cards import Button, Card, Field, Quote, Ref
from ingo_bot.cases.case import Action, Case, Content
from ingo_bot.cases.docket import choices
from ingo_bot.cases.tuning import tunings
from ingo_bot.platform import Ability
from ingo_bot.views.parts import EXAMPLE_CHARACTERS, actor, quote, shorten
from ingo_bot.views.reasons import marked, reasons
from ingo_bot.wording import Wording
from ingo_lexicon.terms import Severity

BATCH_CHOICES = ("confirm", "dismiss", "delete", "timeout")
LISTED, SAMPLES = 8, 3
_STYLES: dict[str, Literal["primary", "danger"]] = {"confirm": "primary", "delete": "danger", "timeout": "danger"}


def case_card(case: Case, say: Wording, abilities: frozenset[Ability], *, private: bool = False) -> Card:
    """A `private` card is part of a reply, which cannot be edited later, so its buttons answer with a new one."""
    prefix = f"{'queued' if private else 'case'}:{case.id}:{case.revision}"
    buttons = [
        Button(say(f"button.{choice}"), f"{prefix}:{choice}", _STYLES.get(choice, "plain"))
        for choice in choices(case, abilities)
    ]
    buttons += [Button(say(f"button.{name}"), f"tune:{case.id}:{name}") for name in tunings(case)]
    tone: Literal["danger", "warning"] = "danger" if case.severity is Severity.HIGH else "warning"
    return Card(
        title=say(f"case.title.{case.kind}", id=case.id, category=say.name("category", case.category)),
        text="" if case.content else say("case.erased"),
        quotes=_quotes(case),
        fields=tuple(_fields(case, say)),
        buttons=tuple(buttons),
        footer=say("case.footer", severity=say.name("severity", case.severity), time=say.time(case.created)),
        tone=tone if case.status == "open" else "good" if case.status == "dismissed" else "plain",
    )


def appeal_card(case: Case, say: Wording, abilities: frozenset[Ability], *, private: bool = False) -> Card:
    card = case_card(case, say, abilities, private=private)
    if case.content and case.content.appeal:
        card = replace(card, text=say("appeal.reason_follows"), quotes=(*card.quotes, quote(case.content.appeal)))
    return replace(card, title=say("appeal.title", id=case.id), tone="warning" if case.appeal == "open" else card.tone)


def batch_card(cases: Sequence[Case], say: Wording, abilities: frozenset[Ability]) -> Card:
    """Many cases at once. The queue has each in full."""

    def tally(counts: Counter[str]) -> str:
        return say.join(f"{name} ×{count}" for name, count in counts.most_common(LISTED))

    authors = Counter(case.author for case in cases if case.author)
    shown = tuple(Ref("user", author) for author, _ in authors.most_common(LISTED))
    actions = Counter(_progress(name, action, say) for case in cases for name, action in case.actions.items())
    fields = [
        Field(say("batch.categories"), tally(Counter(say.name("category", case.category) for case in cases))),
        Field(say("batch.terms"), tally(Counter(shorten(term, 30) for case in cases for term in case.terms))),
        Field(say("batch.authors", count=len(authors)), shown),
        Field(say("case.where"), tuple(Ref("channel", c) for c in dict.fromkeys(c.channel for c in cases))[:LISTED]),
        Field(say("case.status"), tally(Counter(say(f"status.{case.status}") for case in cases))),
        Field(say("batch.moderators"), tuple(Ref("user", m) for m in sorted({c.moderator or "" for c in cases}) if m)),
        Field(say("batch.actions"), tally(actions)),
    ]
    possible = {choice for case in cases for choice in choices(case, abilities)}
    prefix = f"batch:{cases[0].batch}:{sum(case.revision for case in cases)}"
    buttons = [
        Button(say(f"batch.button.{choice}"), f"{prefix}:{choice}", _STYLES.get(choice, "plain"))
        for choice in (*BATCH_CHOICES, "undo")
        if choice in possible
    ]
    waiting = any(case.status == "open" for case in cases)
    return Card(
        title=say("batch.title", count=len(cases)),
        text=say("batch.text"),
        quotes=_samples(cases),
        fields=tuple(field for field in fields if field.value),
        buttons=(*buttons, Button(say("batch.button.queue"), "queue")) if waiting else tuple(buttons),
        footer=f"#{min(case.id for case in cases)} – #{max(case.id for case in cases)}",
        tone="danger" if waiting else "plain",
    )


def warning_card(case: Case, say: Wording) -> Card:
    return Card(
        title=say("warning.title"),
        text=say("warning.name" if case.kind == "name" else "warning.message"),
        # Unmarked: a seller should not learn which word gave them away.
        quotes=(quote(case.content.text),) if case.content and case.content.text else (),
        fields=(Field(say("case.where"), (Ref("channel", case.channel),)),),
        buttons=(Button(say("button.appeal"), f"appeal:{case.id}"),),
        footer=say("warning.footer"),
        tone="warning",
    )


def answer_card(case: Case, say: Wording) -> Card:
    return Card(say("appeal.title", id=case.id), say(f"appeal.answer.{case.appeal}"))


def _quotes(case: Case) -> tuple[Quote, ...]:
    content = case.content
    return (marked(content.text, content.evidence),) if content and content.text else ()


def _samples(cases: Sequence[Case]) -> tuple[Quote, ...]:
    """A text for each of the commonest findings, so that nobody has to act on them all unseen."""
    alike: dict[tuple[str, ...], list[Content]] = defaultdict(list)
    for case in cases:
        if case.content and case.content.text:
            alike[case.category, *case.terms].append(case.content)
    commonest = sorted(alike.values(), key=len, reverse=True)[:SAMPLES]
    return tuple(marked(first.text, first.evidence, EXAMPLE_CHARACTERS) for first, *_ in commonest)


def _fields(case: Case, say: Wording) -> Iterator[Field]:
    if case.author:
        yield Field(say("case.author"), (Ref("user", case.author, case.content.name if case.content else ""),))
    link = (Ref("link", case.link, say("case.link")),) if case.link else ()
    yield Field(say("case.where"), (Ref("channel", case.channel), *link))
    if case.content and case.content.evidence:
        yield Field(say("case.why"), reasons(case.content.evidence, say))
    if case.reporters:
        yield Field(say("case.reporters"), tuple(Ref("user", user) for user in case.reporters))
    if case.moderator or case.status != "open":
        status = say("status.reopened" if case.status == "open" else f"status.{case.status}")
        yield Field(say("case.status"), (status, "·", Ref("user", case.moderator)) if case.moderator else status)
    for name, action in case.actions.items():
        heading = say(f"action.{name}") + (f" ({say.duration(action.minutes)})" if action.minutes else "")
        yield Field(heading, (_outcome(action, say), "·", actor(action.by, say)))
    if case.appeal:
        yield Field(say("appeal.name"), say(f"appeal.state.{case.appeal}"))
    if phrase := tunings(case).get("allow"):
        yield Field(say("case.phrase"), phrase.text)
    if case.tuned:
        yield Field(say("case.lexicon"), say("case.tuned"))


def _outcome(action: Action, say: Wording) -> str:
    reason = shorten(action.reasons.get(say.language) or say("progress.impossible"), 200)
    return say(f"progress.{action.state}", reason=reason)


def _progress(name: str, action: Action, say: Wording) -> str:
    return f"{say(f'action.{name}')}: {shorten(_outcome(action, say), 80)}"
