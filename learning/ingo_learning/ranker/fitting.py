"""Fit the ranker to tables of uses whose answers are known."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ingo_filter.encoder.masked import MaskedModel
from ingo_learning.corpus import read_corpus
from ingo_learning.corpus.arrays import Flags, Floats
from ingo_learning.corpus.compounds import join_compounds
from ingo_learning.methods.discovery.ranker import BIAS, TARGETS, Table, predict, word_features
from ingo_learning.methods.discovery.reranking import MASKED_FEATURES
from ingo_learning.methods.discovery.search import Search
from ingo_learning.methods.discovery.vocabulary import possible_codewords
from ingo_learning.methods.embedding import topic_vectors
from ingo_learning.ranker.planting import PlantedChat, Topic
from ingo_learning.regression import fit_logistic

# The priors of the weights. The features of a use overlap so much that, left free, some would take the wrong sign and
# suit only these chats. So they stay near a mean, the first here that is part of their name.
# Chosen with `python -m bench DATA discovery`.
_USE_MEANS = {"masked_literal": -0.8, "masked": 0.3, "literal": -0.2, "misfit": -0.15, "nearby": 0.3, "": 0.1}
_WORD_MEANS = {"evidence": 0.8, "breadth": 0.5, "coinage": 0.5, "before": 0.3, "": 0}
_USE_SPREAD, _WORD_SPREAD, _BIAS_SPREAD = 0.02, 0.15, 10  # standard deviations
_SPREAD_WITHOUT_ENCODER = 0.3  # of both: with so few features, the data can be left to decide
_UNFITTED_BIAS = -7
_NEGATIVES = 4_000  # uses of a table that are fitted to, besides the positive ones


class Task(NamedTuple):
    """A table for one topic, with the answers by target."""

    table: Table
    uses: Mapping[str, Flags]  # for each of its uses
    words: Mapping[str, Flags]  # for each word of the corpus
    answers: int  # that there are to find, in the table or not


def prepare(chat: PlantedChat, model: MaskedModel | None) -> Search:
    """A search of the chat with every source of features."""
    terms = [term for topic in chat.topics for term in topic.terms]
    corpus = join_compounds(read_corpus(chat.messages, terms))
    return Search(corpus, terms, possible_codewords(corpus), topic_vectors(corpus), model)


def label(table: Table, search: Search, chat: PlantedChat, topic: Topic) -> Task:
    """Attach the answers. The words planted for other topics are left out, as a real chat would not have them."""
    spellings, others = search.own.spellings, set().union(*(t.planted for t in chat.topics if t is not topic))
    table = table.take(~np.isin(spellings, list(others))[table.words])
    messages, members = search.contexts.messages[table.rows].tolist(), np.isin(spellings, list(topic.members))
    coded = np.array([spellings[w] in chat.coded[m] for w, m in zip(table.words, messages, strict=True)], bool)
    answers = np.isin(spellings, list(topic.answers))
    uses = {"coded": coded, "member": coded | members[table.words]}
    return Task(table, uses, {"coded": answers, "member": answers | members}, len(topic.answers))


def fit_ranker(tasks: Sequence[Task]) -> dict[str, Any]:
    """Fit a variant for the tasks' features, and one for each way of leaving out a source that a run may lack."""
    ranker = {}
    for variant in _variants(tasks):
        ranker[variant[0].table.variant] = {target: _fit_target(variant, target) for target in TARGETS}
    return ranker


def unfitted(table: Table) -> dict[str, Any]:
    """A ranker of the priors' means for this table with the encoder's features, to choose what the encoder reads."""
    uses = {BIAS: _UNFITTED_BIAS} | _means([*table.of_uses, *MASKED_FEATURES], _USE_MEANS)
    return {f"{table.variant} masked": {t: {"uses": uses, "words": {BIAS: 0} | _WORD_MEANS} for t in TARGETS}}


def without(table: Table, *sources: str) -> Table:
    """The table without the features from these sources."""
    of_uses, of_words = (
        {name: values for name, values in features.items() if not name.startswith(sources)}
        for features in (table.of_uses, table.of_words)
    )
    return table._replace(of_uses=of_uses, of_words=of_words)


def _variants(tasks: Sequence[Task]) -> Iterator[list[Task]]:
    optional = [(), ("community",), ("pretrained",), ("community", "pretrained")]
    for sources in optional[: 2 if "masked" in tasks[0].table.variant else None]:
        yield [task._replace(table=without(task.table, *sources)) for task in tasks]


def _fit_target(tasks: Sequence[Task], target: str) -> dict[str, dict[str, float]]:
    """Fit the weights of uses, and then those of words on the uses' scores."""
    rng, uses, words = np.random.default_rng(0), [], []
    for table, answers, *_ in tasks:
        labels, rate = answers[target], min(1, _NEGATIVES / len(table.rows))
        kept = labels | (rng.random(len(labels)) < rate)
        # A common word's many uses must not drown the rare words'.
        positives = np.bincount(table.words, labels)[table.words]
        weights = np.where(labels, np.minimum(1, (5 / np.maximum(positives, 1)) ** 0.7), 1 / rate)
        uses.append(({name: values[kept] for name, values in table.of_uses.items()}, labels[kept], weights[kept]))
    spreads = (_USE_SPREAD, _WORD_SPREAD) if "pretrained" in tasks[0].table.variant else (_SPREAD_WITHOUT_ENCODER,) * 2
    of_uses = _fit_weights(uses, _means(uses[0][0], _USE_MEANS), spreads[0])
    for table, _, answers, _ in tasks:
        labels = answers[target][np.unique(table.words)]
        words.append((word_features(table, predict(of_uses, table.of_uses)), labels, np.ones(len(labels))))
    return {"uses": of_uses, "words": _fit_weights(words, _means(words[0][0], _WORD_MEANS), spreads[1])}


def _means(names: Iterable[str], by_part: Mapping[str, float]) -> dict[str, float]:
    return {name: next(mean for part, mean in by_part.items() if part in name) for name in names}


def _fit_weights(
    parts: Sequence[tuple[Mapping[str, Floats], Flags, Floats]], means: Mapping[str, float], spread: float
) -> dict[str, float]:
    """Fit one logistic regression to parts of (features, labels, row weights), under a normal prior for each weight."""
    features, labels, weights = zip(*parts, strict=True)
    columns = np.column_stack([np.concatenate([part[name] for part in features]) for name in means]).astype(float)
    centre, spreads = columns.mean(axis=0), np.array([_BIAS_SPREAD] + [spread] * len(means))
    design, start = np.column_stack([np.ones(len(columns)), columns - centre]), np.array([0, *means.values()])
    changes = fit_logistic(design * spreads, np.concatenate(labels) * 1.0, np.concatenate(weights), design @ start)
    fitted = start + changes * spreads
    fitted[0] -= fitted[1:] @ centre
    return dict(zip([BIAS, *means], fitted.round(3).tolist(), strict=True))
