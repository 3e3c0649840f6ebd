"""The work of a run. It runs outside the bot, and changes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ingo_bot.backtest import backtest
from ingo_bot.events import Language
from ingo_bot.learning.gate import examine
from ingo_bot.learning.material import Material
from ingo_bot.learning.proposal import Proposal
from ingo_bot.store.archive import Archive
from ingo_bot.store.runs import Outcome
from ingo_filter import Filter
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


def retrain(material: Material, archive: Archive, cluster: str | None) -> Result:
    """Read the messages here, beside the database, and train on them here or on a cluster."""
    if not cluster:
        return train(material, archive.messages())
    with open_executor(cluster) as executor:
        return executor.submit(train, material, archive.messages()).result()


def train(material: Material, messages: Sequence[Message]) -> Result:
    # Imported here, to keep gensim and scikit-learn out of the bot's own process.
    from ingo_learning.run import learn

    terms = Filter(material.terms).terms
    try:
        learned = learn(messages, terms, rejected=material.rejected, decisions=material.decisions)
    except TooLittleData as error:
        return Result("too_little", {"messages": len(messages)}, reason=_lacking(error))
    return review(material, learned, messages, messages)


def review(material: Material, learned: Learned, history: Sequence[Message], chat: Sequence[Message]) -> Result:
    """Put a model through the gate, on ordinary `chat`, and backtest its suggestions on the community's `history`."""
    model = material.model()
    old = Filter(material.terms, model=model)
    outcome, figures = examine(old, Filter(material.terms, model=learned.model), material.held_out, chat)
    if outcome == "accepted":
        model = learned.model
    listed = {term_key(text) for text in (*material.settled, *(term.text for term in material.terms))}
    in_force = {(term_key(term.text), term.mode is Mode.SEED) for term in old.terms}

    def is_news(found: Suggestion) -> bool:
        key = term_key(found.term)
        return (
            found.worth_review and key not in listed and not {(key, False), (key, found.mode is Mode.SEED)} & in_force
        )

    proposals = [Proposal(suggestion=found) for found in filter(is_news, learned.suggestions + learned.seeds)]
    results = backtest(history, [proposal.term for proposal in proposals], material.terms, model)
    for proposal in proposals:
        if result := results.get(proposal.term):
            result.examples = []  # they would outlive their messages
            proposal.backtest = result
    figures |= {"messages": len(history), "decisions": len(material.decisions)}
    stored = learned.model.to_bytes() if outcome == "accepted" else None
    return Result(outcome, figures, stored, proposals, _lacking(learned.missing) if learned.missing else None)


def _lacking(error: TooLittleData) -> dict[Language, str]:
    """As a sentence: the learner words it to follow a colon."""
    english = str(error)
    return {"en": f"{english[:1].upper()}{english[1:]}.", "ja": f"{error.japanese}。"}
