"""Keep a very large community's model to a size of which one bot can hold a thousand."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from heapq import nlargest
from typing import TypeVar

from ingo_lexicon.folding import fold
from ingo_lexicon.message import Message
from ingo_lexicon.model import Model
from ingo_lexicon.polarity import content_words, phrases
from ingo_lexicon.senses import Senses
from ingo_lexicon.senses.cues import NEARBY
from ingo_lexicon.senses.dictionary import Table, decisions_on, is_class

Key = TypeVar("Key", bound=Hashable)

CLASSED_WORDS, NEARBY_WORDS, PHRASES = 8000, 4000, 4000
SAMPLE = 20_000
_UNSEEN = 0.5  # the uses to expect of a word that the sample lacks


def trimmed(model: Model, messages: Sequence[Message]) -> Model:
    """Without the entries that would move scores least: those of rare words with little pull.

    What moderators' decisions have taught stays whole.
    """
    tables, classes, polarity = model.senses.tables, model.senses.classes, model.polarity
    nearby = {scope: tables[scope].get(NEARBY, {}) for scope in tables if not scope.startswith(decisions_on(""))}
    words = {(scope, word): pull for scope in nearby for word, pull in nearby[scope].items() if not is_class(word)}
    if len(classes) <= CLASSED_WORDS and len(words) <= NEARBY_WORDS and len(polarity) <= PHRASES:
        return model
    uses = Counter(item for message in messages[-SAMPLE:] for item in _items(message.text))

    def effect(item: str, pull: float) -> float:
        return (uses[item] + _UNSEEN) * pull**2

    def classes_effect(word: str) -> float:
        names = classes[word].split()
        return sum(effect(word, sum(pulls.get(name, 0) for name in names)) for pulls in nearby.values())

    kept = _most(NEARBY_WORDS, words, lambda key: effect(key[1], words[key]))
    smaller: dict[str, Table] = dict(tables)
    for scope, pulls in nearby.items():
        left = {word: pull for word, pull in pulls.items() if is_class(word) or (scope, word) in kept}
        smaller[scope] = {**tables[scope], NEARBY: left}
    classed = _most(CLASSED_WORDS, classes, classes_effect)
    polar = _most(PHRASES, polarity, lambda item: effect(item, polarity[item][0]))
    return replace(
        model,
        polarity={item: polarity[item] for item in polar},
        senses=Senses(smaller, {word: classes[word] for word in classed}),
    )


def _most(count: int, keys: Iterable[Key], worth: Callable[[Key], float]) -> dict[Key, None]:
    return dict.fromkeys(nlargest(count, keys, key=worth))


def _items(text: str) -> list[str]:
    """The words and phrases that a model may have entries for."""
    tokens = fold(text).tokens
    pairs = (f"{first.lemma} {second.lemma}" for first, second in phrases(content_words(tokens)))
    return [*(token.lemma for token in tokens), *pairs]
