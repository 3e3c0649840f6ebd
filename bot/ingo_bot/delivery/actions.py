"""Carry out an action at most once, even if the bot is killed halfway."""

from datetime import timedelta

from ingo_bot.cases.case import Case
from ingo_bot.clock import MINUTE
from ingo_bot.community import Community
from ingo_bot.platform import Ability, PlatformError, Unanswered
from ingo_bot.store.outbox import Job
from ingo_bot.store.records import Records
from ingo_bot.views.cases import answer_card, warning_card

ATTEMPTS = 8
_HARMLESS_TO_REPEAT = ("delete", "lift")
_NEEDS = {
    "delete": Ability.DELETE,
    "warn": Ability.WARN,
    "answer": Ability.WARN,
    "timeout": Ability.TIMEOUT,
    "lift": Ability.TIMEOUT,
}


async def carry_out(community: Community, job: Job) -> None:
    """Raises PlatformError if the job should be tried again. Any other failure ends up on the case's card."""
    store = community.store
    if job.kind == "reload":
        await community.load_model()
        await store.write(community.id, lambda records: records.outbox.finish(job))
        return
    possible, paused = _NEEDS[job.kind] in community.abilities, community.paused
    if not (case := await store.write(community.id, lambda records: _begin(records, job, possible, paused))):
        return
    failure = None
    try:
        await _request(community, case, job.kind)
    except PlatformError as error:
        failure = error
    again = (
        failure is not None and failure.temporary and not isinstance(failure, Unanswered) and job.attempts < ATTEMPTS
    )
    await store.write(community.id, lambda records: _end(records, job, failure, again))
    if failure and again:
        raise failure


def _begin(records: Records, job: Job, possible: bool, paused: bool) -> Case | None:
    case = records.cases.get(int(job.subject))
    action = case.actions.get(job.kind) if case else None
    if not case or not action or action.state not in ("pending", "started"):
        records.outbox.finish(job)
        return None
    if action.state == "started" and job.kind not in _HARMLESS_TO_REPEAT:
        action.state = "unknown"
    elif paused and action.by is None:
        action.state = "cancelled"
    else:
        action.state = "started" if possible else "failed"
        if job.kind == "timeout":
            action.until = records.now + action.minutes * MINUTE
    records.cases.save(case)
    if action.state == "started":
        return case
    records.outbox.finish(job)
    records.outbox.show(case)
    return None


def _end(records: Records, job: Job, failure: PlatformError | None, again: bool) -> None:
    if not again:
        records.outbox.finish(job)
    case = records.cases.get(int(job.subject))
    action = case.actions.get(job.kind) if case else None
    # Of the actions that were undone on their way, only a timeout is really taken back.
    if not case or not action or (action.state != "started" and (failure or job.kind == "timeout")):
        return
    if again:
        action.state = "pending"
    else:
        action.state = "unknown" if isinstance(failure, Unanswered) else "failed" if failure else "done"
        action.reasons = failure.reasons if failure else {}
        records.outbox.show(case)
    records.cases.save(case)


async def _request(community: Community, case: Case, action: str) -> None:
    platform = community.platform
    if action == "delete":
        for message in (*case.fragments, case.message):
            await platform.delete(community.id, case.channel, message)
    elif action in ("warn", "answer"):
        draw = warning_card if action == "warn" else answer_card
        await platform.warn(community.id, case.channel, case.author, draw(case, community.say))
    else:
        await _set_timeout(community, case, action)


async def _set_timeout(community: Community, case: Case, action: str) -> None:
    """A member has one timeout for all their cases, so neither setting nor lifting this one may cut another short."""
    store, own = community.store, case.actions[action]
    others = await store.read(community.id, lambda records: records.cases.timed_out_until(case.author))
    if action == "lift" and others >= own.until:
        return
    seconds = max(own.minutes * MINUTE, others - store.now())
    await community.platform.timeout(community.id, case.author, timedelta(seconds=seconds) if seconds else None)
