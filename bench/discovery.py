"""Discovery and senses on codewords planted in real text, for topics that the ranker was never fitted on.

Each topic of discovery_topics.toml is planted alone, as `ingo_learning.ranker.planting` describes: four known words,
ten renamed to everyday nouns that keep their own uses, and two renamed to coinages. TOPICS=N runs only the first N.
"""

import os
import time
import tomllib
from itertools import islice, product
from pathlib import Path

import numpy as np

from bench.common import data_file
from ingo_filter import Filter
from ingo_filter.encoder import set_threads
from ingo_learning.ranker.planting import plant
from ingo_learning.run import learn
from ingo_learning.workers import cores
from ingo_lexicon.packs import pack_terms
from ingo_lexicon.terms import Mode, Term
from ingo_plugins.readers import read_messages

TOPICS = tomllib.loads(Path(__file__).with_name("discovery_topics.toml").read_text(encoding="utf-8"))
HIDDEN = 12


def chats(data, name, size):
    """Yield (chat, topic) for each topic, planted in another stretch of the set."""
    set_threads(cores())
    messages = list(read_messages(data_file(data, name)))
    topics = islice(TOPICS[name].items(), int(os.environ.get("TOPICS", "100")))
    for seed, (topic, words) in enumerate(topics):
        start = seed * size % (len(messages) - size)
        chat = plant(messages[start : start + size], {topic: words}, HIDDEN, seed)
        yield chat, chat.topics[0]


def recall(data, name):
    for frozen, encoder in product((False, True), (True, False)):
        ranks, reviewed, start = [], [], time.process_time()
        for chat, topic in chats(data, name, 20_000):
            found = learn(chat.messages, topic.terms, frozen=frozen, encoder=encoder).suggestions
            terms = [suggestion.term for suggestion in found]
            ranks += [terms.index(word) if word in terms else np.inf for word in topic.answers]
            reviewed += [s.term in topic.planted | topic.members for s in found if s.worth_review]
        recalls = ", ".join(f"recall@{top} {np.mean(np.less(ranks, top)):.2f}" for top in (50, 10))
        review = f"{sum(reviewed)} of {len(reviewed)} worth review are planted or listed members"
        print(
            f"{name}, {frozen=}, {encoder=}: {recalls} of {len(ranks)}; {review}; {time.process_time() - start:.0f} s"
        )


def japanese(data):
    recall(data, "ja-chat")


def english(data):
    recall(data, "en-forums")


def senses(data):
    """The planted everyday words are approved, and judged in the 20,000 messages after the 40,000 learned from."""
    flags = {}
    for chat, topic in chats(data, "ja-chat", 60_000):
        terms = [*topic.terms, *(Term(word, topic.name, Mode.CONTEXT) for word in topic.planted)]
        model = learn(chat.messages[:40_000], terms, method="nouns").model
        for trained, encoder in (False, True), (True, False), (True, True):
            judged = Filter(terms, packs=False, encoder=encoder, model=model if trained else None)
            for (_, verdict), coded in zip(judged.scan(chat.messages[40_000:]), chat.coded[40_000:], strict=True):
                for word in {e.term for e in verdict.evidence + verdict.dismissed} & topic.planted:
                    flagged = any(e.term == word for e in verdict.evidence)
                    flags.setdefault((trained, encoder), ([], []))[word in coded].append(flagged)
    for (trained, encoder), (literal, coded) in flags.items():
        print(f"{trained=}, {encoder=}: coded {np.mean(coded):.1%} of {len(coded)}, literal {np.mean(literal):.1%}")


def innocent(data):
    """What is marked worth review in ordinary chat, with the packs."""
    set_threads(cores())
    for name in "ja-chat", "ja-slack", "en-chat":
        found = learn(islice(read_messages(data_file(data, name)), 100_000), pack_terms(), encoder=True).suggestions
        print(f"{name}: {[suggestion.term for suggestion in found if suggestion.worth_review]}", flush=True)


PARTS = (japanese, english, senses, innocent)
