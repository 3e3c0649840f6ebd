"""The state changes of a case: opened, edited, decided, undone, appealed. Each runs inside one transaction."""

from dataclasses import dataclass
from typing import NamedTuple

from ingo_bot.clock import DAY, MINUTE
from ingo_bot.domain.case import PUNISHMENTS, REVERSALS, Action, Case, Content, Edit
from ingo_bot.domain.config import Config
from ingo_bot.domain.handle import Handle
from ingo_bot.errors import Refusal
from ingo_bot.store.outbox import ACTIONS
from ingo_bot.store.records import Records

# All set by hand.
KEPT_REPORTERS = 20
KEPT_EDITS = 20
PURGE_MINUTES = 60  # of a member's messages that a ban deletes; Discord's own default
QUIET_SECONDS = 10 * MINUTE  # after a member is told of a deletion, further ones bring no more direct messages


class Draft(NamedTuple):
    """A case that is not stored yet."""

    case: Case
    ruled: str = "alert"  # what the policy does about it: alert, delete or timeout
    flagged: bool = True  # False for an edit that matters only if its message already has a case


@dataclass
class CaseWorkflow:
    records: Records
    config: Config

    def find(self, handle: Handle) -> Case:
        if not (case := self.records.cases.get(handle.id)) or case.handle != handle:
            raise Refusal("no_case")
        return case

    def open(self, draft: Draft) -> Case | None:
        """Store a case and apply the policy to it. Returns None if it only adds to one that the moderators have."""
        new = draft.case
        # A thread's title keeps its id when someone else rewrites it.
        known = [case for case in self.records.cases.about(new.channel, new.message) if case.author in (new.author, "")]
        covering = next((case for case in reversed(known) if _covers(case, draft)), None)
        for case in known:
            edited = new.kind in ("edit", "report") and _add_edit(case, new)
            if (case is covering and _add_reporters(case, new)) or edited:
                self.save(case)
        for flood in self.records.cases.floods_of(new.author) if new.kind == "edit" else ():
            if (new.channel, new.message) in flood.copies and add_version(flood, new):
                self.save(flood)
        return self.create(draft) if draft.flagged and not covering else None

    def create(self, draft: Draft) -> Case:
        case = draft.case.model_copy(update={"actions": {}})  # the draft is used again if this transaction fails
        self.records.enrol()
        self.records.cases.save(case)
        self.apply_rule(case, draft.ruled)
        self.save(case)
        return case

    def apply_rule(self, case: Case, ruled: str) -> None:
        """Order what the policy does about a stored case: one of the values of `Draft.ruled`."""
        if ruled == "timeout" or (ruled == "delete" and case.deletable):
            if case.deletable:
                self.order(case, "delete", None)
            if ruled == "timeout":
                self.order(case, "timeout", None, self.config.timeout_minutes)
            self._strike(case)
            if case.has("timeout") or not self._was_just_told(case):
                self._notify(case, None)

    def decide(self, case: Case, choice: str, moderator: str, minutes: int | None = None, *, tell: bool = True) -> None:
        """Apply one of `Case.choices`. With `tell`, a member who is timed out or removed gets a direct message."""
        case.moderator, case.revision, case.digest = moderator, case.revision + 1, case.latest_digest
        self.records.audit.add(moderator, choice, f"#{case.id}")
        if choice in ("undo", "dismiss", "grant"):
            case.status = "open" if choice == "undo" else "dismissed"
            self._take_back(case, moderator)
        else:
            self._confirm(case, choice, moderator, minutes, tell)
        if case.appeal == "open":
            case.appeal = "granted" if choice == "grant" else "upheld"
            self.order(case, "answer", moderator)
        self.records.cases.update_excuses(case)
        self.save(case)

    def appeal(self, case: Case, member: str, reason: str) -> None:
        """Open an appeal, or add a reason to one that has none."""
        if case.author != member or not case.punished:
            raise Refusal("no_case")
        if case.appeal == "open" and reason and case.content and not case.content.appeal:
            case.content.appeal = reason
        elif case.appeal:
            raise Refusal("appealed" if case.appeal == "open" else f"appeal_{case.appeal}")
        elif case.strike is None:
            raise Refusal("nothing_to_appeal")
        else:
            case.appeal, case.revision = "open", case.revision + 1
            if case.content:
                case.content.appeal = reason
            self.records.audit.add(member, "appeal", f"#{case.id}")
        self.save(case)

    def order(self, case: Case, action: str, moderator: str | None, minutes: int = 0) -> None:
        """Queue an action, unless it already stands. `moderator` is None for a rule."""
        if case.automated and action != "delete":
            return
        if case.has(action):
            if (ordered := case.actions[action]).state == "pending":  # a rule and the ladder: the longer counts
                ordered.minutes = max(ordered.minutes, minutes)
            return
        reversal = REVERSALS.get(action, "")
        if reversal in case.actions and case.actions[reversal].state != "pending":
            del case.actions[reversal]
        case.actions[action] = Action(by=moderator, minutes=minutes)
        self.records.outbox.add(ACTIONS, action, case.id)
        if moderator is None and action in PUNISHMENTS:
            self.records.audit.add(None, action, f"#{case.id}")

    def reverse(self, case: Case, name: str, moderator: str) -> None:
        """Lift a timeout or a ban, or cancel any other action that has not been done yet."""
        if not (action := case.actions.get(name)):
            return
        if name in REVERSALS and action.state in ("started", "done", "unknown"):
            action.state = "cancelled"
            if name == "ban" or action.until > self.records.now:  # after that, a timeout is someone else's
                case.actions[REVERSALS[name]] = Action(by=moderator, until=action.until)
                self.records.outbox.add(ACTIONS, REVERSALS[name], case.id)
        elif action.state in ("pending", "started"):
            action.state = "cancelled"

    def save(self, case: Case) -> None:
        """Store a case, and have its cards posted or redrawn."""
        self.records.cases.save(case)
        self.records.outbox.show(case)

    def _confirm(self, case: Case, choice: str, moderator: str, minutes: int | None, tell: bool) -> None:
        if choice == "support":  # a kindness, which decides nothing about anything else that the message holds
            case.status = case.status if case.punishable else "confirmed"
            self.order(case, choice, moderator)
            return
        case.status, had_timeout, removes = "confirmed", case.has("timeout"), choice in ("kick", "ban")
        if removes and tell:  # first, since they cannot be reached once they share no server with the bot
            self._notify(case, moderator)
        if choice in PUNISHMENTS:
            usual = {"timeout": self.config.timeout_minutes, "ban": PURGE_MINUTES}.get(choice, 0)
            self.order(case, choice, moderator, usual if minutes is None else minutes)
        # Deciding a whole incident gives each account one strike.
        if tell or not any(other.batch == case.batch for other in self.records.cases.against(case.author)):
            self._strike(case, ladder=not removes and case.kind != "manual")
        if tell and case.has("timeout") and not had_timeout:
            self._notify(case, moderator)

    def _strike(self, case: Case, *, ladder: bool = True) -> None:
        if case.strike is not None or case.automated or not case.punishable:
            return
        earlier = self.records.cases.strikes(case.author, self.records.now - self.config.strike_days * DAY)
        case.strike = self.records.now
        if ladder and (steps := self.config.ladder):
            minutes = steps[min(earlier, len(steps) - 1)]
            self.order(case, "timeout" if minutes else "warn", None, minutes)

    def _notify(self, case: Case, moderator: str | None) -> None:
        """Have the member told what is done and how to appeal. A warning that is still to be sent says the same."""
        if not any(name in case.actions and case.actions[name].state == "pending" for name in ("warn", "notify")):
            case.actions.pop("notify", None)
            self.order(case, "notify", moderator)

    def _was_just_told(self, case: Case) -> bool:
        return self.records.cases.has_action(case.author, "notify", case.created - QUIET_SECONDS)

    def _take_back(self, case: Case, moderator: str) -> None:
        """Undo all that can be: the strike, a timeout, a ban, and whatever has not been done yet."""
        case.strike = None
        for name in (*PUNISHMENTS, "notify"):
            self.reverse(case, name, moderator)


def _covers(known: Case, draft: Draft) -> bool:
    """Whether a draft needs no case of its own: a repeat, a link preview, or an edit that an open case will show."""
    new = draft.case
    if new.kind not in ("edit", "report"):
        return True
    if known.status != "open":
        return known.digest == new.digest and not (known.status == "expired" and new.kind == "report")
    if known.latest_digest == new.digest:
        return True
    nothing_new = set(new.terms) <= set(known.terms) and set(new.categories) <= set(known.categories)
    shown = known.content is not None and not known.punished  # a card that a rule has dealt with reads as handled
    return shown and nothing_new and new.severity <= known.severity and draft.ruled == "alert"


def _add_edit(case: Case, new: Case) -> bool:
    """Add the new version of a message to its case, if it is one. Returns whether it was."""
    if not (case.content and new.content) or case.latest_digest == new.digest:
        return False
    _append(case.content, new.content, new.digest)
    case.revision = case.edited_in = case.revision + 1
    return True


def add_version(flood: Case, new: Case) -> bool:
    """Add another text of a flood's messages to its case, unless it shows that one. Returns whether it was added."""
    if not (flood.content and new.content) or new.content.text in (
        v.text for v in (flood.content, *flood.content.edits)
    ):
        return False
    _append(flood.content, new.content, flood.digest)
    return True


def _append(content: Content, new: Content, digest: str) -> None:
    edits = [*content.edits, Edit(text=new.text, evidence=new.evidence, digest=digest)]
    if len(edits) > KEPT_EDITS:  # harmless edits must not push out a harmful one
        edits.remove(min(edits[:-1], key=lambda edit: len(edit.evidence)))
    content.edits = tuple(edits)


def _add_reporters(case: Case, new: Case) -> bool:
    before, case.reporters = case.reporters, tuple(dict.fromkeys(case.reporters + new.reporters))[:KEPT_REPORTERS]
    return case.reporters != before
