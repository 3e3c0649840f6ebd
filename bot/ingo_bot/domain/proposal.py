"""A suggestion in a community's queue."""

from typing import Literal

from pydantic import BaseModel

from ingo_bot.backtest import Backtest
from ingo_bot.domain.handle import Handle
from ingo_learning.results import Suggestion
from ingo_lexicon.terms import Term


class Proposal(BaseModel):
    id: int = 0
    stamp: str = ""
    suggestion: Suggestion
    backtest: Backtest | None = None
    # Examples from collected messages are stored as ids alone, so they go when their message does.
    from_file: bool = False
    status: Literal["pending", "watched", "approved", "rejected"] = "pending"
    moderator: str | None = None
    watched_at_uses: int = 0

    @property
    def handle(self) -> Handle:
        return Handle(self.id, self.stamp)

    @property
    def undecided(self) -> bool:
        return self.status in ("pending", "watched")

    @property
    def term(self) -> Term:
        found = self.suggestion
        return Term(found.term, found.category, found.mode, gloss=found.stands_for or "")
