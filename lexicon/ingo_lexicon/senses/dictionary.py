"""The dictionary's weights, and the concept classes that carry them over to words it has not met."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache

import orjson

from ingo_lexicon.categories import ABUSE_CATEGORIES, TRADE_CATEGORIES
from ingo_lexicon.packs import FOLDER
from ingo_lexicon.senses.features import AFTER, BEFORE, NEARBY, SECOND_AFTER, SECOND_BEFORE, TERM
from ingo_lexicon.text.tokens import is_japanese, tokenize

FILE_NAME = "senses.json"

# A scope is a category, the decisions on a term, or one of these.
TRADE, ABUSE = "*trade", "*abuse"  # what the categories of each family share
OFFER = "*offer"  # an offer or a request to buy, against a mention

Scopes = tuple[str, ...]
Table = Mapping[str, Mapping[str, float]]  # role -> word or class -> weight towards the coded sense, in log-odds

_WITH_CLASSES = frozenset((TERM, NEARBY, BEFORE, AFTER, SECOND_BEFORE, SECOND_AFTER))


@dataclass(frozen=True)
class SenseDictionary:
    """The weights of a linear model of word sense, by scope, role and word."""

    tables: dict[str, Table] = field(default_factory=dict)  # by scope
    classes: Mapping[str, str] = field(default_factory=dict)  # a word's concept classes, with spaces between
    spellings: dict[str, str] = field(default_factory=dict)  # for lemmas that are hard to read: する for 為る
    cache_size: int = field(default=256, compare=False)  # cached weights a scope; a bot holds thousands of dictionaries
    _cached: dict[Scopes, Callable[[str, str], float]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def __reduce__(self) -> tuple[type["SenseDictionary"], tuple[object, ...]]:
        return SenseDictionary, tuple(self.stored().values())

    def stored(self) -> dict[str, object]:
        """The constructor's arguments, as they are saved."""
        return {"tables": self.tables, "classes": self.classes, "spellings": self.spellings}

    def has_seen(self, scopes: Scopes, name: str) -> bool:
        return scopes[-1] in self.tables and name in self.tables[scopes[-1]].get(TERM, ())

    def weight(self, scopes: Scopes) -> Callable[[str, str], float]:
        """Return a function from a role and a word to its weight and its classes', summed over the scopes."""
        if scopes not in self._cached:
            classes, by_role = self.classes, defaultdict[str, list[Mapping[str, float]]](list)
            for scope in scopes:
                for role, weights in self.tables.get(scope, {}).items():
                    by_role[role].append(weights)

            @lru_cache(maxsize=self.cache_size)
            def weight(role: str, word: str) -> float:
                total = 0.0
                if role in by_role:
                    keys = keys_of(role, word, classes)
                    for weights in by_role[role]:
                        for key in keys:
                            if key in weights:
                                total += weights[key]
                return total

            self._cached[scopes] = weight
        return self._cached[scopes]


def pack_scopes(category: str) -> list[Scopes]:
    """The packs' scopes that judge a term of this category. One outside both families is tried as each."""
    if category in TRADE_CATEGORIES:
        return [(TRADE, category)]
    return [(ABUSE, category)] if category in ABUSE_CATEGORIES else [(TRADE,), (ABUSE,)]


def decisions_scope(name: str) -> str:
    """The scope of the corrections that a community's moderators have made to one term."""
    return f"*decisions {name}"


def keys_of(role: str, word: str, classes: Mapping[str, str]) -> list[str]:
    """The word, then its classes. No word is a # with more after it, so that marks a class."""
    if role not in _WITH_CLASSES:
        return [word]
    keys = [word, *classes[word].split()] if word in classes else [word]
    if word.isdigit():
        keys += "#number", f"#digits{min(len(word), 6)}"
    elif not word.isascii():
        keys += _sudachi_classes(word)
    return keys


def is_class(key: str) -> bool:
    return key.startswith("#") and len(key) > 1 and " " not in key


@lru_cache(maxsize=50_000)
def _sudachi_classes(word: str) -> tuple[str, ...]:
    """The part of speech and the synonym groups. A compound takes those of its head."""
    if not is_japanese(word):
        return ()
    head = tokenize(word)[-1]
    return f"#{head.pos}{head.subpos}", *(f"#{group}" for group in head.groups)


@cache
def pack_senses() -> SenseDictionary:
    return SenseDictionary(**orjson.loads((FOLDER / FILE_NAME).read_bytes()), cache_size=16_384)
