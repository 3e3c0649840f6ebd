"""What commands ask about a community's history. Each imports what it needs, as a new worker runs it."""

from collections.abc import Sequence
from typing import NamedTuple

from ingo_bot.backtest import Backtest, backtest
from ingo_bot.store.archive import Archive
from ingo_filter import Filter
from ingo_filter.models.community import Model
from ingo_learning.results import WordProfile
from ingo_lexicon.terms import Term


class Trial(NamedTuple):
    standard: set[str]  # words that many people use, which may only be flagged in context
    backtest: Backtest | None


def try_out(
    archive: Archive, words: Sequence[str], entry: Term | None, terms: Sequence[Term], model: bytes | None
) -> Trial:
    """Find the standard ones among `words`, and backtest `entry` beside the community's terms and model."""
    messages = archive.messages()
    result = entry and backtest(messages, [entry], terms, Model.from_bytes(model) if model else None).get(entry)
    if not words or (result and not result.uses):
        return Trial(set(), result)
    from ingo_learning.methods.gini import standard_words

    return Trial(standard_words(messages, words), result)


def profile(archive: Archive, words: Sequence[str], terms: Sequence[Term]) -> list[WordProfile]:
    """The most standard word first."""
    from ingo_learning.profile import profile_words

    return profile_words(archive.messages(), words, Filter(terms).terms)
