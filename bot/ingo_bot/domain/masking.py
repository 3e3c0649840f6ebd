"""Hiding the address, number or key in a `privacy` finding, so that a case does not spread it further."""

import re

from ingo_bot.domain.case import PRIVACY, Version

MASK = "•"
# An e-mail address, a link, or a run of ASCII or full-width characters with a digit in it. A street's name stays,
# without its number.
_RUN = re.compile(r"[!-~！-～−ー‐]+|[〇一二三四五六七八九十]+(?=丁目|番|号)")
_IDENTIFYING = re.compile(r"\d|\w@\w|://|^[〇一二三四五六七八九十]")


def masked(version: Version) -> Version:
    """The same version, of the same length, with the details hidden if it has a `privacy` finding."""
    findings = [e for e in version.evidence if e.category == PRIVACY]
    if not findings:
        return version
    text = _RUN.sub(lambda run: MASK * len(run[0]) if _IDENTIFYING.search(run[0]) else run[0], version.text)
    for e in findings:
        if e.signal == "secret":  # its span is the secret itself
            text = text[: e.start] + MASK * (e.end - e.start) + text[e.end :]
    return Version(text=text, evidence=tuple(e._replace(clues=()) for e in version.evidence))
