"""The one door through which a community's text leaves the store for a learner, the gate or a backtest."""

from contextlib import suppress
from dataclasses import dataclass, field

from ingo_bot.clock import DAY
from ingo_bot.settings import Settings
from ingo_bot.store.archive import Archive
from ingo_bot.store.keys import Damaged
from ingo_bot.store.messages import without_mentions
from ingo_bot.store.records import Records
from ingo_filter.models.community import BadModel, Model
from ingo_learning.results import Decision
from ingo_lexicon.terms import Term

DECISIONS = 20_000
HELD_OUT = "0123"  # a quarter of the fingerprints begin with one of these


@dataclass(frozen=True)
class Material:
    """All that a run needs besides the messages. It can be sent to another process or machine."""

    terms: list[Term]  # the community's own
    stored_model: bytes | None
    rejected: list[str]
    settled: list[str]  # approved or rejected, and so never proposed again
    decisions: list[Decision] = field(default_factory=list)
    held_out: list[Decision] = field(default_factory=list)

    def model(self) -> Model | None:
        with suppress(BadModel):
            return Model.from_bytes(self.stored_model) if self.stored_model else None
        return None


def history(records: Records, settings: Settings, limit: int) -> Archive:
    """The newest collected messages; none where learning is off."""
    learning = records.config().learning(settings, records.community)
    return records.messages.archive(records.now - settings.retention_days * DAY, limit if learning else 0)


def gather(records: Records, settings: Settings) -> tuple[Material, Archive]:
    model = None
    with suppress(Damaged):
        model = records.runs.model(records.runs.lasting())
    settled = [proposal for proposal in records.suggestions.all() if not proposal.undecided]
    material = Material(
        list(records.terms.all().values()),
        model,
        rejected=[proposal.suggestion.term for proposal in settled if proposal.status == "rejected"],
        settled=[proposal.suggestion.term for proposal in settled],
    )
    for text, harmful in _decisions(records, settings).items():
        # Split by the text, so that no earlier model has learned from what judges the next.
        held_out = records.key.fingerprint("split", text)[0] in HELD_OUT
        (material.held_out if held_out else material.decisions).append(Decision(text, harmful))
    return material, history(records, settings, settings.retrain_messages)


def _decisions(records: Records, settings: Settings) -> dict[str, bool]:
    """The latest decision on each text, so that a raid of copies counts once."""
    if not records.config().learning(settings, records.community):
        return {}
    cases = records.cases.decided(records.now - settings.retention_days * DAY, DECISIONS)
    return {
        without_mentions(case.content.text): case.status == "confirmed"
        for case in reversed(cases)
        if case.content and case.content.text and case.kind != "name" and not case.outsider
    }
