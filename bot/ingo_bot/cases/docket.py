"""The life of a case: opened, acted on, decided, undone, appealed. Each step is one transaction."""

from collections.abc import Sequence
from dataclasses import dataclass

from ingo_bot.cases.case import Action, Case, is_sure
from ingo_bot.clock import DAY
from ingo_bot.config import Config
from ingo_bot.errors import Refusal
from ingo_bot.platform import Ability
from ingo_bot.store.outbox import ACTIONS
from ingo_bot.store.records import Records

PUNISHMENTS = ("delete", "warn", "timeout")
KEPT_REPORTERS = 20


def is_possible(case: Case, action: str, abilities: frozenset[Ability]) -> bool:
    if action == "delete":
        return action in abilities and case.kind != "name"
    return action in abilities and not case.automated and bool(case.author)


def choices(case: Case, abilities: frozenset[Ability]) -> list[str]:
    """What a moderator can do to a case now."""
    punishments = [action for action in PUNISHMENTS if is_possible(case, action, abilities) and not case.has(action)]
    if case.appeal == "open":
        return ["uphold", "grant"]
    if case.status == "open":
        return ["confirm", "dismiss", *punishments, *(["undo"] if case.has("timeout") else [])]
    return {"confirmed": [*punishments, "undo"], "dismissed": ["undo"], "expired": []}[case.status]


@dataclass
class Docket:
    records: Records
    config: Config

    def find(self, id: int) -> Case:
        if not (case := self.records.cases.get(id)):
            raise Refusal("no_case")
        return case

    def open(self, draft: Case, channels: Sequence[str]) -> bool:
        """Store a case and apply the policy to it, unless the moderators already have it."""
        if known := next(
            (c for c in self.records.cases.about(draft.channel, draft.message) if _covers(c, draft)), None
        ):
            reporters = tuple(dict.fromkeys(known.reporters + draft.reporters))[:KEPT_REPORTERS]
            if reporters != known.reporters:
                known.reporters = reporters
                self._save(known)
            return False
        # A copy, because the draft is used again if this transaction fails.
        case = draft.model_copy(update={"actions": {}})
        self.records.enrol()
        self._save(case)
        # Only a sure hit in a whole message is punished unseen, however high the sensitivity.
        evidence = case.content.evidence if case.content and case.kind in ("message", "edit") else ()
        ruled = {self.config.action(e.category, channels) for e in evidence if is_sure(e)}
        if ruled & {"delete", "timeout"}:
            self._order(case, "delete", None)
            if "timeout" in ruled:
                self._order(case, "timeout", None, self.config.timeout_minutes)
            self._strike(case)
            self._save(case)
        return True

    def decide(self, case: Case, choice: str, moderator: str) -> None:
        case.moderator, case.revision = moderator, case.revision + 1
        self.records.audit.add(moderator, choice, f"#{case.id}")
        if choice in ("undo", "dismiss", "grant"):
            case.status = "open" if choice == "undo" else "dismissed"
            self._reprieve(case, moderator)
        else:
            case.status = "confirmed"
            if choice in PUNISHMENTS:
                self._order(case, choice, moderator, self.config.timeout_minutes if choice == "timeout" else 0)
            self._strike(case)
        if case.appeal == "open":
            case.appeal = "granted" if choice == "grant" else "upheld"
            self._order(case, "answer", moderator)
        self.records.cases.update_excuses(case)
        self._save(case)

    def appeal(self, case: Case, member: str, reason: str) -> None:
        if case.author != member or not case.actions:
            raise Refusal("no_case")
        if case.appeal == "open" and reason and case.content and not case.content.appeal:
            case.content.appeal = reason
        elif case.appeal:
            raise Refusal("appealed")
        elif case.strike is None:
            raise Refusal("nothing_to_appeal")
        else:
            case.appeal, case.revision = "open", case.revision + 1
            if case.content:
                case.content.appeal = reason
            self.records.audit.add(member, "appeal", f"#{case.id}")
        self._save(case)

    def _strike(self, case: Case) -> None:
        if case.strike is not None or case.automated:
            return
        earlier = self.records.cases.strikes(case.author, self.records.now - self.config.strike_days * DAY)
        case.strike = self.records.now
        if ladder := self.config.ladder:
            minutes = ladder[min(earlier, len(ladder) - 1)]
            self._order(case, "timeout" if minutes else "warn", None, minutes)

    def _order(self, case: Case, action: str, moderator: str | None, minutes: int = 0) -> None:
        if case.automated and action != "delete":
            return
        if case.has(action):
            if (ordered := case.actions[action]).state == "pending":  # a rule and the ladder: the longer counts
                ordered.minutes = max(ordered.minutes, minutes)
            return
        if action == "timeout" and "lift" in case.actions and case.actions["lift"].state != "pending":
            del case.actions["lift"]
        case.actions[action] = Action(by=moderator, minutes=minutes)
        self.records.outbox.add(ACTIONS, action, case.id)
        if moderator is None:
            self.records.audit.add(None, action, f"#{case.id}")

    def _reprieve(self, case: Case, moderator: str) -> None:
        """Take back all that can be: the strike, a timeout, and whatever has not been done yet."""
        case.strike = None
        timeout = case.actions.get("timeout")
        if timeout and timeout.state in ("started", "done", "unknown"):
            timeout.state = "cancelled"
            if timeout.until > self.records.now:  # once it has run out, a timeout in force is someone else's
                case.actions["lift"] = Action(by=moderator, until=timeout.until)
                self.records.outbox.add(ACTIONS, "lift", case.id)
        for name, action in case.actions.items():
            if action.state in ("pending", "started") and name in PUNISHMENTS:
                action.state = "cancelled"

    def _save(self, case: Case) -> None:
        self.records.cases.save(case)
        self.records.outbox.show(case)


def _covers(known: Case, new: Case) -> bool:
    """Whether `new` is a repeat, a link preview, or an edit that adds nothing to a case that still stands."""
    if known.status == "expired" and new.kind == "report":
        return False
    if known.digest == new.digest:
        return True
    same_findings = set(new.terms) <= set(known.terms) and bool(new.terms or new.category == known.category)
    return same_findings and new.severity <= known.severity and known.status in ("open", "confirmed")
