"""What the flood detector reports."""

from enum import StrEnum
from typing import NamedTuple

from ingo_bot.events import Post


class Sign(StrEnum):
    CROSSPOST = "crosspost"  # the same text, link or attachment in several channels
    REPEAT = "repeat"
    BURST = "burst"
    MENTIONS = "mentions"
    WALL = "wall"  # of lines or emoji
    INVITE = "invite"  # to another server
    RAID = "raid"  # the same text from many accounts


class Hit(NamedTuple):
    """One message of a flood or a raid."""

    post: Post  # cut short if it is long
    incident: str  # the same for every message of one incident
    signs: tuple[Sign, ...]
    sure: bool  # False if its writer may only be quoting it, reporting it or joining in a chorus
