"""Measure, for one category, how far the uses of each word resemble those of its known terms."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ingo_learning.corpus.arrays import Flags, Floats, Ints
from ingo_learning.corpus.matrices import one_hot
from ingo_learning.methods.discovery.classifier import judge_uses
from ingo_learning.methods.discovery.grammar import Neighbours
from ingo_learning.methods.discovery.surroundings import Surroundings, View

_MAX_CODED, _MAX_OTHERS = 5_000, 12_000  # uses to train on
_KIN, _MIN_KIN_USES = 10, 10
_MAX_DEALS = 5
_LINKS = 5
_BATCH = 50_000  # uses
_SHORTLIST, _CLOSEST = 1_500, 500
USUAL_BAR, _UNUSUAL = 1.5, 2.2  # in standard deviations of `context`


class Signals(NamedTuple):
    """A mention is all of a word's uses in one conversation."""

    # For each shortlisted word:
    words: Ints
    topic_likeness: Floats  # of its vector to the known terms'
    slot_likeness: Floats
    reach: Floats  # how well chains of near neighbours lead to it from them
    # For each of their mentions:
    owners: Ints  # an index into `words`
    repeats: Floats
    context: Floats  # how like a known term's its surroundings are, in standard deviations above the usual
    slot: Floats  # how like a known term's its neighbours are, among words in the same kind of talk
    literal: Floats  # how like the word's own other, ordinary mentions it is
    company: Floats  # whether a known term is in the same message, less how often known terms meet each other
    # For each of their uses:
    rows: Ints
    mentions: Ints
    clarity: Floats  # `context` and `slot` of this use alone
    neighbours: list[Neighbours]  # at each offset, where there is no tagger
    # Of the known terms' uses, each judged by a model that has not seen it:
    known_context: float
    known_slot: float
    bar: float  # the `context` at which a use is as likely coded as not


def measure(
    around: Surroundings,
    seeds: Flags,
    approved: Sequence[int],
    rejected: Sequence[int],
    rng: np.random.Generator,
    kin: int = _KIN,
) -> Signals:
    """`seeds` are the rows known to be coded. `approved` words are codewords in some uses, and `rejected` in none."""
    words = around.words
    nearby = np.bincount(around.messages[seeds], minlength=around.messages[-1] + 1)[around.messages]
    company = (nearby > 0) - (nearby[seeds] > 1).mean()
    known, known_uses = np.unique(words[seeds], return_counts=True)
    topic_likeness, slot_likeness = (
        vectors @ np.average(vectors[known], axis=0, weights=known_uses / (known_uses + 5))
        for vectors in (around.topics, around.slots)
    )

    # The known terms are few, so their closest kin lend their uses.
    kinship = (topic_likeness + 2 * slot_likeness) * around.counts / (around.counts + 5)
    reach = _reach(around, known, np.argsort(-kinship)[:_SHORTLIST])
    kinship[np.bincount(words, company, len(kinship)) > 0.3 * around.counts] = 0
    least = 0.5 * kinship[known].mean() if kinship[known].any() else np.inf
    kinship[[*known, *approved, *rejected]] = kinship[around.counts < _MIN_KIN_USES] = 0
    closest = np.argsort(-(kinship + reach) * (kinship > 0))[:_CLOSEST]
    trust = 0.6 * np.isin(words, [word for word in closest[:kin] if kinship[word] > least])
    trainer = _Trainer(around, seeds, np.isin(words, rejected), rng)
    if (unsure := np.isin(words, approved) & ~seeds).any():
        context = trainer.context(trust)
        trust[unsure] = expit(3 * (context[unsure] - _bar(context[seeds])))
    context = trainer.context(trust)
    bar = _bar(context[seeds])
    slot = trainer.slot(trust, expit(3 * (context - bar)))

    standing_out = np.bincount(words, expit(2.5 * (context - bar - 1)), len(kinship)) / np.sqrt(around.counts + 1)
    shortlist = np.union1d(np.argsort(-standing_out)[:_SHORTLIST], closest)
    rows = np.flatnonzero(np.isin(words, shortlist) & ~np.isin(words, known))
    _, firsts, mentions = np.unique(around.mentions[rows], return_index=True, return_inverse=True)
    shortlist, owners = np.unique(words[rows[firsts]], return_inverse=True)
    mean = one_hot(mentions, len(firsts), 1 / around.repeats[rows]).T.tocsr()
    ordinary = expit(3 * (_UNUSUAL - mean @ context[rows])).astype(np.float32)
    literal = np.zeros(len(firsts), np.float32)
    batches = np.cumsum(around.counts[shortlist]) // _BATCH  # of whole words, as settings take much memory
    for batch in np.unique(batches):
        theirs = batches[owners] == batch
        settings = mean[theirs][:, theirs[mentions]] @ around.settings(rows[theirs[mentions]])
        literal[theirs] = _own_likeness(settings, owners[theirs], ordinary[theirs], around.reliability)
    return Signals(
        shortlist,
        topic_likeness[shortlist],
        slot_likeness[shortlist],
        reach[shortlist],
        owners,
        around.repeats[rows[firsts]],
        mean @ context[rows],
        mean @ slot[rows],
        literal,
        mean @ company[rows],
        rows,
        mentions,
        context[rows] + slot[rows] / 2,
        [Neighbours.of(frame, rows, seeds, around.counts[words[seeds]] ** -0.5) for frame in around.frames],
        float(context[seeds].mean()),
        float(slot[seeds].mean()),
        bar,
    )


class _Trainer:
    """`trust` says, for each row beyond the seeds, how far to take it for coded."""

    def __init__(self, around: Surroundings, seeds: Flags, rejected: Flags, rng: np.random.Generator) -> None:
        self._around, self._seeds, self._rejected, self._rng = around, seeds, rejected, rng

    def context(self, trust: Floats) -> Floats:
        others = self._others(trust, np.ones(len(trust)))
        odds = self._judge(self._around.views, trust, others, penalty=0.5)
        return np.asarray((odds - odds.mean()) / (odds.std() + 1e-3))

    def slot(self, trust: Floats, on_topic: Floats) -> Floats:
        """Set against words from the same talk, only the place in the sentence is left to learn."""
        others = self._others(trust, on_topic)
        odds = self._judge(self._around.slot_views, trust, others, penalty=2)
        usual = np.average(odds[others], weights=on_topic[others] + 1e-6) if len(others) else 0
        return np.asarray((odds - usual) / (np.sqrt(((odds[others] - usual) ** 2).sum() / max(len(others), 1)) + 1e-3))

    def _judge(self, views: Sequence[View], trust: Floats, others: Ints, penalty: float) -> Floats:
        """A small chat is dealt into folds several times, as much would hang on a single deal."""
        deals = range(int(np.clip(_MAX_OTHERS // len(trust), 1, _MAX_DEALS)))
        odds = [judge_uses(views, *self._coded(trust), others, self._groups(), penalty) for _ in deals]
        return np.asarray(np.mean(odds, axis=0))

    def _groups(self) -> Ints:
        """Known terms are held out by conversation, and other words whole, so that none can vouch for itself."""
        groups = self._rng.permutation(len(self._around.counts))[self._around.words]
        conversations = np.unique(self._around.conversations[self._seeds], return_inverse=True)[1]
        groups[self._seeds] = self._rng.permutation(conversations.max() + 1)[conversations]
        return groups

    def _coded(self, trust: Floats) -> tuple[Ints, Floats]:
        """No one term, and no lent word, may outweigh the rest."""
        rows = np.flatnonzero(self._seeds | (trust > 0.2))
        words, sure, weights = self._around.words[rows], self._seeds[rows], self._around.repeats[rows] ** -0.5
        total, uses = weights[sure].sum(), np.bincount(words)[words]
        weights[sure] *= uses[sure] ** -0.3
        weights[sure] *= total / weights[sure].sum()
        weights[~sure] *= (trust[rows] * np.minimum(1, total / 4 / uses))[~sure]
        kept = self._rng.permutation(len(rows))[:_MAX_CODED]
        return rows[kept], weights[kept]

    def _others(self, trust: Floats, appeal: Floats) -> Ints:
        rows = np.flatnonzero(~self._seeds & (trust <= 0.2))
        appeal = appeal[rows] * (1 + 20 * self._rejected[rows])
        return rows[self._rng.random(len(rows)) < appeal * min(1, _MAX_OTHERS / max(appeal.sum(), 1))]


def _bar(known_context: Floats) -> float:
    """Where the known terms' talk is much of the chat, even their own uses cannot stand far out."""
    return float(np.clip(0.6 * known_context.mean(), 0.5, USUAL_BAR))


def _reach(around: Surroundings, known: Ints, others: Ints) -> Floats:
    """Spread outwards from the known terms, so that each family among them has its say, and not only their mean."""
    words = np.concatenate([known, np.setdiff1d(others, known)])
    vectors = np.hstack([around.meanings[words], around.slots[words]])
    likeness = np.maximum(vectors @ vectors.T, 0) * (1 - np.eye(len(words), dtype=np.float32))
    links = likeness**2 * (likeness >= np.sort(likeness, axis=1)[:, -_LINKS:][:, :1])
    links += links.T
    links *= 0.9 / (links.sum(axis=1, keepdims=True) + 1e-6)
    reached = np.zeros(len(words), np.float32)
    for _ in range(30):
        reached[: len(known)] = 1
        reached = links @ reached
    return np.asarray(np.bincount(words, np.sqrt(reached), len(around.counts)), float)


def _own_likeness(settings: Floats, owners: Ints, ordinary: Floats, reliability: Floats) -> Floats:
    """Compare each mention with the shrunk mean of its word's other mentions, so far as those are ordinary."""
    sums = one_hot(owners, owners.max() + 1, ordinary).T @ settings
    others = (np.bincount(owners, ordinary)[owners] - ordinary).astype(np.float32)
    usual = (sums[owners] - settings * ordinary[:, None]) / (others[:, None] + (1 - reliability) / reliability)
    return np.asarray(((settings - usual / 8) * usual).sum(axis=1))
