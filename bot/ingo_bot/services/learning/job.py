"""The work of a run. It runs outside the bot, and changes nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from ingo_bot.backtest import backtest
from ingo_bot.domain.proposal import Proposal
from ingo_bot.events import Language
from ingo_bot.filters import build_filter
from ingo_bot.services.learning.gate import compare
from ingo_bot.services.learning.training_data import TrainingData
from ingo_bot.store.archive import Archive
from ingo_bot.store.runs import Outcome
from ingo_bot.wording import translations
from ingo_learning.results import Learned, Suggestion, TooLittleData
from ingo_learning.workers import open_executor
from ingo_lexicon.matching import term_key
from ingo_lexicon.message import Message
from ingo_lexicon.terms import Mode


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    figures: dict[str, int] = field(default_factory=dict)
    model: bytes | None = None
    proposals: Sequence[Proposal] = ()
    reason: dict[Language, str] | None = None  # what was missing or went wrong
    oldest: float = 0  # the time of the oldest text that the model learned from
    cache: Mapping[str, bytes] = field(default_factory=dict)  # what the next run can reuse, by message id


def retrain(data: TrainingData, archive: Archive, cluster: str | None) -> Result:
    """Read the messages here, beside the database, and train on them here or on a cluster."""
    if not cluster:
        return train(data, archive.messages(), archive.cache())
    with open_executor(cluster) as executor:
        return executor.submit(train, data, archive.messages(), archive.cache()).result()


def train(data: TrainingData, messages: Sequence[Message], cache: Mapping[str, bytes]) -> Result:
    # Imported here, to keep gensim and scikit-learn out of the bot's own process.
    from ingo_learning.run import learn

    terms = build_filter(data.terms).terms
    try:
        learned = learn(
            messages,
            terms,
            rejected=data.rejected,
            decisions=data.decisions,
            frozen=data.frozen,
            encoder=data.encoder,
            cache=cache,
            names=data.names,
        )
    except TooLittleData as error:
        return Result("too_little", {"messages": len(messages)}, reason=_lacking(error))
    times = [data.oldest_decision, *(message.time.timestamp() for message in messages[:1] if message.time)]
    return replace(
        review(data, learned, messages, None if data.frozen else messages), oldest=min(times), cache=learned.cache
    )


def review(data: TrainingData, learned: Learned, history: Sequence[Message], chat: Sequence[Message] | None) -> Result:
    """Put a model through the gate on ordinary `chat`, and backtest its suggestions on the community's `history`.

    `chat` is None after frozen discovery, which gives no model.
    """
    model = data.model()
    old = build_filter(data.terms, model=model)
    outcome: Outcome = "frozen"
    figures: dict[str, int] = {}
    if chat is not None:
        outcome, figures = compare(old, build_filter(data.terms, model=learned.model), data.held_out, chat)
    if outcome == "accepted":
        model = learned.model
    listed = {term_key(text) for text in (*data.settled, *(term.text for term in data.terms))}
    in_force = {(term_key(term.text), term.mode is Mode.SEED) for term in old.terms}

    def is_new(found: Suggestion) -> bool:
        key = term_key(found.term)
        return (
            found.worth_review and key not in listed and not {(key, False), (key, found.mode is Mode.SEED)} & in_force
        )

    proposals = [Proposal(suggestion=found) for found in filter(is_new, learned.suggestions + learned.seeds)]
    results = backtest(history, [proposal.term for proposal in proposals], data.terms, model, encoder=data.encoder)
    for proposal in proposals:
        if result := results.get(proposal.term):
            result.examples = []  # they would outlive their messages
            proposal.backtest = result
    figures |= {"messages": len(history), "decisions": len(data.decisions)}
    stored = learned.model.to_bytes() if outcome == "accepted" else None
    return Result(outcome, figures, stored, proposals, _lacking(learned.missing) if learned.missing else None)


def _lacking(error: TooLittleData) -> dict[Language, str]:
    """What was missing, as a sentence in each locale."""
    texts = translations("notice.too_little.reason", reason=error)
    return {locale: text[:1].upper() + text[1:] for locale, text in texts.items()}
