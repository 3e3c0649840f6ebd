"""What a term would have flagged, had it been listed."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ingo_bot.clock import DAY
from ingo_bot.filters import build_filter
from ingo_filter.models.community import Model
from ingo_learning.results import Example
from ingo_lexicon.matching import Matcher
from ingo_lexicon.message import Message, with_context
from ingo_lexicon.terms import Term, codewords
from ingo_lexicon.text.folding import fold

EXAMPLES = 3
ENCODED_USES = 200  # set by hand: the latest uses of a term that the encoder reads; the quick model judges the rest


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
    encoder: bool | Path = False,
) -> dict[Term, Backtest]:
    """Try each candidate that can flag, on its own, beside a community's `terms` and `model`."""
    times = [message.time.timestamp() for message in messages if message.time]
    days = max(1, math.ceil((max(times) - min(times)) / DAY)) if times else 0
    results = {term: Backtest(len(messages), days) for term in codewords(candidates)}
    matcher = Matcher(list(results))
    uses: dict[Term, list[tuple[Message, Sequence[Message]]]] = defaultdict(list)
    for message, earlier in with_context(messages if results else ()):
        for term in {hit.term for hit in matcher.find(fold(message.text))}:
            uses[term].append((message, earlier))
    for term, found in uses.items():
        filter, result = build_filter([*terms, term], model=model, packs=packs, encoder=encoder), results[term]
        requests = [(message.text, earlier, message.user) for message, earlier in found]
        verdicts = filter.quick.check_many(requests[:-ENCODED_USES]) + filter.check_many(requests[-ENCODED_USES:])
        hits = [
            Example(message.id, message.text, hit.start, hit.end)
            for (message, _), verdict in zip(found, verdicts, strict=True)
            if (hit := next((e for e in verdict.evidence if e.term == term.text), None))
        ]
        result.uses, result.flagged, result.examples = len(found), len(hits), hits[::-1][:EXAMPLES]
    return results
