"""Whether two messages are the same or nearly so."""

import re
from typing import NamedTuple

from ingo_bot.events import Post
from ingo_lexicon.text.folding import fold

COMPARED_CHARACTERS = 400  # set by hand, to bound the time and memory that one message takes
SIMILARITY = 0.5  # the Dice coefficient to exceed; chosen on the rewordings of bench/floods.py

UNSPACED = "\u0e00-\u0e7fぁ-ゖァ-ー一-鿿가-힣"  # scripts that are compared by pairs of characters
_LINK = re.compile(r"(?:https?://|discord\.gg/)[^\s<>|)]+")
_MARKUP = re.compile(r"<[@#!:a][^\s>]*>|@[\w-]+|:[\w+-]+:")  # mentions and named emoji, which spammers vary
_WORD = re.compile(rf"(?<![^\W{UNSPACED}])[^\W\d_{UNSPACED}]+(?![^\W{UNSPACED}])")  # none with a digit in it
_ASCII_SEPARATORS = bytes(code if chr(code).isalnum() else ord(" ") for code in range(256))
_PAIR = re.compile(f"(?=([{UNSPACED}]{{2}}))")


class Features(NamedTuple):
    text: str  # folded, without links, mentions and named emoji
    media: frozenset[str]  # its links and attachments
    tokens: frozenset[str]  # its media and words or, if it has neither, its whole text


def features_of(post: Post) -> Features:
    # A forward has no text of its own. Beside attachments, the extras are file names, which many files share.
    typed = (post.text or ("" if post.attachments else " ".join(post.extras)))[:COMPARED_CHARACTERS]
    text, media = fold(typed).text, frozenset(post.attachments)
    if "/" in text:
        text, media = _LINK.sub(" ", text), media.union(_LINK.findall(text))
    if "@" in text or ":" in text or "<" in text:
        text = _MARKUP.sub(" ", text)
    if text.isascii():  # the same words, three times as fast
        tokens = media.union(filter(str.isalpha, text.encode().translate(_ASCII_SEPARATORS).decode().split()))
    else:
        tokens = media.union(_WORD.findall(text), _PAIR.findall(text))
    return Features(text, media, tokens or frozenset(typed.split()))


def is_near_copy(a: Features, b: Features) -> bool:
    """Whether they have a link or an attachment in common, or most of their words."""
    if not (shared := len(a.tokens & b.tokens)):
        return False
    return 2 * shared > SIMILARITY * (len(a.tokens) + len(b.tokens)) or not a.media.isdisjoint(b.media)
