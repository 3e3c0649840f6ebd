"""Fit the weights by which the encoder tells a planted word's two senses apart."""

import random
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ingo_filter.encoder.masked import MaskedModel
from ingo_filter.encoder.senses import FEATURES, MaskedSenses, Question, predictions, script
from ingo_filter.reading import Reading
from ingo_filter.stages.own_senses import passages, plain_names
from ingo_filter.verdict import Evidence
from ingo_learning.ranker.planting import PlantedChat
from ingo_learning.regression import fit_logistic
from ingo_lexicon.matching import Matcher
from ingo_lexicon.message import with_context
from ingo_lexicon.terms import Term
from ingo_lexicon.text.folding import fold

_USES = 3  # of each word in each sense
_PRIOR = 10  # the standard deviation of a weight; cosines are small
_FALSE_ALARMS = 0.03  # the share of literal uses that the bias lets through


def fit_senses(chats: Sequence[PlantedChat], model: MaskedModel) -> dict[str, Any]:
    """Return what `MaskedSenses` is made from."""
    questions, labels = zip(*(pair for chat in chats for pair in labelled_questions(chat)), strict=True)
    coded, means = np.array(labels), {}
    for name in sorted(set(map(script, questions))):
        literal = [q for q, label in zip(questions, labels, strict=True) if not label and script(q) == name]
        words = sorted({question.word for question in literal})
        found = {
            "prediction": predictions(model, literal),
            "embedding": model.embed(words),
            "probe": model.probe(words),
        }
        means[name] = {kind: vectors.mean(axis=0, dtype=float).round(4).tolist() for kind, vectors in found.items()}
    features = MaskedSenses(model, {"means": means}).features(questions)
    design = np.column_stack([features, np.ones(len(coded))]) * _PRIOR
    weights = fit_logistic(design, coded * 1.0, np.ones(len(coded)))[: len(FEATURES)] * _PRIOR
    bias = -np.quantile(features[~coded] @ weights, 1 - _FALSE_ALARMS)
    return {"weights": weights.round(2).tolist(), "bias": round(float(bias), 2), "means": means}


def labelled_questions(chat: PlantedChat) -> Iterator[tuple[Question, bool]]:
    """Yield a sample of the planted words' uses, each with whether it is coded."""
    names = {topic.name: plain_names(topic.terms, topic.name) for topic in chat.topics}
    matcher = Matcher(Term(word, topic.name) for topic in chat.topics for word in sorted(topic.planted))
    found: dict[tuple[str, bool], list[Question]] = {}
    for (message, earlier), coded in zip(with_context(chat.messages), chat.coded, strict=True):
        for term, start, end in matcher.find(folded := fold(message.text))[:1]:
            reading = Reading(message.text, folded, earlier=earlier, user=message.user)
            *_, passage = passages(reading, Evidence("sense", term.text, term.category, *folded.span(start, end), 0))
            question = Question(passage, term.text, names[term.category])
            found.setdefault((term.text, term.text in coded), []).append(question)
    for (word, label), questions in found.items():
        if (word, False) in found:  # a coinage has only one sense
            yield from ((each, label) for each in random.Random(0).sample(questions, min(len(questions), _USES)))
