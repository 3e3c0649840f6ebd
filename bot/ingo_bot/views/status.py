"""The cards of `status`, `stats` and `log`."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from ingo_bot.cards import Card, Field, Ref
from ingo_bot.domain.case import PUNISHMENTS
from ingo_bot.domain.page import Page
from ingo_bot.platform import Problem
from ingo_bot.services.cases.service import Statistics
from ingo_bot.services.community import Community
from ingo_bot.services.policy import FOREVER
from ingo_bot.services.status import Status
from ingo_bot.store.audit import Entry
from ingo_bot.views.parts import page_footer, shorten
from ingo_bot.wording import Wording

# The events whose details are never a moderator's own words.
_WITH_REFERENCES = ("setup", "policy", "exempt", "moderators", "ping", "route", "note", "unban", "slow_mode")
_REFERENCE = re.compile(r"(user|role|channel):(\S+)")


def status_card(community: Community, status: Status, say: Wording) -> Card:
    return Card(say("status_card.title"), fields=tuple(_status_fields(community, status, say)))


def problem_cards(problems: Sequence[Problem], say: Wording) -> Iterator[Card]:
    """One card with all that is wrong and one with what optional features lack, where there is any."""

    def listed(some: list[Problem]) -> str:
        return "\n".join(f"• {p.what}\n  → {p.fix}" for p in sorted(some, key=lambda problem: not problem.blind))

    if faults := [problem for problem in problems if not problem.optional]:
        blind = any(problem.blind for problem in faults)
        yield Card(
            say("problem.blind" if blind else "problem.title"), listed(faults), tone="danger" if blind else "warning"
        )
    if optional := [problem for problem in problems if problem.optional]:
        yield Card(say("problem.optional"), listed(optional))


def pause_line(community: Community, say: Wording) -> str:
    until = community.config.paused_until
    if not community.paused:
        return say("pause.off")
    return say("pause.on") if until == FOREVER else say("pause.until", time=say.time(until))


def collection_line(community: Community, say: Wording) -> str:
    settings = community.settings
    line = say("collect.is_on" if community.collects else "collect.is_off", days=settings.retention_days)
    return line if settings.may_learn(community.id) else f"{line}\n{say('collect.no_training')}"


def statistics_card(statistics: Statistics, say: Wording) -> Card:
    lines = [
        say(
            "stats.undecided" if record.precision is None else "stats.noisy" if record.noisy else "stats.term",
            **record._asdict() | {"term": shorten(record.term, 40), "precision": record.precision},
        )
        for record in statistics.terms.items
    ]
    noisy = say.join(shorten(term, 30) for term in statistics.noisy)
    return Card(
        say("stats.title"),
        "\n".join([say("stats.totals", **statistics.totals), "", *lines]).strip(),
        fields=(Field(say("stats.noisy_terms"), say("stats.advice", terms=noisy)),) if noisy else (),
        footer=page_footer(statistics.terms, say),
    )


def log_card(page: Page[Entry], say: Wording) -> Card:
    fields = tuple(Field(f"{entry.id} · {say.time(entry.time)}", tuple(_event(entry, say))) for entry in page.items)
    return Card(say("log.title"), say("log.text" if fields else "log.empty"), (), fields, (), page_footer(page, say))


def _event(entry: Entry, say: Wording) -> Iterator[str | Ref]:
    yield Ref("user", entry.user) if entry.user else "ingo"
    yield say(f"event.{entry.event}")
    if entry.event in _WITH_REFERENCES:
        for word in entry.detail.split():
            named: Any = _REFERENCE.fullmatch(word)
            yield Ref(named[1], named[2]) if named else word
    elif entry.detail:
        yield shorten(entry.detail)


def _status_fields(community: Community, status: Status, say: Wording) -> Iterator[Field]:
    yield Field(say("status_card.state"), pause_line(community, say))
    if alerts := community.config.alerts:
        yield Field(say("status_card.alerts"), (Ref("channel", alerts),))
    yield Field(say("status_card.waiting"), say("status_card.waiting_text", **status._asdict()))
    yield Field(say("status_card.lexicon"), say("status_card.lexicon_text", count=len(community.overlay.own)))
    actions = ["alert", *(ability for ability in (*PUNISHMENTS, "slow_mode") if ability in community.abilities)]
    yield Field(say("status_card.abilities"), say.join(say(f"action.{action}") for action in actions))
    yield Field(say("status_card.learning"), collection_line(community, say))
    if community.collects or status.messages:
        yield Field(say("status_card.collected"), f"{status.messages:,}")
    encoder = [say("status_card.encoder_on" if community.has_encoder else "status_card.encoder_off")]
    if status.not_rescored:
        encoder.append(say("status_card.not_rescored", count=status.not_rescored))
    yield Field(say("status_card.encoder"), "\n".join(encoder))
    model = [say("status_card.version", version=status.version) if status.version else say("status_card.built_in")]
    if run := status.last_run:
        model.append(say("status_card.last_run", time=say.time(run.started), outcome=say(f"outcome.{run.outcome}")))
    if status.next_run:
        model.append(say("status_card.next_run", time=say.time(status.next_run)))
    yield Field(say("status_card.model"), "\n".join(model))
