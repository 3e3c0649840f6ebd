"""Carry out an action at most once, even if the bot is killed halfway."""

import json
from datetime import timedelta

from ingo_bot.clock import MINUTE
from ingo_bot.domain.case import NEEDS, PUNISHMENTS, Case
from ingo_bot.platform import BulkDeletion, MemberRemoval, PlatformError, Sanctions, SlowMode, Unanswered
from ingo_bot.services.community import Community
from ingo_bot.store.outbox import ACTIONS, Job
from ingo_bot.store.records import Records
from ingo_bot.views.direct import answer_card, support_card, warning_card

RETRIES = 8
_IDEMPOTENT = ("delete", "lift", "ban", "unban")


async def carry_out(community: Community, job: Job) -> None:
    """Raises PlatformError if the job should be tried again. Any other failure ends up on the case's card."""
    if job.kind not in NEEDS:
        await (community.load_model() if job.kind == "reload" else _end_slow_mode(community, *json.loads(job.subject)))
        await community.write(lambda records: records.outbox.finish(job))
        return
    possible, paused = NEEDS[job.kind] in community.abilities, community.paused
    if not (case := await community.write(lambda records: _begin(records, job, possible, paused))):
        return
    failure = None
    try:
        await _request(community, case, job.kind)
    except PlatformError as error:
        failure = error
    retry = bool(failure and failure.temporary and not isinstance(failure, Unanswered) and job.attempts < RETRIES)
    await community.write(lambda records: _end(records, job, case.actions[job.kind].deleted, failure, retry))
    if failure and retry:
        raise failure


def _begin(records: Records, job: Job, possible: bool, paused: bool) -> Case | None:
    """Mark the action as started and return its case or, if it is not to be carried out, finish the job."""
    case = records.cases.get(int(job.subject))
    action = case.actions.get(job.kind) if case else None
    if not case or not action or action.state not in ("pending", "started"):
        records.outbox.finish(job)
        return None
    nothing_to_tell = job.kind == "notify" and not any(map(case.has, PUNISHMENTS))
    if action.state == "started" and job.kind not in _IDEMPOTENT:
        action.state = "unknown"
    elif nothing_to_tell or (paused and action.by is None and job.kind != "notify"):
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


def _end(records: Records, job: Job, deleted: int, failure: PlatformError | None, retry: bool) -> None:
    """Write down how a request went."""
    if not retry:
        records.outbox.finish(job)
    case = records.cases.get(int(job.subject))
    action = case.actions.get(job.kind) if case else None
    # Of the actions that were undone on their way, only a timeout or a ban is really taken back.
    if not case or not action or (action.state != "started" and (failure or job.kind in ("timeout", "ban"))):
        return
    action.deleted = deleted
    if retry:
        action.state = "pending"
    elif job.kind == "delete" and not failure and action.state == "started" and deleted < len(case.messages):
        action.state = "pending"  # the flood has gone on meanwhile
        records.outbox.add(ACTIONS, job.kind, case.id)
    else:
        action.state = "unknown" if isinstance(failure, Unanswered) else "failed" if failure else "done"
        action.reasons = failure.reasons if failure else {}
        records.outbox.show(case)
    records.cases.save(case)


async def _request(community: Community, case: Case, name: str) -> None:
    id, platform, action, say = community.id, community.platform, case.actions[name], community.wording()
    match name:
        case "delete":
            await _delete(community, case)
        case "warn" | "notify":
            await platform.warn(id, case.channel, case.author, warning_card(case, name == "warn", say))
        case "answer":
            await platform.warn(id, case.channel, case.author, answer_card(case, say))
        case "support":
            await platform.warn(id, case.channel, case.author, support_card(community.config.help_lines, say))
        case "timeout" | "lift":
            await _set_timeout(community, case, name)
        case "kick" if isinstance(platform, MemberRemoval):
            await platform.kick(id, case.author)
        case "ban" if isinstance(platform, MemberRemoval):
            if isinstance(platform, Sanctions) and not await platform.is_banned(id, case.author):
                await community.write(lambda records: _retire_bans(records, case))
            await platform.ban(id, case.author, timedelta(minutes=action.minutes))
        case "unban" if isinstance(platform, MemberRemoval):
            # A member has one ban for all their cases.
            if not await community.read(lambda records: records.cases.has_action(case.author, "ban")):
                await platform.unban(id, case.author)


async def _delete(community: Community, case: Case) -> None:
    """Delete the messages that are left. A refusal in one channel does not spare those in the others."""
    action, refusals = case.actions["delete"], list[PlatformError]()
    platform, left = community.platform, case.messages[action.deleted :]
    for channel in dict.fromkeys(channel for channel, _ in left):
        ids = [id for place, id in left if place == channel]
        try:
            if len(ids) > 1 and isinstance(platform, BulkDeletion):
                await platform.delete_many(community.id, channel, ids)
            else:
                for id in ids:
                    await platform.delete(community.id, channel, id)
        except PlatformError as error:
            if error.temporary:
                raise
            refusals.append(error)
    if refusals:
        raise refusals[0]
    action.deleted = len(case.messages)


def _retire_bans(records: Records, new: Case) -> None:
    """The member is not banned, so their earlier bans were lifted by hand, and must not outlast this one's Undo."""
    for case in records.cases.of_member(new.author):
        if case.id != new.id and (ban := case.actions.get("ban")) and ban.state == "done":
            ban.state = "cancelled"
            records.cases.save(case)
            records.outbox.show(case)


async def _set_timeout(community: Community, case: Case, name: str) -> None:
    """A member has one timeout for all their cases, so neither setting nor lifting this one may cut another short."""
    own = case.actions[name]
    others = await community.read(lambda records: records.cases.timed_out_until(case.author))
    if isinstance(community.platform, Sanctions):
        end = await community.platform.timed_out_until(community.id, case.author)
        live = end.timestamp() if end else 0
        # One that ends later than this case's was set elsewhere. One that ends earlier than recorded was cut short.
        others = live if live > own.until + MINUTE else others if others <= live + MINUTE else live
    if name == "lift" and others >= own.until:
        return
    seconds = max(own.minutes * MINUTE, others - community.now())
    await community.platform.timeout(community.id, case.author, timedelta(seconds=seconds) if seconds else None)


async def _end_slow_mode(community: Community, channel: str, before: int, during: int) -> None:
    """Put a channel back as it was, unless someone has changed it since."""
    platform = community.platform
    try:
        if isinstance(platform, SlowMode) and await platform.slow_mode(community.id, channel) == during:
            await platform.set_slow_mode(community.id, channel, before)
    except PlatformError as error:
        if error.temporary:
            raise
        reason = error.reasons
        await community.write(lambda records: records.outbox.notify("slow_mode", reason=reason))
