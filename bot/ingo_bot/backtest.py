"""What a term would have flagged, had it been listed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from ingo_bot.clock import DAY
from ingo_bot.filters import build_filter
from ingo_filter import Filter
from ingo_filter.models.community import Model
from ingo_learning.results import Example
from ingo_lexicon.matching import Matcher
from ingo_lexicon.message import Message, with_context
from ingo_lexicon.terms import Term, codewords
from ingo_lexicon.text.folding import fold

EXAMPLES = 3


@dataclass
class Backtest:
    messages: int  # 0 when there is no history
    days: int  # that they span; 0 when they have no times
    uses: int = 0  # messages with the term
    flagged: int = 0  # those of them that it would have flagged
    examples: list[Example] = field(default_factory=list)  # the latest of those


def backtest(
    messages: Sequence[Message],
    candidates: Sequence[Term],
    terms: Sequence[Term] = (),
    model: Model | None = None,
    *,
    packs: bool = True,
) -> dict[Term, Backtest]:
    """Try each candidate that can flag, on its own, beside a community's `terms` and `model`."""
    filters: dict[Term, Filter] = {}
    times = [message.time.timestamp() for message in messages if message.time]
    days = max(1, math.ceil((max(times) - min(times)) / DAY)) if times else 0
    results = {term: Backtest(len(messages), days) for term in codewords(candidates)}
    matcher = Matcher(list(results))
    for message, earlier in with_context(messages if results else ()):
        for term in {hit.term for hit in matcher.find(fold(message.text))}:
            result = results[term]
            result.uses += 1
            if term not in filters:
                filters[term] = build_filter([*terms, term], model=model, packs=packs)
            verdict = filters[term].check(message.text, earlier, message.user)
            if found := next((e for e in verdict.evidence if e.term == term.text), None):
                result.flagged += 1
                example = Example(message.id, message.text, found.start, found.end)
                result.examples = [example, *result.examples][:EXAMPLES]
    return results
