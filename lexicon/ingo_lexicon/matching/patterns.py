"""Find the terms that are regular expressions. RE2 takes linear time, whatever a moderator writes."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import re2

from ingo_lexicon.errors import IngoError, say
from ingo_lexicon.matching.entries import Hit
from ingo_lexicon.terms import Term
from ingo_lexicon.text.folding import fold

_MEGABYTE = 1 << 20

_LETTER = r"[^\0-\x7f][\u0300-\u036f\u3099-\u309cﾞﾟ]*+"  # outside ASCII, with its marks
_SYNTAX = r"\\Q.*?(?:\\E|$)|\\[\0-\x7f]"
# A quantifier belongs to the last letter of a run alone.
_PART = re.compile(
    rf"{_SYNTAX}|(?P<set>\[\^?\]?(?:\\.|\[:\^?\w+:\]|[^\]])*+\])|\\?(?P<run>(?:{_LETTER}(?![?*+{{]))+|{_LETTER})", re.S
)
_SET_MEMBER = re.compile(rf"{_SYNTAX}|(?P<first>.)-(?P<last>[^\]\\])|(?P<one>{_LETTER})", re.S)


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
        return re2.compile(_fold_pattern(term), _options(_MEGABYTE))
    except (re2.error, UnicodeError) as error:
        reason = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error
        place = str(reason).partition(": ")[2] or term.text[1:-1]
        raise IngoError(say("term.bad_pattern", term=term.text, reason=reason, place=place)) from None


def _fold_pattern(term: Term) -> str:
    """A term's pattern with its letters folded as messages are: /ＬＩＮＥ/ is /line/, and /café/ is /cafe/."""
    return _PART.sub(_fold_part, term.text[1:-1])


def _fold_part(part: re.Match[str]) -> str:
    if part["set"]:
        return _SET_MEMBER.sub(_fold_set_member, part["set"])
    folded = part["run"] and fold(part["run"]).text
    return part[0] if folded == part["run"] else f"(?:{re.escape(folded)})"


def _fold_set_member(member: re.Match[str]) -> str:
    """A range is folded only if it is of full-width or half-width forms: [À-ÿ] must not become [a-y]."""
    if member["one"]:
        return re.escape(fold(member["one"]).text) or member[0]
    if member["first"] and "\uff00" < member["first"] <= member["last"] < "\uffa0":
        first, last = fold(member["first"]).text, fold(member["last"]).text
        if member["first"] >= "ｦ":
            return "ァ-ー"  # half-width katakana are in another order
        return f"{re.escape(first)}-{re.escape(last)}" if len(first + last) == 2 and first <= last else member[0]
    return member[0]


def _one_pass(terms: Sequence[Term]) -> Callable[[str], list[int] | None]:
    """A function from a text to 0 and the patterns that match, counted from 1, or to None if RE2 runs out of memory."""
    together = re2.Set.SearchSet(_options(_MEGABYTE * min(len(terms), 8)))
    for pattern in ("^", *map(_fold_pattern, terms)):  # the first always matches, so no match is a failure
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
