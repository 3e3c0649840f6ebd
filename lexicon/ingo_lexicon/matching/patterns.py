"""Find the terms that are regular expressions. RE2 takes linear time, whatever a moderator writes."""

from collections.abc import Callable, Sequence
from typing import Any

import re2

from ingo_lexicon.errors import IngoError, say
from ingo_lexicon.matching.entries import Hit
from ingo_lexicon.terms import Term

_MEGABYTE = 1 << 20


class PatternMatcher:
    def __init__(self, terms: Sequence[Term]) -> None:
        self._patterns = [(term, compile_pattern(term)) for term in terms]
        self._candidates = _one_pass(terms)

    def find(self, text: str) -> list[Hit]:
        candidates = self._candidates(text)
        if candidates == [0]:
            return []
        patterns = [self._patterns[number - 1] for number in sorted(candidates)[1:]] if candidates else self._patterns
        return [
            Hit(term, *match.span())
            for term, pattern in patterns
            for match in pattern.finditer(text)
            if match.end() > match.start()
        ]


def compile_pattern(term: Term) -> Any:
    try:
        return re2.compile(term.text[1:-1], _options(_MEGABYTE))
    except (re2.error, UnicodeError) as error:
        reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error
        place = str(reason).partition(": ")[2] or term.text[1:-1]
        raise IngoError(say("term.bad_pattern", term=term.text, reason=reason, place=place)) from None


def _one_pass(terms: Sequence[Term]) -> Callable[[str], list[int] | None]:
    """A function from a text to 0 and the patterns that match, counted from 1, or to None if RE2 runs out of memory."""
    together = re2.Set.SearchSet(_options(_MEGABYTE * min(len(terms), 8)))
    for pattern in ("^", *(term.text[1:-1] for term in terms)):  # the first always matches, so no match is a failure
        together.Add(pattern)
    try:
        together.Compile()
    except re2.error:
        return lambda _: None
    match: Callable[[str], list[int] | None] = together.Match
    return match


def _options(memory: int) -> Any:
    options = re2.Options()
    options.case_sensitive, options.log_errors, options.max_mem = False, False, memory
    return options
