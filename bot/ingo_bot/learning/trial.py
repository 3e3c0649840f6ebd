"""Try new entries on a community's history before they are listed."""

from collections.abc import Sequence
from typing import NamedTuple

from ingo_bot.backtest import Backtest, backtest
from ingo_bot.store.messages import Archive
from ingo_lexicon.model import Model
from ingo_lexicon.terms import Term


class Trial(NamedTuple):
    standard: set[str]  # words that many people use, which may only be flagged in context
    backtest: Backtest | None


def try_out(
    archive: Archive, words: Sequence[str], entry: Term | None, terms: Sequence[Term], model: bytes | None
) -> Trial:
    """Find the standard ones among `words`, and backtest `entry` beside the community's terms and model."""
    messages, standard = archive.messages(), set[str]()
    if words and messages:
        from ingo_lexicon.learn.gini import standard_words  # the bot has no other use for numpy and scipy

        standard = standard_words(messages, words)
    if standard or not entry:
        return Trial(standard, None)
    return Trial(standard, backtest(messages, [entry], terms, Model.from_bytes(model) if model else None).get(entry))
