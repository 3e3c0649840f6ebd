"""Rerank the likeliest uses with the encoder, within a budget of tokens."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ingo_filter.encoder.masked import WIDTH, MaskedModel, unit
from ingo_learning.corpus.arrays import Flags, Floats, Ints, numbered, rank_in_group
from ingo_learning.methods.discovery.contexts import Contexts
from ingo_learning.methods.discovery.features import standardise
from ingo_learning.methods.discovery.ranker import Ranking, Table, rank
from ingo_learning.methods.discovery.reading import Reader
from ingo_learning.methods.discovery.seeds import Seeds

# Set by hand, to meet the time limits in docs/benchmarks.md.
_BUDGET, _TYPICAL_CHAT, _GROWTH, _MAX_BUDGET = 64_000, 20_000, 0.25, 150_000  # tokens; messages; exponent; tokens
_FIRST_ROUND = 0.75  # of the budget, read before the finalists are chosen
_FINALISTS = 400  # words
_USES_OF_A_FINALIST = 8
_SHORTLIST = 6  # uses that may share a passage, for each 50 tokens of the budget
_SEED_BUDGET, _BACKGROUND_USES, _BACKGROUND_BUDGET = 2_500, 80, 3_000
_WORD_SHARE = 0.3  # of a word's score, in the priority of its uses

MASKED_FEATURES = "masked_seeds", "masked_names", "masked_name_probes", "masked_literal", "masked_literal_probe"


def token_budget(messages: int) -> float:
    """How many tokens the encoder reads of a chat of this many messages."""
    return float(min(_BUDGET * (messages / _TYPICAL_CHAT) ** _GROWTH, _MAX_BUDGET))


class Reranker:
    """`embeddings` has each word's pretrained vector, and `origin` their mean. `background` marks ordinary rows."""

    def __init__(self, contexts: Contexts, model: MaskedModel, reader: Reader, embeddings: Floats, origin: Floats):
        self._contexts, self._model, self._reader = contexts, model, reader
        self._embeddings, self._origin = embeddings, origin
        self._probes: dict[str, Floats] = {}

    def rerank(
        self, rankings: Sequence[tuple[Seeds, Ranking]], background: Flags, budget: float, ranker: Mapping[str, Any]
    ) -> list[Table]:
        """Return, for each category, a table of its finalists' uses that were read, with the encoder's features."""
        uses, read = self._contexts.uses, self._reader.read
        usual = self._stable_sample(np.flatnonzero(background))[:_BACKGROUND_USES]
        read(uses[usual], _BACKGROUND_BUDGET, "Reading ordinary talk")
        usual = usual[self._is_read(usual)]
        for seeds, _ in rankings:
            share = _SEED_BUDGET / len(rankings) ** 0.5
            read(uses[self._stable_sample(seeds.rows, seeds.weights)], share, "Reading known terms")
        likeliest = _merge([(ranking.table.rows, _priorities(ranking)) for _, ranking in rankings])
        read(uses[likeliest[: int(budget * _SHORTLIST / 50)]], budget * _FIRST_ROUND, "Reading likely passages")

        self._probe(self._spellings(usual))
        first = [rank(self._table(seeds, ranking, usual, probed=False), ranker) for seeds, ranking in rankings]
        finalists = _merge([(ranking.words, ranking.word_scores) for ranking in first])[:_FINALISTS]
        # More uses of each finalist confirm or refute it. The better the word, the sooner its turn comes.
        words, places = self._contexts.words[likeliest], np.full(len(self._embeddings), np.inf)
        places[finalists] = np.arange(len(finalists))
        turns = rank_in_group(words)
        order = np.argsort((places[words] + 10) * (turns + 1), kind="stable")
        further = likeliest[order[(np.isfinite(places[words]) & (turns < _USES_OF_A_FINALIST))[order]]]
        read(uses[further], budget * (1 - _FIRST_ROUND), "Reading the finalists")
        self._probe([self._contexts.corpus.spellings[word] for word in finalists.tolist()])
        narrowed = [(s, r._replace(table=r.table.take(np.isin(r.table.words, finalists)))) for s, r in rankings]
        return [self._table(seeds, ranking, usual, probed=True) for seeds, ranking in narrowed]

    def _table(self, seeds: Seeds, ranking: Ranking, usual: Ints, *, probed: bool) -> Table:
        """Add the encoder's features, standardised over the `usual` rows, to the uses that have been read."""
        table = ranking.table.take(self._is_read(ranking.table.rows))
        rows, reference = np.concatenate([usual, table.rows]), np.arange(len(usual))
        centre, usual_probe = self._vectors(usual).mean(axis=0), self._probe(self._spellings(usual)).mean(axis=0)
        expected, known = unit(self._vectors(rows) - centre), self._is_read(seeds.rows)
        cosines = [
            expected @ (seeds.weights[known] @ unit(self._vectors(seeds.rows[known]) - centre)),
            expected @ unit(self._model.embed(seeds.names) - self._origin).sum(axis=0),
            expected @ unit(self._probe(seeds.names) - usual_probe).sum(axis=0),
            (expected * self._embeddings[self._contexts.words[rows]]).sum(axis=1),
        ]
        if probed:
            cosines.append((expected * unit(self._probe(self._spellings(rows)) - usual_probe)).sum(axis=1))
        named = zip(MASKED_FEATURES, cosines, strict=False)
        of_uses = {name: standardise(values, reference)[len(usual) :] for name, values in named}
        before = np.zeros(len(self._embeddings))
        before[ranking.words] = ranking.word_scores
        return table._replace(of_uses={**table.of_uses, **of_uses}, of_words={**table.of_words, "before": before})

    def _stable_sample(self, rows: Ints, weights: Floats | float = 1.0) -> Ints:
        """The rows in a weighted random order that depends on their text, so that the next run picks the same."""
        texts, messages = self._contexts.corpus.texts, self._contexts.messages[rows]
        draws = np.array([zlib.crc32(texts[message].encode(errors="replace")) for message in messages.tolist()])
        order = np.argsort(draws / weights, kind="stable")
        return rows[order[np.argsort(rank_in_group(messages[order]), kind="stable")]]

    def _is_read(self, rows: Ints) -> Flags:
        return np.isin(self._contexts.uses[rows], list(self._reader.vectors))

    def _vectors(self, rows: Ints) -> Floats:
        return np.reshape([self._reader.vectors[use] for use in self._contexts.uses[rows].tolist()], (-1, WIDTH))

    def _spellings(self, rows: Ints) -> list[str]:
        return [self._contexts.corpus.spellings[word] for word in self._contexts.words[rows].tolist()]

    def _probe(self, words: Sequence[str]) -> Floats:
        new = [word for word in dict.fromkeys(words) if word not in self._probes]
        self._probes.update(zip(new, self._model.probe(new), strict=True))
        return np.reshape([self._probes[word] for word in words], (-1, WIDTH))


def _priorities(ranking: Ranking) -> Floats:
    """How much each use deserves reading. Each further use of a word, and by an account, deserves less."""
    table, scores = ranking.table, ranking.use_scores
    order, priorities = np.argsort(-scores, kind="stable"), np.empty(len(scores))
    repeats = rank_in_group(table.words[order]) + rank_in_group(numbered(table.words, table.accounts)[order])
    priorities[order] = scores[order] - np.log1p(repeats / 2)
    return priorities + _WORD_SHARE * ranking.word_scores[np.searchsorted(ranking.words, table.words)]


def _merge(scored: Sequence[tuple[Ints, Floats]]) -> Ints:
    """The distinct items of several lists, by their best score."""
    items, scores = (np.concatenate(column) for column in zip(*scored, strict=True))
    items = items[np.argsort(-scores, kind="stable")]
    return items[np.sort(np.unique(items, return_index=True)[1])]
