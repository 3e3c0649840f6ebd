"""A term's peripheral words, for a moderator to read."""

from collections import Counter
from typing import NamedTuple

from ingo_lexicon.senses.dictionary import SenseDictionary, is_class, pack_scopes, pack_senses
from ingo_lexicon.senses.features import AFTER, BEFORE, NEARBY, is_content_word, name_of, role_for
from ingo_lexicon.terms import Term
from ingo_lexicon.text.tokens import is_japanese

Clues = tuple[tuple[str, float], ...]  # words, each with its weight in log-odds


class PeripheralWords(NamedTuple):
    """The words that point to each sense, strongest first."""

    coded: Clues
    literal: Clues


def peripheral_words(term: Term, learned: SenseDictionary | None = None, count: int = 10) -> PeripheralWords:
    """Return up to `count` words for each sense of a term, from `learned` if it has the term, or else the packs."""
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
    words = [w for w in met if w != name and not is_class(w) and any(map(str.isalpha, w)) and is_content_word(w)]
    if senses is not learned and any(map(str.isalpha, name)):
        words = [word for word in words if is_japanese(word) == is_japanese(name)]
    weight = senses.weight(scopes)
    weights = {word: round(sum(weight(role, word) for role in roles), 2) for word in words}

    def strongest(sign: int) -> Clues:
        agreeing = [word for word in words if weights[word] * sign > 0 and met[word] * sign > 0]
        chosen = sorted(agreeing, key=lambda word: -weights[word] * (met[word] + sign))[:count]
        chosen.sort(key=lambda word: -weights[word] * sign)
        return tuple((pack_senses().spellings.get(word, word), weights[word]) for word in chosen)

    return PeripheralWords(strongest(1), strongest(-1))
