"""A case: a flagged or reported message, or a moderator's own action, and what has been done about it."""

from typing import Any, Literal

from pydantic import BaseModel, field_serializer

from ingo_bot.domain.handle import Handle
from ingo_bot.events import Language
from ingo_bot.platform import Ability
from ingo_filter.verdict import Evidence
from ingo_lexicon.categories import category_named
from ingo_lexicon.terms import Severity

OTHER = "reported"  # the category of a case in which the filter found nothing
SPAM, WELFARE, PRIVACY = "spam", "welfare", "privacy"
PUNISHMENTS = ("delete", "warn", "timeout", "kick", "ban")
REVERSALS = {"timeout": "lift", "ban": "unban"}  # the action that takes each back

# What the platform must be able to do for each action. `notify`, `answer` and `support` write to the member.
NEEDS = {name: Ability(name) for name in PUNISHMENTS} | {
    "lift": Ability.TIMEOUT,
    "unban": Ability.BAN,
    "notify": Ability.WARN,
    "answer": Ability.WARN,
    "support": Ability.WARN,
}


class Action(BaseModel):
    state: Literal["pending", "started", "done", "failed", "unknown", "cancelled"] = "pending"
    by: str | None = None  # the moderator; None for a rule
    minutes: int = 0  # how long a timeout lasts, or how far back a ban deletes messages
    until: float = 0  # when the timeout that it sets or lifts runs out
    deleted: int = 0  # how many of the case's messages a deletion has reached
    reasons: dict[Language, str] = {}  # why it failed, in the platform's words

    @property
    def stands(self) -> bool:
        """Whether it has been carried out, or still will be."""
        return self.state in ("pending", "started", "done")


class Version(BaseModel):
    """One wording of a message, and what the filter found in it."""

    text: str
    evidence: tuple[Evidence, ...] = ()

    @field_serializer("evidence")
    def _by_name(self, evidence: tuple[Evidence, ...]) -> list[dict[str, Any]]:
        return [finding._asdict() for finding in evidence]


class Edit(Version):
    digest: str


class Content(Version):
    """All the text of a case. It is stored encrypted, and erased as one."""

    name: str  # the author's display name
    edits: tuple[Edit, ...] = ()  # the message's later versions, oldest first
    appeal: str = ""


class Case(BaseModel):
    id: int = 0
    stamp: str = ""
    kind: Literal["message", "edit", "split", "name", "report", "flood", "manual"]
    channel: str
    parents: tuple[str, ...] = ()
    message: str  # its id; for a display name or a flood, a key that later cases of the same one share
    fragments: tuple[str, ...] = ()  # the earlier messages of a split word
    copies: tuple[tuple[str, str], ...] = ()  # the channel and id of each message of a flood
    link: str = ""
    author: str
    deletable: bool = True
    automated: bool = False
    outsider: bool = False
    created: float
    digest: str = ""  # the fingerprint of the version that was flagged or decided on, without link previews
    excuses: tuple[str, ...] = ()  # the fingerprints that Not harmful silences
    category: str
    also: tuple[str, ...] = ()  # the other categories that were found
    severity: Severity = Severity.LOW
    terms: tuple[str, ...] = ()
    signs: tuple[str, ...] = ()  # what made it a flood
    reporters: tuple[str, ...] = ()
    status: Literal["open", "confirmed", "dismissed", "expired"] = "open"
    moderator: str | None = None  # who clicked last
    revision: int = 0  # counts clicks, appeals and edits, so that a click on an outdated card is noticed
    edited_in: int = 0  # the revision that the latest edit made
    actions: dict[str, Action] = {}  # by the names in NEEDS
    strike: float | None = None  # when it began to count against the author
    appeal: Literal["open", "upheld", "granted"] | None = None
    tuned: bool = False  # the lexicon was changed from this card
    batch: int | None = None  # the first case of the incident card that shows it
    quoted_in: str = ""  # the channel in which a card has shown its text
    content: Content | None = None

    @property
    def handle(self) -> Handle:
        return Handle(self.id, self.stamp)

    @property
    def categories(self) -> tuple[str, ...]:
        return (self.category, *self.also)

    @property
    def messages(self) -> list[tuple[str, str]]:
        """The channel and id of each message that it is about."""
        if self.kind in ("name", "manual", "flood"):
            return list(self.copies)
        return [(self.channel, id) for id in (*self.fragments, self.message)]

    @property
    def from_channel(self) -> bool:
        """Whether its text was posted in a channel, so that only that channel's readers may see it."""
        return self.kind not in ("name", "manual")

    @property
    def latest_digest(self) -> str:
        return self.content.edits[-1].digest if self.content and self.content.edits else self.digest

    @property
    def punishable(self) -> bool:
        """False for a call for help."""
        return category_named(self.category).may_punish

    @property
    def punished(self) -> bool:
        return any(name in self.actions for name in PUNISHMENTS)

    def has(self, action: str) -> bool:
        return action in self.actions and self.actions[action].stands

    def choices(self, abilities: frozenset[Ability]) -> list[str]:
        """What a moderator can do to it now, on a platform with these abilities."""
        if self.appeal == "open":
            return ["uphold", "grant"]
        offered = [*(["support"] if WELFARE in self.categories else []), *(PUNISHMENTS if self.punishable else ())]
        actions = [name for name in offered if NEEDS[name] in abilities and self._admits(name)]
        if self.status == "open":
            return ["confirm", "dismiss", *actions, *(["undo"] if any(map(self.has, REVERSALS)) else [])]
        return {"confirmed": [*actions, "undo"], "dismissed": ["undo"], "expired": []}[self.status]

    def _admits(self, action: str) -> bool:
        if self.has(action):
            return False
        if action == "delete":
            return self.deletable and bool(self.messages)
        return bool(self.author) and not (self.automated or self.has("ban"))
