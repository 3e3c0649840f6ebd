"""Concept classes from a corpus, in place of the EDR dictionary that SAGE uses."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from sklearn.cluster import KMeans

from ingo_learning.corpus.arrays import MISSING, Floats, Ints

Membership = tuple[str, str]  # a word and one of its classes

_MAX_CLUSTERS = 600
_LAST_BAND = 4  # beyond it there would be too few words to learn from


def cluster(vectors: Floats, size: int, seed: int = 0) -> Ints:
    """A class for each word, shared with about `size` whose vectors are alike; MISSING for a word with no vector."""
    labels, placed = np.full(len(vectors), MISSING), vectors.any(axis=1)
    if (count := min(placed.sum() // size, _MAX_CLUSTERS)) > 1:
        labels[placed] = KMeans(count, init="random", n_init=1, max_iter=20, random_state=seed).fit_predict(
            vectors[placed]
        )
    return labels


def members(words: Sequence[str], labels: Ints, name: str) -> Iterator[Membership]:
    return ((word, f"{name}{label}") for word, label in zip(words, labels.tolist(), strict=True) if label != MISSING)


def bands(words: Sequence[str], leanings: Floats, name: str) -> Iterator[Membership]:
    """Group the words that lean towards a topic, or away from it, by the same whole number."""
    steps = np.clip(np.round(leanings), -_LAST_BAND, _LAST_BAND).astype(int).tolist()
    return ((word, f"{name}{step:+}") for word, step in zip(words, steps, strict=True) if step)


def as_classes(memberships: Iterable[Membership]) -> dict[str, str]:
    """Group memberships by word, in the form of `SenseDictionary.classes`."""
    classes = defaultdict[str, set[str]](set)
    for word, name in memberships:
        classes[word].add(f"#{name}")
    return {word: " ".join(sorted(classes[word])) for word in sorted(classes)}
