"""Finds unlabelled public chat that the encoder flags, so that its false alarms can be labelled."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ingo_filter.encoder import Classifier
from ingo_filter.models.harm import MAX_PASSAGE
from ingo_filter.stages.segment import passage_text
from ingo_learning.encoder.sampling import bag_of_tokens
from ingo_learning.packs.labelled import MODEL_LABELLED, labelled_rows
from ingo_learning.packs.sources import model_labels, public_rows

_SUSPICIOUS_SHARE = 0.6  # set by hand; the other rows are drawn at random


class Flagged(NamedTuple):
    source: str
    id: str
    text: str
    category: str


def flagged_rows(data: Path, training: Path, language: str, classifier: Classifier, count: int) -> Iterator[Flagged]:
    """Score `count` rows that have no label, favouring those that a bag of tokens suspects, and yield the flagged."""
    pool = {}
    for name in MODEL_LABELLED[language]:
        labels = model_labels(training, name)
        for row in public_rows(data, name):
            if row["id"] not in labels and len(row["text"]) <= MAX_PASSAGE:
                pool[passage_text(row["text"])] = name, row["id"], row["text"]

    ids = classifier.tokenizer.ids
    known = [row for row in labelled_rows(data, training, language) if not row.validation]
    suspicion = bag_of_tokens().fit([ids(passage_text(row.text)) for row in known], [row.harm >= 0.5 for row in known])
    ranked = [text for _, text in sorted(zip(-suspicion.decision_function(map(ids, pool)), pool, strict=True))]
    suspicious = round(count * _SUSPICIOUS_SHARE)
    rest = ranked[suspicious:]
    chosen = ranked[:suspicious] + random.Random(0).sample(rest, min(count - suspicious, len(rest)))
    for text, scores in zip(chosen, classifier.predict(chosen), strict=True):
        if scores.max() >= 0.5:
            yield Flagged(*pool[text], classifier.categories[scores.argmax()])
