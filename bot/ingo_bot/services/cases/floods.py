"""Storing the messages of a flood or a raid: a case for each account, and one card for them all."""

from ingo_bot.domain.case import SPAM, Case
from ingo_bot.services.cases.workflow import CaseWorkflow, Draft, add_version
from ingo_bot.store.outbox import ACTIONS
from ingo_lexicon.terms import Severity

# Both set by hand, since a case is rewritten for each message, and a card reads all its cases to be redrawn.
MESSAGES_A_CASE = 500
CASES_A_CARD = 1000


def add_to_incident(workflow: CaseWorkflow, draft: Draft) -> Case | None:
    """Store the draft of one message. Returns its case if that is a new one."""
    cases, new = workflow.records.cases, draft.case
    latest = cases.latest_of_flood(new.message)
    first = cases.get(latest.batch or latest.id) if latest else None  # of its card
    own = cases.latest_of_flood(new.message, new.author, new.digest)
    if not (first or draft.flagged):  # a text that moderators have excused
        return None
    if new.category == SPAM and (_excuses(own, new) or (_is_dismissed(first) and _excuses(latest, new))):
        return None
    if _is_dismissed(first) and _is_dismissed(latest):  # nobody is watching that card any more
        first = None
    earlier = cases.about(*new.copies[0])  # the filter flagged it before it turned out to be part of a flood
    if first and earlier and _adopt(workflow, earlier[-1], first, draft.ruled, delete_only=own is not None):
        return None
    if any(case.punished or case.moderator for case in earlier):
        draft = draft._replace(ruled="alert")
    if own and own.status == "open" and not own.moderator and len(own.copies) < MESSAGES_A_CASE:
        _extend(workflow, own, draft)
        return None
    case = new.model_copy(update={"actions": {}})  # the draft is used again if this transaction fails
    if first and first.author != case.author:  # several accounts make a raid, whatever each of them does
        case.severity = Severity.HIGH
    workflow.records.enrol()
    cases.save(case)
    case.batch = first.id if first and case.id - first.id < CASES_A_CARD else case.id
    workflow.apply_rule(case, draft.ruled)
    workflow.save(case)
    return case


def _is_dismissed(case: Case | None) -> bool:
    return case is not None and case.status == "dismissed"


def _excuses(case: Case | None, new: Case) -> bool:
    """Whether a case was dismissed, and had every sign that a new one shows."""
    return case is not None and _is_dismissed(case) and set(new.signs) <= set(case.signs)


def _adopt(workflow: CaseWorkflow, case: Case, first: Case, ruled: str, *, delete_only: bool) -> bool:
    """Put a message's own case on its incident's card, if it still waits for a moderator and has no other place."""
    if case.batch or case.moderator or case.status != "open" or not workflow.config.may_share_card(case):
        return False
    case.batch = first.id
    workflow.records.outbox.cancel("case", [case.id])  # if its card is not posted yet, it need not be
    if ruled != "alert" and not case.punished:
        if not delete_only:
            workflow.apply_rule(case, ruled)
        elif case.deletable:
            workflow.order(case, "delete", None)
    workflow.save(case)
    return True


def _extend(workflow: CaseWorkflow, case: Case, draft: Draft) -> None:
    """Add a message to its account's case. A rule deletes it too, but gives no second strike or timeout."""
    new = draft.case
    if new.copies[0] in case.copies:
        return
    case.copies += new.copies
    if new.category != SPAM:  # each flagged text must be seen before all are deleted
        add_version(case, new)
    case.signs = tuple(dict.fromkeys(case.signs + new.signs))
    case.severity, case.deletable = max(case.severity, new.severity), case.deletable or new.deletable
    if not case.punished:
        workflow.apply_rule(case, draft.ruled)
    elif (deletion := case.actions.get("delete")) and deletion.state not in ("pending", "started"):
        deletion.state = "pending"
        workflow.records.outbox.add(ACTIONS, "delete", case.id)
    workflow.save(case)
