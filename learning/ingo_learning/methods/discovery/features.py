"""Features of each use that come from counts and word vectors. They are cheap, so every use gets them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ingo_filter.encoder.masked import unit
from ingo_learning.corpus.arrays import Flags, Floats, Ints, numbered
from ingo_learning.methods.discovery.contexts import Contexts
from ingo_learning.methods.discovery.ranker import Table
from ingo_learning.methods.discovery.seeds import Seeds

Features = dict[str, Floats]

# Set by hand.
_BACKGROUND = 0.75  # features are standardised over this share of the uses, the least like the seeds
_ON_TOPIC = 2.5  # standard deviations above the background
_SMOOTHING = 1.0  # uses added to both sides of a ratio of counts
_SLOT_PRIOR = 10  # uses that a word needs before its own neighbours count as much as the seeds'
_RELIABLE = 30  # uses at which a vector fitted to the chat is half trusted
# These bound time and memory.
_SAMPLE, _BATCH, _MAX_ROWS = 10_000, 4_000, 100_000
_LIMIT = 10  # standard deviations, so that no one feature decides


class Space(NamedTuple):
    """A centred unit vector for each word, and how far each can be trusted."""

    vectors: Floats
    reliability: Floats

    @classmethod
    def fitted(cls, vectors: Floats, counts: Ints) -> "Space":
        return cls(vectors, (counts / (counts + _RELIABLE)).astype(np.float32))


class FeatureExtractor:
    """Compares uses with a category's seeds. `candidates` marks the rows that may be reported."""

    def __init__(self, contexts: Contexts, spaces: Mapping[str, Space], candidates: Flags, coinages: Flags) -> None:
        self._contexts, self._spaces, self._candidates, self._coinages = contexts, spaces, candidates, coinages
        sample = np.flatnonzero(candidates)[:: candidates.sum() // _SAMPLE + 1]
        self._usual = {
            name: self._bag(name, sample, np.full(len(sample), 1 / max(len(sample), 1))) for name in contexts.views
        }
        self._literal = {name: np.full(len(candidates), np.nan, np.float32) for name in spaces}  # filled as needed

    def table(self, seeds: Seeds) -> tuple[Table, Flags]:
        """Return the standardised features of the likeliest uses, and which rows are ordinary background."""
        contexts, candidates = self._contexts, self._candidates
        alike = dict(self._compare(seeds))
        overall = np.sum([standardise(values, candidates) for values in alike.values()], axis=0)
        background = candidates & (overall <= np.quantile(overall[candidates], _BACKGROUND))
        overall = standardise(overall, background)
        rows = np.flatnonzero(candidates)
        words, size = contexts.words[rows], len(contexts.corpus.words)
        counts = np.bincount(words, minlength=size)
        of_words = {
            "count": np.log1p(counts),
            "coinage": self._coinages * 1.0,
            "topic_mean": np.bincount(words, overall[rows], size) / (counts + 1),
            "topic_share": np.log((np.bincount(words, overall[rows] > _ON_TOPIC, size) + 0.5) / (counts + 1)),
        }
        for name, space in self._spaces.items():
            known = unit(seeds.weights @ space.vectors[contexts.words[seeds.rows]])
            of_words[f"{name}_affinity"] = standardise(space.vectors @ known, counts > 0)
        rows = np.sort(rows[np.argsort(-overall[rows], kind="stable")[:_MAX_ROWS]])
        sample = np.flatnonzero(background)[:: background.sum() // _SAMPLE + 1]
        of_uses = alike | {"slot_misfit": self._slot_misfit(seeds, overall > _ON_TOPIC)}
        of_uses |= {f"{name}_literal": self._fit_to_own_word(name, np.union1d(rows, sample)) for name in self._spaces}
        both, reference = np.append(rows, sample), np.arange(len(sample)) + len(rows)
        of_uses = {name: standardise(values[both], reference)[: len(rows)] for name, values in of_uses.items()}
        groups = contexts.words[rows], contexts.conversations[rows], contexts.accounts[rows]
        return Table(rows, *groups, of_uses, of_words), background

    def lifts(self, seeds: Seeds, view: str) -> Floats:
        """For each word, the log of how much more often it is in this view of the seeds than of other uses."""
        present, usual = self._bag(view, seeds.rows, seeds.weights)[0], self._usual[view][0]
        return np.asarray(np.log((present + _SMOOTHING) / (usual * seeds.weights.sum() + _SMOOTHING)), np.float32)

    def _compare(self, seeds: Seeds) -> Iterator[tuple[str, Floats]]:
        """Yield each measure of how like the seeds' contexts each use's is."""
        contexts, total = self._contexts, max(seeds.weights.sum(), 1e-6)
        excess: Floats = np.zeros(len(contexts.corpus.words), np.float32)
        for name, view in contexts.views.items():
            yield f"{name}_lift", view.dot(self.lifts(seeds, name))
            # The nearby view adds to the message's, as a stand-in has no nearby messages.
            excess = excess + self._bag(name, seeds.rows, seeds.weights / total)[1] - self._usual[name][1]
            for label, (vectors, _) in self._spaces.items():
                yield f"{label}_{name}", view.dot(vectors @ unit(excess @ vectors))

        size = len(contexts.corpus.words) + 1
        usual = [np.bincount(words, minlength=size) / len(words) for words in contexts.neighbours]
        known = [np.bincount(words[seeds.rows], seeds.weights, size) for words in contexts.neighbours]
        slots = list(zip(contexts.neighbours, known, usual, strict=True))
        lifts = [np.log((k + _SMOOTHING) / (u * total + _SMOOTHING))[words] for words, k, u in slots]
        yield "slot_lift", np.sum(lifts, axis=0)
        for label, (vectors, _) in self._spaces.items():
            directions = [(words, unit((k / total - u)[:-1].astype(np.float32) @ vectors)) for words, k, u in slots]
            yield f"{label}_slot", np.sum([np.append(vectors @ way, 0)[words] for words, way in directions], axis=0)

    def _slot_misfit(self, seeds: Seeds, on_topic: Flags) -> Floats:
        """How much better a use's neighbours are predicted by its word's other uses in the topic than by the seeds.

        It tells a companion ("10 a gram") from a substitute.
        """
        contexts, misfit = self._contexts, np.zeros(len(on_topic))
        others = np.bincount(contexts.words, on_topic)[contexts.words] - on_topic
        for neighbours in contexts.neighbours:
            usual = np.bincount(neighbours) / len(neighbours)
            known = np.bincount(neighbours[seeds.rows], seeds.weights, len(usual)) + _SLOT_PRIOR * usual
            known = (known / known.sum())[neighbours]
            pairs = numbered(contexts.words, neighbours)
            own = (np.bincount(pairs, on_topic)[pairs] - on_topic + _SLOT_PRIOR * known) / (others + _SLOT_PRIOR)
            misfit += np.log(own / known)
        return misfit

    def _fit_to_own_word(self, space: str, wanted: Ints) -> Floats:
        """How near the `wanted` rows' contexts are to their own word's vector: a sign of the literal sense."""
        (vectors, reliability), fits = self._spaces[space], self._literal[space]
        (message, nearby), wanted = self._contexts.views.values(), wanted[np.isnan(fits[wanted])]
        usual = vectors @ (sum(mean for _, mean in self._usual.values()) @ vectors)
        for start in range(0, len(wanted), _BATCH):
            rows = wanted[start : start + _BATCH]
            picks, words = message.picks[rows] + nearby.picks[rows], self._contexts.words[rows]
            picked, own = np.unique(picks.indices), (message.own[rows] + nearby.own[rows]).sum(axis=1)
            around = picks[:, picked] @ (message.bags[picked] @ vectors) - own[:, None] * vectors[words]
            fits[rows] = (np.einsum("ij,ij->i", around, vectors[words]) - usual[words]) * reliability[words]
        return fits

    def _bag(self, view: str, rows: Ints, weights: Floats) -> tuple[Floats, Floats]:
        """Summed over the rows with these weights: whether each word is in the view, and its value there."""
        words, weights = self._contexts.views[view].rows(rows), weights.astype(np.float32)
        return weights @ (words > 1e-6), weights @ words


def standardise(values: Floats, reference: Flags | Ints) -> Floats:
    """Express the values in standard deviations from the mean of those that `reference` selects."""
    usual = values[reference]
    spread = max(usual.std(), values.std() / 4, 1e-6)  # a reference that hardly varies would blow up the rest
    return np.asarray(np.clip((values - usual.mean()) / spread, -_LIMIT, _LIMIT), np.float32)
