"""A chat message, wherever it came from."""

from collections import deque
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
    channels: dict[str, deque[Message]] = {}
    for message in messages:
        if message.channel is None:
            yield message, ()
            continue
        if message.channel not in channels:
            channels[message.channel] = deque(maxlen=CONTEXT_MESSAGES)
        yield message, tuple(channels[message.channel])
        channels[message.channel].append(message)
