"""The last few messages of each channel. They are held in memory only."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ingo_bot.clock import HOUR, MINUTE
from ingo_bot.events import Post
from ingo_bot.recent import Recent
from ingo_lexicon.message import CONTEXT_MESSAGES, Message

CHANNELS = 20_000
MESSAGES = 12  # enough for a word typed a letter at a time
KEPT_CHARACTERS = 1000
FRAGMENT_CHARACTERS = 4
FRAGMENT_SECONDS = 2 * MINUTE
CONTEXT_SECONDS = HOUR


class Line(NamedTuple):
    message: Message
    time: float
    flagged: bool


class Windows:
    def __init__(self) -> None:
        self._channels: Recent[tuple[str, str], list[Line]] = Recent(CHANNELS)

    def before(self, post: Post) -> list[Line]:
        """What was said before a post, oldest first. Nothing, if it is an edit of one that has left the window."""
        lines = self._channels.get((post.community, post.channel), [])
        if post.edited:
            lines = lines[: next((at for at, line in enumerate(lines) if line.message.id == post.id), 0)]
        return lines

    def add(self, post: Post, flagged: bool) -> None:
        message = Message(post.text[-KEPT_CHARACTERS:], post.id, post.author.id, post.channel, post.time)
        new, key = Line(message, post.time.timestamp(), flagged), (post.community, post.channel)
        lines = self._channels.get(key, [])
        if post.edited:
            self._channels.put(key, [new if line.message.id == post.id else line for line in lines])
        else:
            self._channels.put(key, [*lines[1 - MESSAGES :], new])

    def delete(self, community: str, channel: str, ids: Collection[str]) -> None:
        if lines := self._channels.get((community, channel)):
            self._channels[community, channel] = [line for line in lines if line.message.id not in ids]

    def close(self, community: str, channel: str) -> None:
        self._channels.pop((community, channel), None)

    def forget(self, community: str, user: str | None = None) -> None:
        """Drop a member's lines or, given None, everyone's."""
        for (owner, _), lines in self._channels.items():
            if owner == community:
                lines[:] = [line for line in lines if user not in (None, line.message.user)]

    def expire(self, now: float) -> None:
        quiet = [key for key, lines in self._channels.items() if not lines or lines[-1].time < now - CONTEXT_SECONDS]
        for key in quiet:
            del self._channels[key]


def context(lines: Sequence[Line]) -> list[Message]:
    return [line.message for line in lines[-CONTEXT_MESSAGES:]]


def fragments(lines: Sequence[Line], post: Post) -> Iterator[list[Message]]:
    """Each run of the author's last messages in which a word that ends in this post may have begun."""
    run, author = list[Message](), post.author.id
    for message, time, flagged in reversed(lines):
        if message.user != author:
            continue
        if flagged or _ends_a_sentence(message.text) or post.time.timestamp() - time > FRAGMENT_SECONDS:
            return
        run = [message, *run]
        yield run
        if len(message.text) > FRAGMENT_CHARACTERS:
            return


def _ends_a_sentence(text: str) -> bool:
    return len(text) > FRAGMENT_CHARACTERS and text.endswith(("。", "？", "！", "?"))
