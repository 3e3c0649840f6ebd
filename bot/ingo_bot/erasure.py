"""Taking text out of the store: on request, at expiry, and when the bot is removed."""

import math

from ingo_bot.cases.case import Case
from ingo_bot.clock import DAY
from ingo_bot.config import MAX_STRIKE_DAYS
from ingo_bot.settings import Settings
from ingo_bot.store.outbox import ACTIONS, cards_of
from ingo_bot.store.records import Records
from ingo_bot.store.store import Store


def forget_some_cases(records: Records, user: str) -> int:
    """Erase some of a member's quotes. Returns 0 when none is left."""
    return _unquote(records, records.cases.quoting(user))


def finish_forgetting(records: Records, user: str, *, learning: bool) -> None:
    records.count_erasure()  # a model may hold text that has already left the store, by expiry or deletion
    _prune_examples(records, math.inf)  # those from a file name no authors, so any of them may be this member's
    if not learning:
        retire_forgetful_models(records)
    records.audit.add(user, "forget")


def retire_forgetful_models(records: Records) -> int:
    """Where learning is off, no next run will take a member's erased text out of the model."""
    if count := records.runs.retire_forgetful():
        records.outbox.add(ACTIONS, "reload", 0)
    return count


async def expire(store: Store, community: str, settings: Settings) -> None:
    await store.erase(community, lambda records: _expire_some(records, settings))


async def erase_community(store: Store, community: str) -> None:
    await store.write(community, Records.mark_removed)
    await store.erase(community, Records.erase_some)
    await store.scrub()


def _expire_some(records: Records, settings: Settings) -> int:
    before = records.now - settings.retention_days * DAY
    # Where learning has been switched off, as by unsetting Discord's permission, nothing collected may stay.
    learning = records.config().learning(settings, records.community)
    if count := (
        records.messages.expire_some(before if learning else math.inf)
        or _prune_examples(records, before)
        or (0 if learning else retire_forgetful_models(records))
    ):
        return count
    quoting = records.cases.older_than(before)
    for case in quoting:
        if case.status == "open":
            case.status = "expired"
    records.outbox.cancel("case", [case.id for case in quoting])  # an alert that is still waiting comes too late
    _unquote(records, quoting)
    # What is left feeds the statistics. The author's id stays only as long as a strike could count.
    naming = records.cases.naming_before(before - MAX_STRIKE_DAYS * DAY)
    for case in naming:
        case.author, case.reporters, case.link = "", (), ""
        records.cases.save(case)
    return len(quoting) + len(naming)


def _unquote(records: Records, cases: list[Case]) -> int:
    """What leaves the store leaves the moderators' cards too."""
    for case in cases:
        case.content = None
        records.cases.save(case)
    records.outbox.redraw(card for case in cases for card in cards_of(case))
    return len(cases)


def _prune_examples(records: Records, files_before: float) -> int:
    pruned = records.suggestions.prune_examples(files_before)
    records.outbox.redraw(("suggestion", id) for id in pruned)
    return len(pruned)
