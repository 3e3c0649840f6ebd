"""Everything that is fitted to a community's messages. A frozen run never imports this module."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

from ingo_filter.models.community import Model
from ingo_filter.models.polarity import PolarityTable
from ingo_learning.corpus import Corpus
from ingo_learning.corpus.arrays import Floats
from ingo_learning.harm.corrections import learn_corrections
from ingo_learning.methods.candidates import Candidate
from ingo_learning.methods.embedding import topic_vectors
from ingo_learning.methods.polarity import learn_polarity
from ingo_learning.methods.senses import learn_senses
from ingo_learning.results import Decision, Progress
from ingo_lexicon.terms import Term

_MIN_FOR_VECTORS = 5_000  # messages; vectors from fewer only mislead the ranker. Set by hand


@dataclass(frozen=True)
class Trained:
    """What can be fitted before discovery, which uses the `vectors`."""

    corpus: Corpus
    terms: Sequence[Term]
    seed: int
    vectors: Floats | None
    polarity: PolarityTable
    proposed_seeds: list[Candidate]

    def model(self, candidates: Mapping[int, str], decisions: Sequence[Decision]) -> Model:
        """Complete the model. `candidates` are words, with their categories, that may soon be approved."""
        corpus, seed = self.corpus, self.seed
        senses = learn_senses(corpus, self.terms, candidates=candidates, decisions=decisions, seed=seed)
        return Model(harm=learn_corrections(decisions, corpus.texts, seed), polarity=self.polarity, senses=senses)


def train(corpus: Corpus, terms: Sequence[Term], executor: Executor | None, seed: int, progress: Progress) -> Trained:
    """Count polarity and fit word vectors."""
    polarity, proposals = learn_polarity(corpus.texts, terms, executor, progress, corpus.accounts.tolist())
    numbers = {text: word for word, text in enumerate(corpus.words) if corpus.counts[word]}
    proposed = [
        Candidate(numbers[text], category, orientation, corpus.uses_of([numbers[text]]), convincing=True)
        for text, category, orientation in proposals
        if text in numbers
    ]
    progress("Learning word vectors", 0, 0)
    vectors = topic_vectors(corpus, seed) if len(corpus) >= _MIN_FOR_VECTORS else None
    return Trained(corpus, terms, seed, vectors, polarity, proposed)
