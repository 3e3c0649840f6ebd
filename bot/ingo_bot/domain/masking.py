"""Hiding the address, number or key in a `privacy` finding, so that a case does not spread it further."""

import re

from ingo_bot.domain.case import PRIVACY, Version

MASK = "•"
_RUN = re.compile(r"[!-~！-～−‐]+")  # of ASCII or full-width characters
_IDENTIFYING = re.compile(r"\d|\w@\w|://")  # such a run is a number, an e-mail address or a link
# The place names around a house number: "12 Example Street" in English, and "見本町1-2-3" in Japanese.
_STREET = re.compile(
    r"(?<=\d )[\w' ]{1,30}?(?= (?:st(?:reet)?|r(?:oa)?d|ave(?:nue)?|lane|dr(?:ive)?|way|court|blvd)\b)", re.I
)
_DISTRICT = re.compile(r"[一-鿿ァ-ヶ]{1,20}?(?=丁目)|[一-鿿ァ-ヶ]{1,20}(?=\d+(?:[-−‐－ー]|丁目|番))")


def masked(version: Version) -> Version:
    """The same version, of the same length, with the details hidden if it has a `privacy` finding."""
    findings = [e for e in version.evidence if e.category == PRIVACY]
    if not findings:
        return version
    text = _DISTRICT.sub(_hide, _STREET.sub(_hide, version.text))
    text = _RUN.sub(lambda run: _hide(run) if _IDENTIFYING.search(run[0]) else run[0], text)
    for e in findings:
        if e.signal == "secret":  # its span is the secret itself
            text = text[: e.start] + MASK * (e.end - e.start) + text[e.end :]
    return Version(text=text, evidence=tuple(e._replace(clues=()) for e in version.evidence))


def _hide(match: re.Match[str]) -> str:
    return MASK * len(match[0])
