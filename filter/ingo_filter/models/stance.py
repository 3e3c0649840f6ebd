"""Whether a writer says a term in their own voice.

The rules are generous. A stance only stops a rule from punishing; to clear a term, a learned model must agree.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from ingo_lexicon.languages import DEFAULT, LANGUAGES, language_of
from ingo_lexicon.languages.language import TERM
from ingo_lexicon.matching import Hit
from ingo_lexicon.text.vocabulary import is_word

_REACH = 160  # characters on each side
_MOST_TERMS = 32  # in one message; with more it is a flood, and the rest count as said directly
_EVERYDAY_WORDS = 10_000  # a sentence with few of these is not English

_INSIDE = rf"[^\n{TERM}]{{0,{_REACH}}}?"
_QUOTED = re.compile(
    rf"""[“「『][^”」』]*{TERM}
    | (?<!\w)(["'`])(?=\S){_INSIDE}{TERM}{_INSIDE}(?<=\S)\1(?![a-z])
    | ^\ ?(?:>|&gt;).*{TERM}""",
    re.VERBOSE | re.MULTILINE,
)
_CLAUSE_END = re.compile(r"[.,;!\n。]| but ")
_WORD = re.compile("[a-z]{2,}")


def stances(prose: str, hits: Sequence[Hit]) -> list[str]:
    """For each hit: "quoted", "reported", "negated", "self", "foreign", or "" if it is said directly."""
    return [
        _stance(prose[max(start - _REACH, 0) : start], prose[start:end], prose[end : end + _REACH])
        if number < _MOST_TERMS
        else ""
        for number, (_, start, end) in enumerate(hits)
    ]


@lru_cache(maxsize=_MOST_TERMS)
def _stance(before: str, term: str, after: str) -> str:
    around = before + TERM + after
    if _QUOTED.search(around):
        return "quoted"
    language = language_of(term) if not term.isascii() else language_of(before[-20:] + term + after[:20])
    if not (patterns := LANGUAGES[language].stance):
        return ""
    if patterns.reported.search(around):
        return "reported"
    clause = _CLAUSE_END.split(before)[-1] + TERM + _CLAUSE_END.split(after)[0]
    if patterns.negated.search(clause):
        return "negated"
    if patterns.self.search(clause):
        return "self"
    if language == DEFAULT and term.isalpha():
        words = _WORD.findall(before.rpartition("\n")[2] + TERM + after.partition("\n")[0])
        if len(words) > 2 and 2 * sum(is_word(word, _EVERYDAY_WORDS) for word in words) < len(words):
            return "foreign"
    return ""
