"""A term's peripheral words, for a moderator to read."""

from collections import Counter
from typing import NamedTuple

from ingo_lexicon.senses.cues import AFTER, BEFORE, NEARBY, is_telling, name_of, role_for
from ingo_lexicon.senses.dictionary import Senses, is_class, pack_senses
from ingo_lexicon.senses.judge import Clues, pack_scopes
from ingo_lexicon.terms import Term
from ingo_lexicon.tokens import is_japanese


class Periphery(NamedTuple):
    """Words with their pull in log-odds, the most telling first."""

    coded: Clues
    literal: Clues


def peripheral_words(term: Term, learned: Senses | None = None, count: int = 10) -> Periphery:
    """From the community's dictionary if it has learned this term, or else from the packs'."""
    name, scopes = name_of(term), pack_scopes(term.category)[0]
    if learned and learned.has_seen((term.category,), name):
        senses, scopes = learned, (term.category,)
    else:
        senses = pack_senses()
    roles = NEARBY, role_for(name, BEFORE), role_for(name, AFTER)
    met = Counter[str]()  # a word's own weight, without its classes', shows that it was really seen there
    for scope in scopes:
        for role in roles:
            met.update(senses.tables[scope].get(role, {}))
    words = [w for w in met if w != name and not is_class(w) and any(map(str.isalpha, w)) and is_telling(w)]
    if senses is not learned and any(map(str.isalpha, name)):
        words = [word for word in words if is_japanese(word) == is_japanese(name)]
    pull = senses.pull(scopes)
    pulls = {word: round(sum(pull(role, word) for role in roles), 2) for word in words}

    def strongest(sign: int) -> Clues:
        agreeing = [word for word in words if pulls[word] * sign > 0 and met[word] * sign > 0]
        chosen = sorted(agreeing, key=lambda word: -pulls[word] * (met[word] + sign))[:count]
        chosen.sort(key=lambda word: -pulls[word] * sign)
        return tuple((pack_senses().spellings.get(word, word), pulls[word]) for word in chosen)

    return Periphery(strongest(1), strongest(-1))
