"""What a learning run is given. A community's decisions leave the store for a learner only through here."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ingo_bot.clock import DAY, HOUR
from ingo_bot.domain.case import OTHER, Case, Content
from ingo_bot.services.history import collected
from ingo_bot.settings import Settings
from ingo_bot.store.archive import Archive
from ingo_bot.store.keys import Damaged
from ingo_bot.store.messages import without_mentions
from ingo_bot.store.records import Records
from ingo_filter.models.community import BadModel, Model
from ingo_learning.results import Decision
from ingo_lexicon.terms import Term

DECISIONS = 20_000
PASSAGE_CHARACTERS = 240  # as much as the harm score reads at once
RUNS_OUTLASTED = 3  # set by hand: a model stays in service while this many later runs fail or are held back
HELD_OUT = "0123"  # a quarter of the fingerprints begin with one of these


@dataclass
class TrainingData:
    """All that a run needs besides the messages. It can be sent to another process or machine."""

    terms: list[Term]  # the community's own
    stored_model: bytes | None
    rejected: list[str]
    settled: list[str]  # approved or rejected, and so never proposed again
    decisions: list[Decision] = field(default_factory=list)
    held_out: list[Decision] = field(default_factory=list)
    oldest_decision: float = 0
    frozen: bool = False  # nothing may be fitted to the messages
    encoder: bool | Path = False
    names: list[str] = field(default_factory=list)  # members' display names

    def model(self) -> Model | None:
        with suppress(BadModel):
            return Model.from_bytes(self.stored_model) if self.stored_model else None
        return None


def model_lifetime(settings: Settings) -> float:
    """The seconds that a model lasts at least. It expires with its oldest text, so a run leaves out older text."""
    return min(RUNS_OUTLASTED * settings.retrain_hours * HOUR, settings.retention_days * DAY / 2)


def gather(records: Records, settings: Settings) -> tuple[TrainingData, Archive]:
    model = None
    with suppress(Damaged):
        model = records.runs.model(records.runs.lasting())
    settled = [proposal for proposal in records.suggestions.all() if not proposal.undecided]
    data = TrainingData(
        list(records.terms.all().values()),
        model,
        rejected=[proposal.suggestion.term for proposal in settled if proposal.status == "rejected"],
        settled=[proposal.suggestion.term for proposal in settled],
    )
    archive = collected(records, settings, settings.retrain_messages, model_lifetime(settings))
    data.frozen = not records.config().trains(settings, records.community)
    cases = [] if data.frozen else records.cases.decided(archive.since, DECISIONS)
    data.oldest_decision = min((case.created for case in cases), default=records.now)
    # The latest decision on each text, so that a raid of copies counts once.
    for decision in {d.text: d for d in (_decision(records, case) for case in reversed(cases)) if d}.values():
        # Split by the text, so that no earlier model has learned from what judges the next.
        held_out = records.key.fingerprint("split", decision.text)[0] in HELD_OUT
        (data.held_out if held_out else data.decisions).append(decision)
    return data, archive


def _decision(records: Records, case: Case) -> Decision | None:
    """What a case teaches, if it is about one version of a member's message."""
    content = case.content
    if not content or not content.text or content.edits or case.outsider or case.kind in ("name", "flood", "manual"):
        return None
    passage, author = without_mentions(_flagged_passage(content)), records.messages.pseudonym(case.author)
    return Decision(passage, case.status == "confirmed", "" if case.category == OTHER else case.category, author)


def _flagged_passage(content: Content) -> str:
    """The line that holds the first finding, cut around it. A report with no finding is taken from its start."""
    text = content.text
    if not content.evidence:
        return text[:PASSAGE_CHARACTERS]
    start, end = content.evidence[0].start, content.evidence[0].end
    left, right = text.rfind("\n", 0, start) + 1, (text + "\n").index("\n", end)
    left = max(left, min(start - max(0, PASSAGE_CHARACTERS - (end - start)) // 2, right - PASSAGE_CHARACTERS))
    return text[left : min(right, left + PASSAGE_CHARACTERS)]
