"""Plant codewords in real text: rename some words of a topic to everyday nouns that keep their own uses too."""

import random
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ingo_lexicon.languages import FUNCTION_WORDS
from ingo_lexicon.message import Message
from ingo_lexicon.terms import Term
from ingo_lexicon.text.folding import fold
from ingo_lexicon.text.tokens import is_japanese

KNOWN, _COINAGES = 4, 2  # words of each topic
_MIN_CODED_USES = 3  # for a planted word to be an answer
_COVER_USES = 1e-4, 2e-3  # of an everyday noun, for each message
_SAMPLE = 20_000  # messages in which nouns are counted
_DETERMINED = re.compile(r"\b(?:(a|an|the|my|your) )?([a-z]{4,})\b")


class Topic(NamedTuple):
    name: str
    terms: list[Term]
    planted: frozenset[str]  # the new names
    answers: frozenset[str]  # those with enough coded uses
    members: frozenset[str]  # words of the topic that kept their names


class PlantedChat(NamedTuple):
    messages: list[Message]
    coded: list[set[str]]  # for each message, the new names that it has in their coded sense
    topics: list[Topic]


def plant(messages: Sequence[Message], topics: Mapping[str, str], hidden: int, seed: int) -> PlantedChat:
    """Each topic lists its words with spaces between. The first four are known, and `hidden` of the rest renamed."""
    rng, texts = random.Random(seed), [fold(message.text).text for message in messages]
    listed = {name: fold(words).text.split() for name, words in topics.items()}
    japanese = sum(map(is_japanese, texts)) > len(texts) / 2
    taken = [word for words in listed.values() for word in words]
    covers = [noun for noun in _everyday_nouns(texts, japanese) if not any(noun in w or w in noun for w in taken)]
    rng.shuffle(covers)
    renames = {}
    for words in listed.values():
        for number, word in enumerate(rng.sample(words[KNOWN:], hidden)):
            renames[word] = _coinage(rng, japanese) if number < _COINAGES else covers.pop()

    pattern = re.compile("|".join(map(_whole_word, sorted(renames, key=len, reverse=True))))
    coded = [{renames[word] for word in pattern.findall(text)} for text in texts]
    uses, found = Counter(name for names in coded for name in names), []
    for name, words in listed.items():
        planted = frozenset(renames[word] for word in words if word in renames)
        answers = frozenset(word for word in planted if uses[word] >= _MIN_CODED_USES)
        members = frozenset(words[KNOWN:]).difference(renames)
        found.append(Topic(name, [Term(word, name) for word in words[:KNOWN]], planted, answers, members))
    renamed = (pattern.sub(lambda match: renames[match[0]], text) for text in texts)
    return PlantedChat([m._replace(text=text) for m, text in zip(messages, renamed, strict=True)], coded, found)


def _everyday_nouns(texts: Sequence[str], japanese: bool) -> list[str]:
    """Nouns that are neither rare nor very common. In English, a noun is a word that often follows an article."""
    sample = texts[:: len(texts) // _SAMPLE + 1]
    if japanese:
        tokens = (token for text in sample for token in fold(text).tokens if token.subpos == "普通名詞")
        counts = Counter(token.surface for token in tokens if re.fullmatch("[ァ-ー]{3,}|[一-鿿]{2,}", token.surface))
    else:
        pairs = [pair for text in sample for pair in _DETERMINED.findall(text) if pair[1] not in FUNCTION_WORDS]
        counts, after_article = Counter(word for _, word in pairs), Counter(word for first, word in pairs if first)
        counts = Counter({word: count for word, count in counts.items() if after_article[word] > count / 3})
    least, most = (share * len(sample) for share in _COVER_USES)
    return sorted(word for word, count in counts.items() if max(least, 2) <= count <= most)


def _coinage(rng: random.Random, japanese: bool) -> str:
    syllables = "ガギグゾネルポメラピモドベ" if japanese else ["zor", "bex", "qui", "lan", "vo", "trik", "mel", "du"]
    return "".join(rng.sample(syllables, 5 if japanese else 3))


def _whole_word(word: str) -> str:
    letters = "a-z0-9_./@-" if word.isascii() else "ァ-ー" if re.match("[ァ-ー]", word) else ""
    return f"(?<![{letters}]){re.escape(word)}(?![{letters.replace('.', '')}])" if letters else re.escape(word)
