"""What moderators have decided about a member or a term, as counts. Neither is a score."""

from typing import NamedTuple

NOISY_DECISIONS = 5  # set by hand: the fewest from which a term is called noisy


class TermRecord(NamedTuple):
    term: str
    alerts: int
    confirmed: int
    dismissed: int

    @property
    def precision(self) -> float | None:
        decided = self.confirmed + self.dismissed
        return self.confirmed / decided if decided else None

    @property
    def noisy(self) -> bool:
        return self.confirmed + self.dismissed >= NOISY_DECISIONS and self.dismissed > self.confirmed


class MemberRecord(NamedTuple):
    confirmed: int = 0
    dismissed: int = 0
    open: int = 0
    strikes: int = 0  # those that have not expired
    notes: int = 0


class Note(NamedTuple):
    """A moderator's private note about a member."""

    time: float
    moderator: str
    text: str
