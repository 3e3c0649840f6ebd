"""Store the result of a run, in one transaction, and tell the moderators what they need to know."""

from ingo_bot.domain.proposal import Proposal
from ingo_bot.services.learning.job import Result
from ingo_bot.store.outbox import CARDS
from ingo_bot.store.records import Records
from ingo_bot.store.runs import Source
from ingo_bot.store.terms import key_of

WATCHED_GROWTH = 1.5  # a watched word is posted again once its use has grown this much
_FROM_FILE = {"accepted": "received", "frozen": "received_frozen"}  # notices that differ for what the operator sends


def conclude(records: Records, version: int, source: Source, result: Result) -> int:
    """Finish the run, queue its suggestions and notices, and return how many suggestions are posted."""
    previous = next((run for run in records.runs.history(2) if run.version != version), None)
    lacking = result.reason is not None and result.outcome != "failed"
    posted = sum(_propose(records, p) for p in result.proposals if not records.terms.has(key_of(p.term)))
    figures = result.figures | {"suggestions": posted, "lacking": int(lacking)}
    records.runs.finish(version, result.outcome, figures, result.model, result.oldest)
    if not records.runs.overlaps_erasure(version):
        records.messages.cache(result.cache)
    records.audit.add(None, f"run_{result.outcome}", f"v{version}")
    # A daily run that goes well, or still lacks data, is not worth a moderator's attention.
    asked = source != "schedule"
    if result.outcome != "too_little" and (asked or result.outcome not in ("accepted", "frozen")):
        key = _FROM_FILE.get(result.outcome, result.outcome) if source == "file" else result.outcome
        records.outbox.notify(key, version=version, reason=result.reason, **figures)
    if lacking and (asked or not (previous and previous.figures.get("lacking"))):
        records.outbox.notify("too_little", reason=result.reason, **figures)
    if source != "file" and result.outcome not in ("interrupted", "failed"):
        live = records.runs.live()
        records.runs.retire_forgotten(version)
        if records.runs.live() != live:
            records.outbox.notify("retired", version=live)
    return posted


def _propose(records: Records, new: Proposal) -> bool:
    """Queue a proposal, or refresh the evidence of the one for the same term. True if a card is posted."""
    post = True
    if known := records.suggestions.find(new.suggestion.term):
        if not known.undecided:
            return False
        post = known.status == "watched" and new.suggestion.uses >= WATCHED_GROWTH * max(known.watched_at_uses, 1)
        new = known.model_copy(
            update={"suggestion": new.suggestion, "backtest": new.backtest, "from_file": new.from_file}
        )
        if post:
            new.status = "pending"
            records.outbox.supersede(new.id)
    records.suggestions.save(new, fresh=True)
    records.outbox.add(CARDS, "suggestion", new.id)
    return post
