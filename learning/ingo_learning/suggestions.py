"""Turn a candidate into a suggestion that a moderator can judge."""

from collections import Counter

import numpy as np

from ingo_learning.corpus import Corpus
from ingo_learning.corpus.arrays import MISSING, Ints
from ingo_learning.methods.candidates import FEWEST_VOICES, Candidate, voices
from ingo_learning.methods.gini import Grouping
from ingo_learning.results import Example, Suggestion
from ingo_lexicon.languages import FUNCTION_WORDS
from ingo_lexicon.terms import Mode
from ingo_lexicon.text.tokens import is_adverbial, is_japanese, tokenize

_EXAMPLES, _SLICES = 3, 8
_SPELLINGS_COMPARED = 30
_NEARLY_ALL = 0.8


def describe(corpus: Corpus, candidate: Candidate, by_user: Grouping) -> Suggestion | None:
    """None for a word that one account, or copies of one message, put there."""
    uses, heard = corpus.uses_of([candidate.word]), voices(corpus, candidate.uses)
    if heard.pushed and (len(candidate.uses) >= FEWEST_VOICES or voices(corpus, uses).pushed):
        return None
    shown = list(
        dict.fromkeys([*heard.uses, *candidate.uses[:_SPELLINGS_COMPARED].tolist(), *uses[:_EXAMPLES].tolist()])
    )
    term = Counter(map(corpus.spelling, shown[:_SPELLINGS_COMPARED])).most_common(1)[0][0]
    only_coded = candidate.share >= _NEARLY_ALL and _is_coinage(term) and not by_user.is_even(corpus.message_of(uses))
    return Suggestion(
        term=term,
        category=candidate.category,
        mode=Mode.ALWAYS if only_coded else Mode.CONTEXT,
        score=round(candidate.score, 3),
        worth_review=candidate.convincing and len(heard.uses) >= FEWEST_VOICES and _can_name_a_thing(term),
        stands_for=None if candidate.stands_for is None else corpus.known[candidate.stands_for].text,
        examples=tuple(_example(corpus, use) for use in shown[:_EXAMPLES]),
        uses=len(uses),
        users=people(corpus, uses),
        trend=trend(corpus, uses),
    )


def people(corpus: Corpus, uses: Ints) -> int | None:
    """How many wrote these uses, or None if they name no author."""
    return int((np.unique(corpus.users[corpus.message_of(uses)]) != MISSING).sum()) or None


def trend(corpus: Corpus, uses: Ints) -> tuple[int, ...]:
    """Uses in equal slices of the whole period."""
    if not corpus.period:
        return ()
    return tuple(np.histogram(corpus.times[corpus.message_of(uses)], _SLICES, corpus.period)[0].tolist())


def _is_coinage(term: str) -> bool:
    """Whether it can have no everyday sense. There is no English dictionary here, so only digits show that."""
    if is_japanese(term):
        return len(term) > 2 and not all(token.base for token in tokenize(term))
    return any(map(str.isdigit, term)) and sum(map(str.isalpha, term)) > 1 and len(term) > 3


def _can_name_a_thing(term: str) -> bool:
    """Nouns that serve as adverbs (毎日, ほとんど) fit into any sentence, as does "it"."""
    if is_japanese(term):
        return not is_adverbial(term)
    return term not in FUNCTION_WORDS


def _example(corpus: Corpus, use: int) -> Example:
    message = corpus.message_of(use)
    span = corpus.folded(message).span(*corpus.spans[use].tolist())
    return Example(corpus.ids[message] or None, corpus.texts[message], *span)
