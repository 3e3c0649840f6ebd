"""Recall of codewords planted in real text, with each signal left out in turn.

Each topic of discovery_topics.json has four known words and twelve hidden ones. Ten of the hidden are renamed to
everyday nouns, drawn by lot, that keep their own uses. The other two stay as they are, like coinages.
"""

import json
from collections import defaultdict
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from bench.common import data_file
from ingo_learning.corpus import read_corpus
from ingo_learning.corpus.compounds import join_compounds
from ingo_learning.corpus.tokenising import Kind
from ingo_learning.methods.discovery import FEWEST_SEEDS, sample_uses
from ingo_learning.methods.discovery.ranking import Weights, rank
from ingo_learning.methods.discovery.signals import measure
from ingo_learning.methods.discovery.surroundings import Surroundings
from ingo_learning.methods.embedding import embed
from ingo_lexicon.text.tokens import tokenize
from ingo_plugins.readers import read_messages

TOPICS = json.loads(Path(__file__).with_name("discovery_topics.json").read_text(encoding="utf-8"))
TOP, COVERED = 50, 10


def lemma(text):
    return "".join(token.lemma for token in tokenize(text))


def covers(corpus, taken, rng):
    """Nouns with 50 to 1,200 uses. In English, a noun is a word that often follows an article."""
    usable = (corpus.kinds == Kind.NOUN) & (corpus.counts >= 50) & (corpus.counts <= 1_200)
    if corpus.words[corpus.counts.argmax()].isascii():
        after = corpus.beside(corpus.uses_of([corpus.words.index(word) for word in ("the", "a", "my")]), 1)
        usable &= np.bincount(after[after >= 0], minlength=len(usable)) > corpus.counts / 4
    return (word for word in rng.permutation(np.flatnonzero(usable)).tolist() if word not in taken)


def plant(corpus, topics, rng):
    """The new name of every word, and each topic's known and hidden words."""
    numbers = {word: number for number, word in enumerate(corpus.words)}
    tasks = [
        [
            [numbers[lemma(word)] for word in topic[part].split() if lemma(word) in numbers]
            for part in ("known", "hidden")
        ]
        for topic in topics.values()
    ]
    names, free = np.arange(len(numbers), dtype=np.int32), covers(corpus, {w for t in tasks for p in t for w in p}, rng)
    for _, hidden in tasks:
        chosen = rng.permutation(hidden)[:COVERED]
        names[chosen] = list(islice(free, len(chosen)))
    return names, tasks


def first(corpus, size):
    end = corpus.starts[size]
    each = {field: getattr(corpus, field)[:size] for field in ("texts", "ids", "users", "channels", "times")}
    each |= {field: getattr(corpus, field)[:end] for field in ("tokens", "spans", "coded")}
    return replace(corpus, starts=corpus.starts[: size + 1], **each)


def best(signals, weights=None):
    ranking = rank(signals, weights)
    order = np.argsort(-ranking.scores)
    return signals.words[order[~ranking.companions[order]]]


def lists(around, vectors, known, rng):
    seeds = np.isin(around.words, known)
    signals = measure(around, seeds, (), (), rng)
    yield "all signals", best(signals)
    for name in Weights._fields:
        if name != "grammar" or around.frames:
            yield f"without {name}", best(signals, Weights(**{name: 0}))
    yield "without kin", best(measure(around, seeds, (), (), rng, kin=0))
    nouns = np.setdiff1d(around.words, known)
    yield "nearest in word2vec", nouns[np.argsort(-vectors[nouns] @ vectors[known].mean(axis=0))]


def recalls(original, names, tasks, rng):
    corpus = replace(original, tokens=names[original.tokens])
    vectors = embed(corpus)
    around = Surroundings(corpus, sample_uses(corpus, corpus.coded, rng), vectors, rng)
    found = defaultdict(list)
    for known, hidden in tasks:
        enough = np.isin(around.words, known).sum() >= FEWEST_SEEDS
        present = [word for word in hidden if original.counts[word]]
        for method, words in lists(around, vectors, known, rng) if enough else ():
            found[method] += [(names[word] in words[:TOP], names[word] == word) for word in present]
    return found


def report(data, name, *sizes):
    rng = np.random.default_rng(1)
    corpus = join_compounds(read_corpus(read_messages(data_file(data, name)), ()))
    names, tasks = plant(corpus, TOPICS[name], rng)
    for size in (*sizes, len(corpus)):
        print(f"{name}, {size:,} messages: recall@{TOP} of the hidden words that occur there")
        for method, rows in recalls(first(corpus, size), names, tasks, rng).items():
            hits, plain = np.array(rows).T
            detail = f"camouflaged {hits[~plain].mean():.2f}, coinages {hits[plain].mean():.2f}, of {len(hits)}"
            print(f"  {method:<20} {hits.mean():.2f}  ({detail})", flush=True)


def japanese(data):
    report(data, "ja-chat", 20_000, 100_000)


def english(data):
    report(data, "en-forums")


PARTS = (japanese, english)
