"""Scores unlabelled text with the encoder, to distil it into the quick model and to find false alarms."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ingo_filter.encoder import Classifier
from ingo_filter.stages.segment import passage_text
from ingo_learning.encoder.sampling import bag_of_tokens
from ingo_learning.packs.labelled import MAX_LENGTH, MODEL_LABELLED, labelled_rows
from ingo_learning.packs.sources import model_labels, public_rows

_SUSPICIOUS_SHARE = 0.6  # set by hand; the other rows are drawn at random


class Scored(NamedTuple):
    source: str
    id: str
    text: str
    probabilities: dict[str, float]  # by category
    random: bool  # whether it was drawn at random from the less suspicious rows


def teacher_scores(data: Path, training: Path, language: str, classifier: Classifier, count: int) -> Iterator[Scored]:
    """Score `count` of the permitted rows that have no label, favouring those that a bag of tokens suspects."""
    pool = {}
    for name in MODEL_LABELLED[language]:
        labels = model_labels(training, name)
        for row in public_rows(data, name):
            if row["id"] not in labels and len(row["text"]) <= MAX_LENGTH:
                pool[passage_text(row["text"])] = name, row["id"], row["text"]

    ids = classifier.tokenizer.ids
    known = [row for row in labelled_rows(data, training, language) if not row.validation]
    suspicion = bag_of_tokens().fit([ids(passage_text(row.text)) for row in known], [row.harm >= 0.5 for row in known])
    ranked = [text for _, text in sorted(zip(-suspicion.decision_function(map(ids, pool)), pool, strict=True))]
    suspicious = round(count * _SUSPICIOUS_SHARE)
    rest = ranked[suspicious:]
    chosen = ranked[:suspicious] + random.Random(0).sample(rest, min(count - suspicious, len(rest)))
    for at, (text, scores) in enumerate(zip(chosen, classifier.predict(chosen).tolist(), strict=True)):
        yield Scored(*pool[text], dict(zip(classifier.categories, scores, strict=True)), at >= suspicious)
