"""The steps of one search, from a corpus to a ranking for each category."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ingo_filter.encoder.masked import WIDTH, MaskedModel, unit
from ingo_learning.corpus import Corpus, silent
from ingo_learning.corpus.arrays import Flags, Floats
from ingo_learning.methods.discovery.contexts import Contexts
from ingo_learning.methods.discovery.features import FeatureExtractor, Space
from ingo_learning.methods.discovery.ranker import Ranking, Table, rank
from ingo_learning.methods.discovery.reading import Reader
from ingo_learning.methods.discovery.reranking import Reranker, token_budget
from ingo_learning.methods.discovery.seeds import Seeds, choose_seeds, coded_uses, with_stand_ins
from ingo_learning.methods.discovery.vocabulary import is_coinage
from ingo_learning.results import Progress
from ingo_lexicon.terms import Term

# The ranker was fitted on chats with this many uses or more. In a smaller one, each is that much likelier to be coded.
_USUAL_USES = 10_000


class Search:
    """Prepares what all categories share.

    `possible` marks the words that may be found. `vectors` are word vectors fitted to the corpus, if fitting is
    allowed, and `model` is the encoder, if there is one.
    """

    def __init__(
        self,
        corpus: Corpus,
        terms: Sequence[Term],
        possible: Flags,
        vectors: Floats | None = None,
        model: MaskedModel | None = None,
        cache: Mapping[str, bytes] | None = None,
        seed: int = 0,
        progress: Progress = silent,
    ) -> None:
        progress("Studying contexts", 0, 0)
        self.own, self.has_encoder, self._terms, self._progress = corpus, bool(model), terms, progress
        whole = with_stand_ins(corpus, terms)
        added = len(whole.words) - len(corpus.words)
        possible = np.pad(possible, (0, added))
        self._coded = np.flatnonzero(coded_uses(whole, terms))
        self.contexts = contexts = Contexts(whole, possible, self._coded, seed)
        self.candidates = possible[contexts.words] & (contexts.messages < len(corpus))

        spaces, self._reranker, self._reader = {}, None, None
        if vectors is not None:
            spaces["community"] = Space.fitted(np.pad(vectors, ((0, added), (0, 0))), whole.counts)
        if model:
            embeddings, origin = _embeddings(whole, model)
            spaces["pretrained"] = Space(embeddings, np.ones(len(embeddings), np.float32))
            self._reader = Reader(whole, model, cache or {}, progress)
            self._reranker = Reranker(contexts, model, self._reader, embeddings, origin)
        coinages = np.array([may and is_coinage(text) for text, may in zip(whole.spellings, possible, strict=True)])
        self.features = FeatureExtractor(contexts, spaces, self.candidates, coinages)

    @property
    def cache(self) -> Mapping[str, bytes]:
        """The cache entries that this search has added or changed."""
        return self._reader.updates if self._reader else {}

    def seeds(self, category: str) -> Seeds:
        corpus = self.contexts.corpus
        words = [word for word, term in corpus.known.items() if term.category == category]
        uses = self._coded[np.isin(corpus.tokens[self._coded], words)]
        return choose_seeds(self.contexts, category, uses, self._terms, len(self.own))

    def rank(self, categories: Sequence[Seeds], ranker: Mapping[str, Any]) -> list[Ranking]:
        """Rank by the cheap features and then, if there is an encoder, by its reading of the best."""
        rankings, background = [], self.candidates.copy()
        prior = max(np.log(_USUAL_USES / self.candidates.sum()), 0)
        for done, seeds in enumerate(categories):
            self._progress("Looking for codewords", done, len(categories))
            table, ordinary = self.features.table(seeds)
            rankings.append(rank(table, ranker, prior))
            background = (background & ordinary) if (background & ordinary).any() else background
        tables = self.rerank(list(zip(categories, rankings, strict=True)), background, ranker)
        return [rank(table, ranker) for table in tables] or rankings

    def rerank(
        self, rankings: Sequence[tuple[Seeds, Ranking]], background: Flags, ranker: Mapping[str, Any], share: float = 1
    ) -> list[Table]:
        """The encoder's tables, on this `share` of its usual budget; none without an encoder."""
        budget = share * token_budget(len(self.own))
        return self._reranker.rerank(rankings, background, budget, ranker) if self._reranker else []


def _embeddings(corpus: Corpus, model: MaskedModel) -> tuple[Floats, Floats]:
    """Each word's pretrained unit vector less their mean, or zeros for a word used once; and that mean."""
    words = np.flatnonzero((corpus.counts > 1) | np.isin(np.arange(len(corpus.words)), list(corpus.known)))
    found = model.embed([corpus.spellings[word] for word in words.tolist()])
    embeddings, origin = np.zeros((len(corpus.words), WIDTH), np.float32), found.sum(axis=0) / max(len(found), 1)
    embeddings[words] = unit(found - origin)
    return embeddings, origin
