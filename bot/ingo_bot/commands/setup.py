"""Setting ingo up in a community, and seeing how it is doing."""

import asyncio
from collections.abc import Iterator
from typing import NamedTuple

from ingo_bot.cards import Card, Field, Ref, Reply
from ingo_bot.clock import MINUTE
from ingo_bot.commands.command import Call, Parameter, command
from ingo_bot.erasure import expire, retire_forgetful_models
from ingo_bot.errors import Refusal
from ingo_bot.learning.trainer import next_run
from ingo_bot.platform import PlatformError, Problem
from ingo_bot.store.records import Records
from ingo_bot.store.runs import Run
from ingo_bot.wording import LANGUAGES

DIAGNOSIS_SECONDS = 2
FOREVER = 2.0**40
LONGEST_PAUSE = 28 * 24 * 60


@command("setup", Parameter("channel", "channel"), Parameter("language", choices=LANGUAGES))
async def setup(call: Call, channel: str | None = None, language: str | None = None) -> Reply:
    config = call.community.config
    alerts = channel or (language and config.alerts) or call.caller.channel
    change: dict[str, object] = {"alerts": alerts, "language": language or call.say.language}
    await call.community.configure(call.user, "setup", f"channel:{alerts} {change['language']}", lambda _: change)
    await call.bot.courier.resume(call.community.id)
    say = call.say
    fields = (
        Field(say("status_card.alerts"), (Ref("channel", alerts),)),
        Field(say("status_card.learning"), _learning(call)),
    )
    return Reply((Card(say("setup.title"), say("setup.text"), fields=fields, tone="good"), *await _problems(call)))


@command("status")
async def status(call: Call) -> Reply:
    problems, figures = await asyncio.gather(_problems(call), call.read(lambda records: _figures(call, records)))
    card = Card(call.say("status_card.title"), fields=tuple(_status_fields(call, figures)))
    return Reply((*problems, card))


@command("collect", Parameter("state", required=True, choices=("on", "off")), access="admin")
async def collect(call: Call, state: str) -> Reply:
    community, store = call.community, call.community.store
    if state == "on":
        if not community.settings.may_learn(community.id):
            raise Refusal("no_permission")
        await expire(store, community.id, community.settings)  # what `collect off` has yet to erase must not stay
        await community.configure(
            call.user, "collect", state, lambda c: {"collecting_since": c.collecting_since or store.now()}
        )
        return call.done("collect.on", days=community.settings.retention_days)
    await community.configure(call.user, "collect", state, lambda _: {"collecting_since": None})
    await call.bot.trainer.stop(community.id)
    await call.bot.trainer.close_interrupted()
    await call.bot.intake.flush()
    await call.write(retire_forgetful_models)
    count = await call.read(lambda records: records.messages.count())
    call.bot.upkeep.expire_now(community.id)
    return call.done("collect.off", count=count)


@command("pause", Parameter("state", choices=("on", "off")), Parameter("minutes", "number", most=LONGEST_PAUSE))
async def pause(call: Call, state: str = "on", minutes: int = 0) -> Reply:
    until = 0 if state == "off" else call.community.store.now() + minutes * MINUTE if minutes else FOREVER
    await call.community.configure(
        call.user, "pause", f"{state} {minutes or ''}".strip(), lambda _: {"paused_until": until}
    )
    return Reply((Card(text=_watching(call), tone="warning" if until else "good"),))


class _Figures(NamedTuple):
    open_cases: int
    suggestions: int
    messages: int
    unsent: int
    version: int | None
    last_run: Run | None
    next_run: float | None


def _figures(call: Call, records: Records) -> _Figures:
    return _Figures(
        records.cases.count("open"),
        len(records.suggestions.undecided()),
        records.messages.count(),
        records.outbox.count(),
        records.runs.live(),
        records.runs.last_own(),
        next_run(records, call.community.settings),
    )


def _status_fields(call: Call, figures: _Figures) -> Iterator[Field]:
    say, community = call.say, call.community
    yield Field(say("status_card.state"), _watching(call))
    if alerts := community.config.alerts:
        yield Field(say("status_card.alerts"), (Ref("channel", alerts),))
    yield Field(say("status_card.waiting"), say("status_card.waiting_text", **figures._asdict()))
    yield Field(say("status_card.lexicon"), say("status_card.lexicon_text", count=len(community.own)))
    actions = ["alert", *(ability for ability in ("delete", "warn", "timeout") if ability in community.abilities)]
    yield Field(say("status_card.abilities"), say.join(say(f"action.{action}") for action in actions))
    yield Field(say("status_card.learning"), _learning(call))
    if community.learning or figures.messages:
        yield Field(say("status_card.collected"), f"{figures.messages:,}")
    model = [say("status_card.version", version=figures.version) if figures.version else say("status_card.built_in")]
    if run := figures.last_run:
        model.append(say("status_card.last_run", time=say.time(run.started), outcome=say(f"outcome.{run.outcome}")))
    if figures.next_run:
        model.append(say("status_card.next_run", time=say.time(figures.next_run)))
    yield Field(say("status_card.model"), "\n".join(model))


def _watching(call: Call) -> str:
    until = call.community.config.paused_until
    if not call.community.paused:
        return call.say("pause.off")
    return call.say("pause.on") if until == FOREVER else call.say("pause.until", time=call.say.time(until))


def _learning(call: Call) -> str:
    community = call.community
    if not community.settings.may_learn(community.id):
        return call.say("error.no_permission")
    return call.say("collect.is_on" if community.learning else "collect.is_off", days=community.settings.retention_days)


async def _problems(call: Call) -> tuple[Card, ...]:
    """One card with all that is wrong, or none."""
    community, say = call.community, call.say
    problems = [
        Problem(say(f"problem.{key}.what", **values), say(f"problem.{key}.fix")) for key, values in _faults(call)
    ]
    try:
        async with asyncio.timeout(DIAGNOSIS_SECONDS):
            problems += await community.platform.diagnose(community.id, community.config.alerts, say.language)
    except (PlatformError, TimeoutError) as error:
        reason = error.reasons[say.language] if isinstance(error, PlatformError) else ""
        problems.append(Problem(say("problem.undiagnosed.what"), f"{reason} {say('problem.undiagnosed.fix')}".strip()))
    if not problems:
        return ()
    blind = any(problem.blind for problem in problems)
    text = "\n".join(f"• {p.what}\n  → {p.fix}" for p in sorted(problems, key=lambda problem: not problem.blind))
    return (Card(say("problem.blind" if blind else "problem.title"), text, tone="danger" if blind else "warning"),)


def _faults(call: Call) -> Iterator[tuple[str, dict[str, object]]]:
    id, intake = call.community.id, call.bot.intake
    if not call.community.config.alerts:
        yield "no_channel", {}
    if refusal := call.bot.courier.refused.get(id):
        yield "channel_refuses", {"reason": refusal.reasons[call.say.language]}
    if intake.cases.error or intake.messages.error:
        yield "store", {}
    if call.community.model_damaged:
        yield "model", {}
    for key, counts in (("missed", intake.missed), ("shed", intake.shed)):
        if counts[id]:
            yield key, {"count": counts[id]}
