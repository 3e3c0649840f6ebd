"""A detector: invitations to other Discord servers."""

import re
from collections.abc import Iterator

from ingo_bot.hooks import hookimpl
from ingo_filter import Detector, Evidence, Reading

INVITE = re.compile(r"discord\.gg/\w+", re.IGNORECASE)


def find_invites(reading: Reading) -> Iterator[Evidence]:
    for match in INVITE.finditer(reading.text):
        yield Evidence("invite", None, "advertising", match.start(), match.end(), score=0.9)


@hookimpl
def ingo_detectors() -> list[Detector]:
    return [find_invites]
