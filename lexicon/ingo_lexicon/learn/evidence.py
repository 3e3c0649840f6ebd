"""Turn a finding into a suggestion that a moderator can judge."""

from collections import Counter
from itertools import islice

import numpy as np

from ingo_lexicon.folding import fold
from ingo_lexicon.learn.chunks import LONGEST_TEXT
from ingo_lexicon.learn.corpus import NOBODY, Corpus, Ints
from ingo_lexicon.learn.discovery import Finding
from ingo_lexicon.learn.results import Example, Suggestion
from ingo_lexicon.terms import Mode

_EXAMPLES, _SLICES = 3, 8


def describe(corpus: Corpus, finding: Finding) -> Suggestion:
    uses = corpus.uses_of([finding.word])
    shown = finding.uses if len(finding.uses) else uses
    spelling = Counter(corpus.spelling(use) for use in shown[:30]).most_common(1)[0][0]
    return Suggestion(
        term=spelling,
        category=finding.category,
        mode=Mode.CONTEXT,
        score=round(finding.score, 3),
        worth_review=finding.convincing and len(finding.uses) >= 3 and (people(corpus, finding.uses) or 3) >= 3,
        stands_for=None if finding.stands_for is None else corpus.known[finding.stands_for].text,
        examples=tuple(islice((_example(corpus, use) for use in shown), _EXAMPLES)),
        uses=len(uses),
        users=people(corpus, uses),
        trend=trend(corpus, uses),
    )


def people(corpus: Corpus, uses: Ints) -> int | None:
    """How many wrote these uses, or None if no message names its author."""
    users = np.unique(corpus.users[corpus.message_of[uses]])
    return None if corpus.users.max() == NOBODY else int((users != NOBODY).sum())


def trend(corpus: Corpus, uses: Ints) -> tuple[int, ...]:
    """Uses in equal slices of the whole period."""
    times = corpus.times[~np.isnan(corpus.times)]
    if not len(times) or times.min() == times.max():
        return ()
    return tuple(np.histogram(corpus.times[corpus.message_of[uses]], _SLICES, (times.min(), times.max()))[0].tolist())


def _example(corpus: Corpus, use: int) -> Example:
    message = corpus.message_of[use]
    text = corpus.texts[message]
    return Example(corpus.ids[message], text, *fold(text[:LONGEST_TEXT]).span(*corpus.spans[use].tolist()))
