"""Fit the ranker to tables of uses whose answers are known."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ingo_filter.encoder.masked import MaskedModel
from ingo_learning.corpus import read_corpus
from ingo_learning.corpus.arrays import Flags, Floats
from ingo_learning.corpus.compounds import join_compounds
from ingo_learning.methods.discovery.ranker import BIAS, TARGETS, Table, predict, word_features
from ingo_learning.methods.discovery.search import Search
from ingo_learning.methods.discovery.vocabulary import possible_codewords
from ingo_learning.methods.embedding import topic_vectors
from ingo_learning.ranker.planting import PlantedChat, Topic
from ingo_learning.regression import fit_logistic

_PRIOR, _BIAS_PRIOR = 0.3, 10  # standard deviations of the weights; set by hand
_NEGATIVES = 4_000  # uses of a table that are fitted to, besides the positive ones


class Task(NamedTuple):
    """A table for one topic, with the answers by target."""

    table: Table
    uses: Mapping[str, Flags]  # for each of its uses
    words: Mapping[str, Flags]  # for each word of the corpus
    answers: int  # that there are to find, in the table or not


def prepare(chat: PlantedChat, model: MaskedModel) -> Search:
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
    of_uses = fit_weights(uses)
    for table, _, answers, _ in tasks:
        labels = answers[target][np.unique(table.words)]
        words.append((word_features(table, predict(of_uses, table.of_uses)), labels, np.ones(len(labels))))
    return {"uses": of_uses, "words": fit_weights(words)}


def fit_weights(parts: Sequence[tuple[Mapping[str, Floats], Flags, Floats]]) -> dict[str, float]:
    """Fit one logistic regression to several parts, each of (features by name, labels, weights of the rows)."""
    features, labels, weights = zip(*parts, strict=True)
    names, priors = [BIAS, *features[0]], np.array([_BIAS_PRIOR] + [_PRIOR] * len(features[0]))
    columns = np.column_stack([np.concatenate([part[name] for part in features]) for name in names[1:]]).astype(float)
    means = columns.mean(axis=0)
    design = np.column_stack([np.ones(len(columns)), columns - means]) * priors
    fitted = fit_logistic(design, np.concatenate(labels) * 1.0, np.concatenate(weights)) * priors
    fitted[0] -= fitted[1:] @ means
    return dict(zip(names, fitted.round(3).tolist(), strict=True))
