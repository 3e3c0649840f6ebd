"""Time, which is always passed in."""

from collections.abc import Callable
from datetime import UTC, datetime

Clock = Callable[[], datetime]
MINUTE, HOUR, DAY = 60, 3600, 86400


def system_clock() -> datetime:
    return datetime.now(UTC)
