"""The uses of known terms that discovery starts from, and the examples that stand in where a chat has few."""

import csv
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ingo_filter.stages.own_senses import plain_names
from ingo_learning.corpus import Corpus, concatenate, read_corpus
from ingo_learning.corpus.arrays import Flags, Floats, Ints, numbered
from ingo_learning.methods.discovery.contexts import Contexts
from ingo_lexicon.languages import language_of
from ingo_lexicon.message import Message
from ingo_lexicon.packs import pack_terms
from ingo_lexicon.terms import Mode, Term

STAND_INS = Path(__file__).with_name("stand_ins.csv")

# Set by hand.
_MIN_LANGUAGE_SHARE = 0.1  # of the messages, for a language's stand-ins to be used
_STAND_IN_WEIGHT = 30  # all of a category's stand-ins together count as this many real uses
_ACCOUNT_WEIGHT = 10  # and all of one account's uses as no more than this many
_COMMON_TERM = 30  # uses, beyond which each of a term's counts for less
_MAX_SEEDS = 3_000


class Seeds(NamedTuple):
    """What is known of one category."""

    category: str
    rows: Ints  # of Contexts: coded uses of its terms
    weights: Floats  # for each row
    names: tuple[str, ...]  # terms with no everyday sense, which say what kind of thing the category holds


def coded_uses(corpus: Corpus, terms: Sequence[Term]) -> Flags:
    """The uses known to be coded. A category with only `context` terms has nothing better than all of theirs."""
    anchored = {term.category for term in terms if term.mode is Mode.ALWAYS}
    coded = corpus.coded.copy()
    coded[corpus.uses_of([word for word, term in corpus.known.items() if term.category not in anchored])] = True
    return coded


def with_stand_ins(corpus: Corpus, terms: Sequence[Term]) -> Corpus:
    """Append the packs' example messages in the chat's languages, unless the packs are left out."""
    built_in = set(pack_terms()).intersection(terms)
    sample = Counter(language_of(text) for text in corpus.texts[:: len(corpus) // 1000 + 1])
    languages = {code for code, count in sample.items() if count >= _MIN_LANGUAGE_SHARE * sample.total()}
    categories = {term.category for term in built_in}
    with STAND_INS.open(encoding="utf-8", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file) if row["category"] in categories]
    if not (texts := [text for text in texts if language_of(text) in languages]):
        return corpus
    return concatenate(corpus, read_corpus(map(Message, texts), terms))


def choose_seeds(contexts: Contexts, category: str, uses: Ints, terms: Sequence[Term], own_messages: int) -> Seeds:
    """Weigh the coded `uses` of a category so that no conversation, term or account dominates.

    Messages from number `own_messages` on are stand-ins.
    """
    rows = np.flatnonzero(np.isin(contexts.uses, uses))
    rows = rows[:: len(rows) // _MAX_SEEDS + 1]
    words, stand_in = contexts.words[rows], contexts.messages[rows] >= own_messages
    weights = _repeats(words, contexts.conversations[rows]) ** -0.5 / np.sqrt(1 + _repeats(words) / _COMMON_TERM)
    accounts = numbered(contexts.accounts[rows])
    weights *= np.minimum(1, _ACCOUNT_WEIGHT / np.bincount(accounts, weights))[accounts]
    weights[stand_in] = _STAND_IN_WEIGHT / max(stand_in.sum(), 1)

    used = Counter[Term]()
    for word, weight in zip(words.tolist(), weights.tolist(), strict=True):
        used[contexts.corpus.known[word]] += weight
    built_in = set(pack_terms())
    known = sorted((term for term in terms if term in used or term not in built_in), key=lambda term: -used[term])
    return Seeds(category, rows, weights.astype(np.float32), plain_names(known, category))


def _repeats(first: Ints, second: Ints | None = None) -> Ints:
    """For each item, how many have its value, or its pair of values."""
    groups = numbered(first, second)
    return np.asarray(np.bincount(groups)[groups])
