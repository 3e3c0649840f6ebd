"""What is usual in a community: who talks there, and how fast each channel moves."""

from enum import IntEnum

from ingo_bot.clock import DAY, MINUTE
from ingo_bot.events import Member
from ingo_bot.recent import Recent

# All set by hand.
NEW_ACCOUNT, NEW_MEMBERSHIP = 7 * DAY, DAY
REGULAR_AFTER = 60 * MINUTE  # since their first message
CALM_GAP = 10.0  # seconds between messages; a channel that is usually slower counts as calm
LONGEST_GAP = 20.0  # that is counted, so that a quiet night does not hide how busy the days are
BUSIEST = 2.0
PACE_MESSAGES = 300  # over which the usual gap is averaged: so many that a flood hardly moves it before it is caught
REMEMBERED_MEMBERS, REMEMBERED_CHANNELS = 20_000, 2_000


class Standing(IntEnum):
    NEW = 0  # the account or its membership
    UNKNOWN = 1  # the platform gives no dates, and they have not been talking for long
    ESTABLISHED = 2  # by their dates
    REGULAR = 3  # by their messages since the bot started


class Baseline:
    def __init__(self) -> None:
        self._first_seen: Recent[str, float] = Recent(REMEMBERED_MEMBERS)
        self._paces: Recent[str, tuple[float, float]] = Recent(REMEMBERED_CHANNELS)  # last message, usual gap

    def add(self, user: str, channel: str, time: float) -> None:
        """Take note of a message that is no part of a flood."""
        self._first_seen.put(user, self._first_seen.get(user, time))
        last, usual = self._paces.get(channel, (time, LONGEST_GAP))
        gap = min(abs(time - last), LONGEST_GAP)
        self._paces.put(channel, (time, usual + (gap - usual) / PACE_MESSAGES))

    def forget(self, user: str) -> None:
        self._first_seen.pop(user, None)

    def busyness(self, channel: str) -> float:
        """From 1 for a calm channel up to BUSIEST: by how much more it takes to make a flood there."""
        _, usual = self._paces.get(channel, (0, LONGEST_GAP))
        return 1.0 if usual >= CALM_GAP else BUSIEST - (BUSIEST - 1) * usual / CALM_GAP

    def standing(self, member: Member, time: float) -> Standing:
        ages = ((member.created, NEW_ACCOUNT), (member.joined, NEW_MEMBERSHIP))
        if any(date and time - date.timestamp() < limit for date, limit in ages):
            return Standing.NEW
        if time - self._first_seen.get(member.id, time) >= REGULAR_AFTER:
            return Standing.REGULAR
        return Standing.ESTABLISHED if member.joined else Standing.UNKNOWN
