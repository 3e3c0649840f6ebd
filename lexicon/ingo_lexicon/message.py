"""A chat message, wherever it came from."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

CONTEXT_MESSAGES = 4


class Message(NamedTuple):
    text: str
    id: str | None = None
    user: str | None = None
    channel: str | None = None
    time: datetime | None = None


def with_context(messages: Iterable[Message]) -> Iterator[tuple[Message, tuple[Message, ...]]]:
    """Pair each message with the last few of its channel, oldest first. One with no channel stands alone."""
    latest: dict[str | None, tuple[Message, ...]] = {}
    for message in messages:
        earlier = latest.get(channel := message.channel, ())
        yield message, earlier
        if channel is not None:
            latest[channel] = earlier[1 - CONTEXT_MESSAGES :] + (message,)  # noqa: RUF005 (twice as fast)
