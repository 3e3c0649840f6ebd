"""The searches of collected messages. A new worker process runs each, so each imports only what it needs."""

from collections.abc import Sequence
from typing import NamedTuple

from ingo_bot.backtest import Backtest, backtest
from ingo_bot.filters import build_filter
from ingo_bot.store.archive import Archive
from ingo_filter import Model, Term
from ingo_learning.results import WordProfile


class Trial(NamedTuple):
    standard: Sequence[str] = ()  # the words that many people use, evenly
    backtest: Backtest | None = None


def try_out(
    archive: Archive, words: Sequence[Term], tested: Term | None, own: Sequence[Term], model: bytes | None
) -> Trial:
    """Find the standard ones among `words`, and backtest `tested`, or else the first of those."""

    def result_of(term: Term) -> Backtest:
        return backtest(messages, [term], own, Model.from_bytes(model) if model else None)[term]

    messages = archive.messages()
    result = result_of(tested) if tested else None
    if not words or (result and not result.uses):
        return Trial((), result)
    from ingo_learning.methods.gini import standard_words

    found = standard_words(messages, [term.text for term in words])
    standard = [term for term in words if term.text in found]
    return Trial([term.text for term in standard], result or (result_of(standard[0]) if standard else None))


def profile(archive: Archive, words: Sequence[str], own: Sequence[Term]) -> list[WordProfile]:
    """How each word is used, the most standard first."""
    from ingo_learning.profile import profile_words

    return profile_words(archive.messages(), words, build_filter(own).terms)
