"""Which terms Discord's AutoMod can block without blocking innocent words. It matches text, not words in context."""

import re
from collections.abc import Iterable, Sequence

from ingo_bot.platform import AutoModRule
from ingo_lexicon.terms import Mode, Term

RULES, KEYWORDS, KEYWORD_CHARACTERS = 6, 1000, 60  # Discord's limits: for a server, a rule and a keyword

_SPACED = re.compile(r"\*?[a-z0-9][a-z0-9 '.-]{2,}[a-z0-9]\*?")
_KANJI = re.compile("[㐀-鿿]")
# Japanese has no spaces, so its keywords match anywhere, and short ones turn up inside and across other words.
_SHORTEST_KANJI, _SHORTEST_MIXED, _SHORTEST_KANA = 3, 4, 6


def keywords(terms: Sequence[Term], allowed: Iterable[Term]) -> list[str]:
    """The AutoMod patterns for those of `terms` that are safe, in order."""
    # A term that needs an exception would need it in AutoMod too, which takes only a hundred.
    exceptions = "\n".join(term.text.lower() for term in allowed if term.mode is Mode.ALLOW)
    patterns = (_pattern(term) for term in terms if term.mode is Mode.ALWAYS and not term.is_regex)
    return list(
        dict.fromkeys(p for p in patterns if 0 < len(p) <= KEYWORD_CHARACTERS and p.strip("*") not in exceptions)
    )


def arrange(patterns: Sequence[str], others: int) -> list[AutoModRule]:
    """As many patterns as fit beside the server's `others` rules."""
    starts = range(0, len(patterns), KEYWORDS)[: max(0, RULES - others)]
    return [AutoModRule(f"ingo {n}", tuple(patterns[at : at + KEYWORDS])) for n, at in enumerate(starts, 1)]


def _pattern(term: Term) -> str:
    text = term.text.lower()
    if text.isascii():
        return text if _SPACED.fullmatch(text) else ""
    word = text.strip("*")
    kanji = len(_KANJI.findall(word))
    shortest = _SHORTEST_KANJI if kanji == len(word) else _SHORTEST_MIXED if kanji else _SHORTEST_KANA
    return f"*{word}*" if len(word) >= shortest else ""
