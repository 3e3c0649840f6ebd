"""A flagged or reported message, and what has been done about it."""

from typing import Any, Literal

from pydantic import BaseModel, field_serializer

from ingo_bot.events import Language
from ingo_filter.verdict import Evidence
from ingo_lexicon.terms import Severity

REPORTED = "reported"  # the category of a report in which the filter finds nothing
SURE = 0.9


def is_sure(evidence: Evidence) -> bool:
    """An `always` term, or a `context` term whose coded sense is beyond doubt. Never a learned score alone."""
    return bool(evidence.term) and (evidence.signal == "term" or evidence.score >= SURE)


class Action(BaseModel):
    state: Literal["pending", "started", "done", "failed", "unknown", "cancelled"] = "pending"
    by: str | None = None  # the moderator; None for a rule
    minutes: int = 0
    until: float = 0  # when the timeout that it sets or lifts runs out
    reasons: dict[Language, str] = {}  # why it failed, in the platform's words

    @property
    def stands(self) -> bool:
        return self.state in ("pending", "started", "done")


class Content(BaseModel):
    """All of a case that a member wrote. It is stored encrypted, and erased as one."""

    name: str
    text: str
    evidence: tuple[Evidence, ...] = ()
    appeal: str = ""

    @field_serializer("evidence")
    def _by_name(self, evidence: tuple[Evidence, ...]) -> list[dict[str, Any]]:
        return [finding._asdict() for finding in evidence]


class Case(BaseModel):
    id: int = 0
    kind: Literal["message", "edit", "split", "name", "report"]
    channel: str
    message: str  # its id; for a display name, the fingerprint of the member and the name
    fragments: tuple[str, ...] = ()  # the earlier messages of a split word
    link: str = ""
    author: str
    automated: bool = False
    outsider: bool = False
    created: float
    digest: str  # the fingerprint of what was typed, without a member's link previews
    excuses: tuple[str, ...] = ()  # the fingerprints that Not harmful silences
    category: str
    severity: Severity = Severity.LOW
    terms: tuple[str, ...] = ()
    reporters: tuple[str, ...] = ()
    status: Literal["open", "confirmed", "dismissed", "expired"] = "open"
    moderator: str | None = None  # who clicked last
    revision: int = 0  # counts clicks, so that one on an outdated card is noticed
    actions: dict[str, Action] = {}  # delete, warn, timeout, lift, answer (to an appeal)
    strike: float | None = None  # when it began to count against the author
    appeal: Literal["open", "upheld", "granted"] | None = None
    tuned: bool = False  # the lexicon was changed from this card
    batch: int | None = None  # the first case of the raid card that shows it
    content: Content | None = None

    def has(self, action: str) -> bool:
        return action in self.actions and self.actions[action].stands
