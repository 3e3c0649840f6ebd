"""Taking text out of the store: on request, at expiry, and when the bot is removed."""

import math

from ingo_bot.clock import DAY
from ingo_bot.config import MAX_STRIKE_DAYS
from ingo_bot.settings import Settings
from ingo_bot.store.outbox import ACTIONS, CARDS
from ingo_bot.store.records import Records
from ingo_bot.store.store import Store


def forget_some_cases(records: Records, user: str) -> int:
    """Erase some of a member's quotes, and refresh the cards that show them. Returns 0 when none is left."""
    cases = records.cases.quoting(user)
    for case in cases:
        case.content = None
        records.cases.save(case)
        records.outbox.show(case)
    return len(cases)


def finish_forgetting(records: Records, user: str, *, learning: bool) -> None:
    # Both a card and a model may hold text that has already left the store, by expiry or deletion.
    records.count_erasure()
    for case in records.cases.by_author(user):
        if case.batch or case.appeal or records.outbox.posted("case", case.id):
            records.outbox.show(case)
    # Examples from a file name no authors, so any of them may be this member's.
    for proposal in records.suggestions.all():
        if records.suggestions.prune_examples(proposal) or (proposal.from_file and proposal.suggestion.examples):
            records.outbox.add(CARDS, "suggestion", proposal.id)
    records.suggestions.drop_file_examples(before=math.inf)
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
        or records.suggestions.drop_file_examples(before)
        or (0 if learning else retire_forgetful_models(records))
    ):
        return count
    quoting = records.cases.older_than(before)
    for case in quoting:
        case.content = None
        if case.status == "open":
            case.status = "expired"
        records.cases.save(case)
    records.outbox.cancel("case", [case.id for case in quoting])
    # What is left feeds the statistics. The author's id stays only as long as a strike could count.
    naming = records.cases.naming_before(before - MAX_STRIKE_DAYS * DAY)
    for case in naming:
        case.author, case.reporters, case.link = "", (), ""
        records.cases.save(case)
    return len(quoting) + len(naming)
