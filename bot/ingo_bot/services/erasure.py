"""The steps of taking text out of the store. Each `_some` step is one small transaction, and returns 0 when done."""

import math

from ingo_bot.clock import DAY
from ingo_bot.domain.case import NEEDS, Case
from ingo_bot.domain.config import MAX_STRIKE_DAYS
from ingo_bot.settings import Settings
from ingo_bot.store.outbox import ACTIONS, cards_of
from ingo_bot.store.records import Records


def forget_some(records: Records, user: str) -> int:
    """Erase some of a member's quotes, and of the notes about them."""
    return erase_quotes(records, records.cases.quoting(user)) or records.notes.forget_some(user)


def finish_forgetting(records: Records, user: str) -> None:
    """Once a member's messages and quotes are gone, take them out of the examples, and mark the models."""
    records.messages.clear_cache()  # an entry reflects its message's neighbours too
    records.count_erasure()  # a model may hold text that has already left the store, by deletion
    _prune_examples(records, math.inf)  # those from a file name no authors, so any of them may be this member's
    records.audit.add(user, "forget")


def expire_some(records: Records, settings: Settings, now: float) -> int:
    """Erase some of what is older than the retention at `now`, or may not be kept since collection ended."""
    before, config = now - settings.retention_days * DAY, records.config()
    return (
        records.messages.expire_some(before if config.collects(settings, records.community) else math.inf)
        or _prune_examples(records, before)
        or _retire_models(records, settings, before)
        or records.notes.expire_some(before)
        or _expire_cases(records, before)
    )


def erase_quotes(records: Records, cases: list[Case]) -> int:
    """Erase the text of cases, from the store and from their cards."""
    for case in cases:
        case.content = None
        records.cases.save(case)
    records.outbox.redraw(card for case in cases for card in cards_of(case))
    return len(cases)


def abandon_actions(records: Records) -> None:
    """Give up the actions that are waiting, which may have been carried out since, or would come too late."""
    for name in NEEDS:
        for id in records.outbox.subjects(name):
            if (case := records.cases.get(int(id))) and case.has(name):
                case.actions[name].state = "unknown"
                records.cases.save(case)
                records.outbox.show(case)


def _retire_models(records: Records, settings: Settings, before: float) -> int:
    count = records.runs.retire_older_than(before if settings.may_learn(records.community) else math.inf)
    if not records.config().trains(settings, records.community):  # no next run will take a forgotten member out
        count += records.runs.retire_forgotten()
    if count:
        records.outbox.add(ACTIONS, "reload", 0)
    return count


def _expire_cases(records: Records, before: float) -> int:
    quoting = records.cases.older_than(before)
    for case in quoting:
        if case.status == "open":
            case.status = "expired"
    records.outbox.cancel("case", [case.id for case in quoting])  # an alert that is still waiting comes too late
    erase_quotes(records, quoting)
    # What is left feeds the statistics. The author's id stays only as long as a strike could count.
    naming = records.cases.naming_before(before - MAX_STRIKE_DAYS * DAY)
    for case in naming:
        case.author, case.reporters, case.link = "", (), ""
        records.cases.save(case)
    return len(quoting) + len(naming)


def _prune_examples(records: Records, files_before: float) -> int:
    pruned = records.suggestions.prune_examples(files_before)
    records.outbox.redraw(("suggestion", id) for id in pruned)
    return len(pruned)
