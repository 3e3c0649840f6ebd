"""A term's peripheral words, for a moderator to read."""

from typing import NamedTuple

from ingo_lexicon.senses.cues import AFTER, BEFORE, CLOSE, NEARBY, name_of, role_for
from ingo_lexicon.senses.dictionary import Senses, is_class, pack_senses
from ingo_lexicon.senses.judge import Clues, Judge
from ingo_lexicon.terms import Term
from ingo_lexicon.tokens import is_japanese


class Periphery(NamedTuple):
    """Words with their pull in log-odds when they stand close to the term, strongest first."""

    coded: Clues
    literal: Clues


def peripheral_words(term: Term, learned: Senses | None = None, count: int = 10) -> Periphery:
    """From the community's dictionary if it has learned this term, or else from the packs'."""
    name = name_of(term)
    learned_here = learned and learned.has_seen((term.category,), name)
    senses, scopes = Judge(learned, [term] if learned_here else []).sources(term)[-1 if learned_here else 0]
    pull, tables = senses.pull(scopes), [senses.tables[scope] for scope in scopes]
    beside = role_for(name, BEFORE), role_for(name, AFTER)
    words = {word for table in tables for role in (NEARBY, *beside) for word in table.get(role, ())}
    if senses is pack_senses() and any(map(str.isalpha, name)):
        words = {word for word in words if is_japanese(word) == is_japanese(name)}
    pulls = sorted(
        (round(sum(pull(role, word) for role in (NEARBY, CLOSE, *beside)), 2), word)
        for word in words
        if word != name and not is_class(word) and any(map(str.isalpha, word))
    )
    return Periphery(
        tuple((word, value) for value, word in pulls[::-1][:count] if value > 0),
        tuple((word, value) for value, word in pulls[:count] if value < 0),
    )
