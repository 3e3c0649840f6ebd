"""The concept classes of the packs' peripheral-word dictionary."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from ingo_learning.corpus import read_corpus
from ingo_learning.methods.embedding import embed
from ingo_learning.methods.senses.classes import Membership, as_classes, bands, cluster, members
from ingo_learning.packs.sense_rows import FORUMS, Row
from ingo_learning.regression import fit_logistic
from ingo_lexicon.languages import LANGUAGES
from ingo_lexicon.message import Message
from ingo_lexicon.packs import pack_terms
from ingo_lexicon.senses.features import earlier_words, name_of
from ingo_lexicon.terms import Mode, codewords
from ingo_lexicon.text.folding import fold
from ingo_lexicon.text.tokens import is_japanese, tokenize

CHOSEN = "_"  # starts the name of a class that has a known meaning, as a cluster has not

_FEWEST_USES = 8
_CLUSTER_SIZE = 40
_FEWEST_ROWS = 4
_TOPIC_SPREAD = 2.0
_TOPICS = {"drugs": FORUMS, "insult": "ja-board"}  # a category, and the source whose labels mark its topic


def pack_classes(rows: Sequence[Row], training: Path) -> dict[str, str]:
    return as_classes([*written_classes(training), *embedding_classes(rows), *topic_classes(rows)])


def written_classes(training: Path) -> Iterator[Membership]:
    """Our own concepts, each shared by the languages and also apart, and the category of each term."""
    for language in LANGUAGES:
        for line in (training / "concepts" / f"{language}.tsv").read_text(encoding="utf-8").splitlines()[1:]:
            concept, words = line.split("\t")
            for word in words.split():
                spelling = fold(word.replace("_", " ")).text
                tokens = tokenize(spelling)
                for form in (spelling, tokens[0].lemma if len(tokens) == 1 else spelling):
                    yield from ((form, f"{CHOSEN}{concept}"), (form, f"{CHOSEN}{concept}.{language}"))
    for term in codewords(pack_terms()):
        yield name_of(term), f"{CHOSEN}{term.category}.{term.mode}"


def embedding_classes(rows: Sequence[Row]) -> Iterator[Membership]:
    for language in LANGUAGES:
        corpus = read_corpus([Message(row.text) for row in rows if is_japanese(row.text) == (language == "ja")], ())
        vectors = embed(corpus) * (corpus.counts >= _FEWEST_USES)[:, None]
        yield from members(corpus.words, cluster(vectors, _CLUSTER_SIZE), language)


def topic_classes(rows: Sequence[Row]) -> Iterator[Membership]:
    """How far each word points to a topic, by its counts and by a regression, from far more rows than have a term.

    Rows with a context term are left out, or each would find its own label in the classes of its words.
    """
    for category, source in _TOPICS.items():
        chosen = [row for row in rows if row.source == source and not _has_context_term(row, category)]
        vectorizer = CountVectorizer(analyzer=earlier_words, binary=True, min_df=_FEWEST_ROWS)
        bags = vectorizer.fit_transform([row.text for row in chosen])
        words = vectorizer.get_feature_names_out().tolist()
        on_topic = np.array([category in row.coded | row.unsure for row in chosen], float)
        inside, everywhere = on_topic @ bags, np.ones(len(chosen)) @ bags
        rate = inside.sum() / everywhere.sum()
        odds = (inside / rate + _FEWEST_ROWS) / ((everywhere - inside) / (1 - rate) + _FEWEST_ROWS)
        yield from bands(words, np.log2(odds), f"{CHOSEN}{category}.counts")
        prior = np.log(on_topic.mean() / (1 - on_topic.mean()))
        weights = fit_logistic(normalize(bags) * _TOPIC_SPREAD, on_topic, np.ones(len(chosen)), prior)
        yield from bands(words, weights * _TOPIC_SPREAD / 1.5, f"{CHOSEN}{category}.weight")


def _has_context_term(row: Row, category: str) -> bool:
    return any(hit.term.category == category and hit.term.mode is Mode.CONTEXT for hit in row.hits)
