"""Turn candidates into suggestions that a moderator can judge."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count

from ingo_learning.corpus import Corpus
from ingo_learning.methods.candidates import MIN_INDEPENDENT_USES, Candidate, independent_uses
from ingo_learning.methods.discovery.vocabulary import is_coinage
from ingo_learning.methods.gini import Grouping, people, trend
from ingo_learning.results import Example, Suggestion
from ingo_lexicon.matching import term_key
from ingo_lexicon.terms import Mode

_EXAMPLES = 3
_SPELLINGS_COMPARED = 30
_NEARLY_ALL = 0.8  # the share of coded uses from which a coinage is suggested as `always`; set by hand


def new_suggestions(
    corpus: Corpus, candidates: Iterable[Candidate], settled: set[str]
) -> Iterator[tuple[int, Suggestion]]:
    """Yield each candidate's word and suggestion, unless its key is in `settled`, to which it is then added."""
    by_user = Grouping(corpus.users, corpus.lengths)
    for candidate in candidates:
        if (lemma := term_key(corpus.words[candidate.word])) not in settled:
            suggestion = _describe(corpus, candidate, by_user)
            if (key := term_key(suggestion.term)) not in settled:
                settled.update((lemma, key))
                yield candidate.word, suggestion


def limit_review(suggestions: Iterable[Suggestion], most: int) -> tuple[Suggestion, ...]:
    """Clear `worth_review` on all but the first `most` that have it."""
    marked = count()
    return tuple(replace(s, worth_review=s.worth_review and next(marked) < most) for s in suggestions)


def _describe(corpus: Corpus, candidate: Candidate, by_user: Grouping) -> Suggestion:
    uses, independent = corpus.uses_of([candidate.word]), independent_uses(corpus, candidate.uses)
    shown = [*dict.fromkeys([*independent, *candidate.uses[:_SPELLINGS_COMPARED].tolist(), *uses[:_EXAMPLES].tolist()])]
    term = Counter(map(corpus.spelling, shown[:_SPELLINGS_COMPARED])).most_common(1)[0][0]
    only_coded = candidate.share >= _NEARLY_ALL and is_coinage(term) and not by_user.is_even(corpus.message_of(uses))
    return Suggestion(
        term=term,
        category=candidate.category,
        mode=Mode.ALWAYS if only_coded else Mode.CONTEXT,
        score=round(candidate.score, 3),
        worth_review=candidate.convincing and len(independent) >= MIN_INDEPENDENT_USES,
        stands_for=candidate.stands_for,
        examples=tuple(_example(corpus, use) for use in shown[:_EXAMPLES]),
        uses=len(uses),
        users=people(corpus, uses),
        trend=trend(corpus, uses),
    )


def _example(corpus: Corpus, use: int) -> Example:
    message = corpus.message_of(use)
    span = corpus.folded(message).span(*corpus.spans[use].tolist())
    return Example(corpus.ids[message] or None, corpus.texts[message], *span)
