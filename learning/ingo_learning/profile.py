"""How given words are used: by whom, when, where and beside what."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor

import numpy as np

from ingo_learning.corpus import read_corpus, silent
from ingo_learning.corpus.compounds import join_compounds
from ingo_learning.methods.gini import Grouping, days, people, trend
from ingo_learning.methods.similarity import Similarity
from ingo_learning.results import Progress, WordProfile
from ingo_lexicon.matching import check_term, term_key
from ingo_lexicon.message import Message
from ingo_lexicon.terms import HARMLESS, Mode, Term, codewords

_NEIGHBOURS = 8


def profile_words(
    messages: Iterable[Message],
    words: Sequence[str],
    terms: Iterable[Term],
    executor: Executor | None = None,
    progress: Progress = silent,
) -> list[WordProfile]:
    """Return a profile of each word, the most evenly used first. Words are only counted: nothing is fitted."""
    terms = list(terms)
    listed = {term_key(term.text) for term in codewords(terms)}
    # Looked up as terms, the words are found in any spelling, and wherever the tokeniser would split them.
    asked = [Term(word, HARMLESS, Mode.CONTEXT) for word in words if term_key(word) not in listed]
    for term in asked:
        check_term(term)
    corpus = join_compounds(read_corpus(messages, terms + asked, executor, progress))
    numbers = {term_key(term.text): word for word, term in corpus.known.items()}
    progress("Candidate neighbours", 0, 0)
    with_terms = corpus.holding(corpus.coded)
    sides = Similarity(corpus, with_terms), Similarity(corpus, ~with_terms)
    groupings = [Grouping(groups, corpus.lengths) for groups in (corpus.users, days(corpus.times), corpus.channels)]

    def profile(text: str) -> WordProfile:
        if (word := numbers.get(term_key(text))) is None:
            return WordProfile(text)
        uses = corpus.uses_of([word])
        places = corpus.message_of(uses)
        by_user, by_day, by_channel = (grouping.deviation(places) for grouping in groupings)
        bad, good = (tuple(corpus.words[other] for other in side.nearest(word, _NEIGHBOURS)) for side in sides)
        standard, users = groupings[0].is_even(places), people(corpus, uses)
        return WordProfile(
            text, len(uses), users, by_user, by_day, by_channel, standard, trend(corpus, uses), bad, good
        )

    return sorted(map(profile, dict.fromkeys(words)), key=_unevenness)


def _unevenness(profile: WordProfile) -> list[float]:
    deviations = profile.by_user, profile.by_day, profile.by_channel
    return [*(np.inf if deviation is None else deviation for deviation in deviations), -profile.uses]
