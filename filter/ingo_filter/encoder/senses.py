"""Word senses from the encoder, with nothing fitted to a community.

With the word masked, does its context call for a thing like the category's known terms, or like the word itself?
`python -m ingo_learning.ranker` fits the weights in senses.json.
"""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson

from ingo_filter.encoder.masked import MaskedModel, Passage, unit
from ingo_filter.encoder.weights import Array
from ingo_lexicon.text.tokens import is_japanese

WEIGHTS = Path(__file__).with_name("senses.json")
FEATURES = "names", "name_probes", "literal", "literal_probe"


class Question(NamedTuple):
    passage: Passage  # whose last mask is the use in question
    word: str
    names: tuple[str, ...]  # terms of its category that have no everyday sense


class MaskedSenses:
    """`stored` has the `weights`, the `bias`, and for each script the mean `prediction`, `embedding` and `probe`."""

    def __init__(self, model: MaskedModel, stored: Mapping[str, Any]) -> None:
        self._model, self._stored = model, stored
        self._means = {name: {k: np.float32(v) for k, v in means.items()} for name, means in stored["means"].items()}
        self._prototypes = lru_cache(maxsize=1024)(self._prototypes_of)

    def log_odds(self, questions: Sequence[Question]) -> list[float]:
        """For each question, the log-odds of the coded sense."""
        return list((self.features(questions) @ self._stored["weights"] + self._stored["bias"]).tolist())

    def features(self, questions: Sequence[Question]) -> Array:
        """For each question, the cosines that FEATURES names."""
        rows = np.zeros((len(questions), len(FEATURES)), np.float32)
        for row, (question, predicted) in enumerate(zip(questions, predictions(self._model, questions), strict=True)):
            name = script(question)
            prototypes = [*self._prototypes(question.names, name), *self._prototypes((question.word,), name)]
            rows[row] = prototypes @ unit(predicted - self._means[name]["prediction"])
        return rows

    def _prototypes_of(self, words: tuple[str, ...], script: str) -> tuple[Array, Array]:
        """The direction that the words' embeddings share, and that of their probes."""
        embeddings = unit(self._model.embed(words) - self._means[script]["embedding"])
        probes = unit(self._model.probe(words) - self._means[script]["probe"])
        return unit(embeddings.sum(axis=0)), unit(probes.sum(axis=0))


def predictions(model: MaskedModel, questions: Sequence[Question]) -> Array:
    """What the model expects at the last mask of each question."""
    last = np.cumsum([len(question.passage) - 1 for question in questions], dtype=int) - 1
    predicted: Array = model.predict([question.passage for question in questions])[last]
    return predicted


def script(question: Question) -> str:
    return "japanese" if any(map(is_japanese, question.passage)) or is_japanese(question.word) else "latin"


@cache
def load_senses(encoder: bool | Path = True) -> MaskedSenses:
    """The process's one copy, with the shipped weights."""
    return MaskedSenses(MaskedModel(encoder), orjson.loads(WEIGHTS.read_bytes()))
