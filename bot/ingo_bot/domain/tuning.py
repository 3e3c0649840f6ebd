"""The lexicon changes that a false alarm suggests."""

from collections.abc import Iterable

from ingo_bot.domain.case import Case
from ingo_lexicon.terms import Mode, Term
from ingo_lexicon.text.folding import fold
from ingo_lexicon.text.tokens import AUXILIARY, PARTICLE, SYMBOL, Token, tokenize

REACH = 30  # characters to each side of a hit
LONGEST_PHRASE = 100


def tunings(case: Case) -> dict[str, Term]:
    """The entries offered after Not harmful: `allow` the hit with its neighbours, or `narrow` its term to `context`."""
    if case.status != "dismissed" or case.tuned or not case.content:
        return {}
    hit = next((evidence for evidence in case.content.evidence if evidence.term), None)
    if not hit or not hit.term:
        return {}
    offers = {}
    text = case.content.text
    before, after = fold(text[max(0, hit.start - REACH) : hit.start]).text, fold(text[hit.end : hit.end + REACH]).text
    left, right = _neighbour(reversed(tokenize(before))), _neighbour(tokenize(after))
    phrase = (before[left.start :] if left else "") + text[hit.start : hit.end] + (after[: right.end] if right else "")
    if (left or right) and len(phrase) <= LONGEST_PHRASE and phrase.strip("*/") == phrase:
        offers["allow"] = Term(" ".join(phrase.split()), hit.category, Mode.ALLOW)
    if hit.signal == "term":
        offers["narrow"] = Term(hit.term, hit.category, Mode.CONTEXT)
    return offers


def _neighbour(tokens: Iterable[Token]) -> Token | None:
    """The nearest word that carries meaning, within the same clause."""
    nearest = None
    for token in tokens:
        if token.pos == SYMBOL:
            break
        nearest = token
        if token.pos not in (PARTICLE, AUXILIARY):
            break
    return nearest
