"""Blank what is not prose, so that a link or a face beside a sentence does not change how it is read."""

import re

_LINK = r"<?https?://[!-~]+"
_MARKUP = (
    r"<(?:[@#!][!&\w^]{1,40}(?:\|[^<>]{1,80})?|a?:\w{1,32}:\d{1,20})>|:[a-z0-9_+-]{2,60}:"  # mentions, named emoji
)
_LINKS_AND_MARKUP = re.compile(f"{_LINK}|{_MARKUP}")
# Brackets with no two letters in a row inside them, and any arms: (´・ω・`), ¯\_(ツ)_/¯.
_FACE = re.compile(r"(?:\\_|[ヽ٩╰])?\((?:[^\w()\n]|_|\w(?![^\W_])){1,12}\)(?:_/|ノシ?(?![ァ-ー])|[╯و/])?")


def blank_non_prose(folded: str) -> str:
    """Replace each link, mention, named emoji and face in folded text with as many spaces."""
    if ":" in folded or "<" in folded:
        folded = _LINKS_AND_MARKUP.sub(_spaces, folded)
    return _FACE.sub(_spaces, folded) if "(" in folded else folded


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])
