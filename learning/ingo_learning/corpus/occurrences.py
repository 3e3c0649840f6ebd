"""Uses in a corpus, as the filter's sense classifier would read them."""

from collections.abc import Iterator, Mapping

from ingo_learning.corpus import Corpus
from ingo_learning.corpus.arrays import MISSING, Ints
from ingo_lexicon.matching import Hit
from ingo_lexicon.senses.features import Occurrence, read_occurrence
from ingo_lexicon.terms import Term
from ingo_lexicon.text.folding import fold


def read_occurrences(corpus: Corpus, uses: Ints, terms: Mapping[int, Term] | None = None) -> Iterator[Occurrence]:
    """Yield each use's occurrence. `terms` names words as terms; by default, the corpus's known ones."""
    named = terms or corpus.known

    def hit(at: int) -> Hit:
        word = int(corpus.tokens[at])
        return Hit(named.get(word) or Term(corpus.words[word]), *corpus.spans[at].tolist())

    current, folded, hits = MISSING, fold(""), list[Hit]()
    for at, message in zip(uses.tolist(), corpus.message_of(uses).tolist(), strict=True):
        if message != current:
            first, last = corpus.starts[message : message + 2]
            hits = [hit(n) for n, word in enumerate(corpus.tokens[first:last].tolist(), first) if word in corpus.known]
            current, folded = message, corpus.folded(message)
        yield read_occurrence(folded, hit(at), hits)
