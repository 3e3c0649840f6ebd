"""The card of an incident, and the list that a moderator sees before acting on all of it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ingo_bot.cards import Button, Card, Field, Quote, Ref
from ingo_bot.domain.case import SPAM, Case, Content
from ingo_bot.platform import Ability, PlatformError
from ingo_bot.services.cases.disclosure import CaseView
from ingo_bot.services.cases.incidents import Review, incident_choices
from ingo_bot.services.channels import SLOW_MINUTES, SLOW_SECONDS
from ingo_bot.views.cases import action_outcome, choice_style, record_line
from ingo_bot.views.parts import EXAMPLE_CHARACTERS, shorten
from ingo_bot.views.reasons import marked
from ingo_bot.wording import Wording

LISTED, SAMPLES = 8, 3
ACCOUNTS_A_FIELD, FIELDS_A_CARD, REVIEW_CARDS = 10, 5, 4  # so that a list of 200 fits every platform whole


def incident_card(views: Sequence[CaseView], say: Wording) -> Card:
    """Many cases at once, oldest first. The queue has each in full."""
    cases = [view.case for view in views]
    first = next(case for case in cases if case.id == case.batch)
    waiting = any(case.status == "open" for case in cases)
    accounts, prefix = len({case.author for case in cases}), f"batch:{first.handle}:{sum(c.revision for c in cases)}"
    buttons = [
        Button(say(_label(choice, accounts)), f"{prefix}:{choice}", choice_style(choice))
        for choice in incident_choices(cases, views[0].abilities)
    ]
    if waiting and Ability.SLOW_MODE in views[0].abilities:
        buttons.append(Button(say("batch.button.slow_mode"), f"slow:{first.handle}"))
    if waiting and len(cases) > 1:
        buttons.append(Button(say("batch.button.queue"), "queue"))
    if len(cases) == 1 and (views[0].withheld or (first.content and first.content.edits)):
        buttons.append(Button(say("button.details"), f"details:{first.handle}"))
    if len(cases) == 1 and waiting and Ability.CONTEXT in views[0].abilities:
        buttons.append(Button(say("button.context"), f"context:{first.handle}"))
    kind = "batch" if first.kind != "flood" else "flood" if accounts == 1 else "raid"
    signs = dict.fromkeys(sign for case in cases for sign in case.signs)
    lines = [say(f"flood.sign.{sign}") for sign in signs] or [say("batch.text")]
    return Card(
        title=say(f"{kind}.title", count=len(cases) if kind == "batch" else _messages(cases), accounts=accounts),
        text="\n".join([*lines, *([say("batch.withheld")] if any(view.withheld for view in views) else [])]),
        quotes=_samples(cases),
        fields=tuple(field for field in _fields(views, say) if field.value),
        buttons=tuple(buttons),
        footer=" – ".join(f"#{id}" for id in dict.fromkeys((cases[0].id, cases[-1].id))),
        tone="danger" if waiting else "plain",
    )


def review_cards(review: Review, choice: str, action: str, say: Wording) -> Iterator[Card]:
    """Every account that a choice would apply to, and a button that sends `action` with the last id and the count."""
    by_account: dict[str, list[Case]] = defaultdict(list)
    for case in (view.case for view in review.views):
        if case.author not in by_account and len(by_account) == ACCOUNTS_A_FIELD * FIELDS_A_CARD * REVIEW_CARDS:
            break
        by_account[case.author].append(case)
    listed = [case for cases in by_account.values() for case in cases]
    entries = [
        (
            Ref("user", author, cases[0].content.name if cases[0].content else ""),
            f"{say.name('category', cases[0].category)} ×{_messages(cases)}",
        )
        for author, cases in by_account.items()
    ]
    fields = [
        Field(f"{at + 1}–{at + len(some)}", tuple(part for entry in some for part in entry))
        for at in range(0, len(entries), ACCOUNTS_A_FIELD)
        if (some := entries[at : at + ACCOUNTS_A_FIELD])
    ]
    for at in range(0, len(fields), FIELDS_A_CARD):
        yield Card(fields=tuple(fields[at : at + FIELDS_A_CARD]))
    notes = {"spared": review.spared, "unlisted": len(review.views) - len(listed)}
    yield Card(
        say(f"review.{choice}", count=_messages(listed) if choice == "delete" else len(by_account)),
        "\n".join(say(f"review.{key}", count=count) for key, count in notes.items() if count),
        _samples(listed),
        buttons=(
            Button(
                say(f"review.button.{choice}"), f"{action}:{max(case.id for case in listed)}:{len(listed)}", "danger"
            ),
        ),
        tone="warning",
    )


def slow_mode_card(refusals: Mapping[str, PlatformError | None], say: Wording) -> Card:
    """Where slow mode is on, and where it was refused."""
    slowed = tuple(Ref("channel", channel) for channel, error in refusals.items() if not error)
    refused = tuple(
        Field(say("batch.not_slowed"), (Ref("channel", channel), error.reasons[say.language]))
        for channel, error in refusals.items()
        if error
    )
    if not slowed:
        return Card(fields=refused, tone="warning")
    text = say("batch.slowed", seconds=SLOW_SECONDS, time=say.duration(SLOW_MINUTES))
    return Card(text=text, fields=(Field(say("case.where"), slowed), *refused), tone="good")


def _label(choice: str, accounts: int) -> str:
    return f"button.{choice}" if accounts == 1 and choice != "delete" else f"batch.button.{choice}"


def _messages(cases: Sequence[Case]) -> int:
    return len({message for case in cases for message in case.messages})


def _fields(views: Sequence[CaseView], say: Wording) -> Iterator[Field]:
    def tally(labels: Iterator[str]) -> str:
        return say.join(f"{label} ×{count}" for label, count in Counter(labels).most_common(LISTED))

    cases = [view.case for view in views]
    authors = Counter(case.author for case in cases if case.author)
    channels = dict.fromkeys(c for case in cases for c in (case.channel, *(channel for channel, _ in case.copies)))
    link = (Ref("link", cases[0].link, say("case.link")),) if cases[0].link else ()
    actions = ((name, action) for case in cases for name, action in case.actions.items())
    if any(case.category != SPAM for case in cases):
        yield Field(say("batch.categories"), tally(say.name("category", case.category) for case in cases))
    yield Field(say("batch.terms"), tally(shorten(term, 30) for case in cases for term in case.terms))
    named = tuple(Ref("user", author) for author, _ in authors.most_common(LISTED))
    yield Field(say("case.author") if len(authors) == 1 else say("batch.authors", count=len(authors)), named)
    yield Field(say("record.name"), record_line(views[0].record, say) if len(authors) == 1 else "")
    yield Field(say("case.where"), (*(Ref("channel", channel) for channel in list(channels)[:LISTED]), *link))
    if any(case.status != "open" for case in cases):
        yield Field(say("case.status"), tally(say(f"status.{case.status}") for case in cases))
    yield Field(say("batch.moderators"), tuple(Ref("user", m) for m in sorted({c.moderator or "" for c in cases}) if m))
    yield Field(
        say("batch.actions"), tally(f"{say(f'action.{n}')}: {shorten(action_outcome(a, say), 80)}" for n, a in actions)
    )


def _samples(cases: Sequence[Case]) -> tuple[Quote, ...]:
    """A text for each of the commonest findings, and the latest edit, so that nobody acts on them all unseen."""
    alike: dict[tuple[str, ...], list[Content]] = defaultdict(list)
    for case in cases:
        if case.content and case.content.text:
            alike[case.category, *case.terms].append(case.content)
    commonest = [first for first, *_ in sorted(alike.values(), key=len, reverse=True)[:SAMPLES]]
    edits = [content.edits[-1] for contents in alike.values() for content in contents if content.edits][-1:]
    return tuple(marked(version.text, version.evidence, EXAMPLE_CHARACTERS) for version in (*commonest, *edits))
