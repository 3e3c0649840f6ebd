"""Time, which is always passed in."""

from collections.abc import Callable
from datetime import UTC, datetime
from time import monotonic

Clock = Callable[[], datetime]
MINUTE, HOUR, DAY = 60, 3600, 86400

PLAUSIBLE_GAP = 3 * DAY  # set by hand: a long weekend of downtime, and a tenth of the default retention


def system_clock() -> datetime:
    return datetime.now(UTC)


class GuardedClock:
    """The time for erasing by, in seconds. It does not follow a clock that jumps forward.

    A long downtime looks the same as a jump, so after either it goes on from the last time that it believed, at the
    real pace, until the timestamp of a new message bears the clock out.
    """

    def __init__(self, clock: Clock, checkpoint: float | None) -> None:
        self._clock = clock
        self._offset = (checkpoint or clock().timestamp()) - monotonic()

    @property
    def checkpoint(self) -> float:
        """The latest time that is believed, to be stored for the next start."""
        return self._offset + monotonic()

    def confirm(self, time: float) -> None:
        """Take note that a chat service's own clock has reached `time`."""
        self._offset = max(self._offset, min(time, self._clock().timestamp()) - monotonic())

    def now(self) -> float:
        if (shown := self._clock().timestamp()) > self.checkpoint + PLAUSIBLE_GAP:
            return self.checkpoint
        self.confirm(shown)
        return shown
