"""Build the packs' peripheral-word dictionary."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import orjson

from ingo_lexicon.entries import Hit
from ingo_lexicon.folding import fold
from ingo_lexicon.learn.concepts import Membership, as_classes, bands, cluster, members
from ingo_lexicon.learn.corpus import read_corpus
from ingo_lexicon.learn.embedding import embed
from ingo_lexicon.learn.packs.sense_rows import FORUMS, INVENTED, Row, read_rows
from ingo_lexicon.learn.regression import Sample, Spread, fit_tables
from ingo_lexicon.message import Message
from ingo_lexicon.packs import LANGUAGES, pack_terms
from ingo_lexicon.senses import cues
from ingo_lexicon.senses.cues import earlier_words, name_of, read_use
from ingo_lexicon.senses.dictionary import FILE_NAME, OFFER, Senses, is_class
from ingo_lexicon.senses.judge import pack_scopes
from ingo_lexicon.terms import ABUSE_CATEGORIES, TRADE_CATEGORIES, Mode, Term, codewords
from ingo_lexicon.tokens import is_japanese, tokenize

P = dict(
    inv=4.0,
    most=400,
    unseen=0.3,
    cls=0.5,
    word=0.4,
    near=1.0,
    close=0.5,
    term=1.5,
    pair=0.7,
    cat=0.8,
    own=1.3,
    slot=0.8,
    forum=1.0,
    dav=0.3,
    tc=1.0,
    hand=1.0,
    form=1.0,
)
_FEWEST_USES = 8
_CLUSTER_SIZE = 40


def build_senses(data_folder: Path, training_folder: Path, out_folder: Path) -> None:
    rows = read_rows(data_folder, training_folder)
    senses = train_senses(rows, as_classes([*written_classes(training_folder), *learned_classes(rows)]))
    (out_folder / FILE_NAME).write_bytes(orjson.dumps(senses.stored()))


def train_senses(rows: Sequence[Row], classes: dict[str, str], spread: Spread | None = None) -> Senses:
    spread = spread or feature_spread
    tables = fit_tables(list(_sense_samples(rows)), classes, spread)
    return Senses(tables | fit_tables(list(_offer_samples(rows)), classes, spread), classes)


def feature_spread(scope: str, role: str, key: str) -> float:
    if role == cues.PRIOR:
        return 3.0
    if role == cues.TERM:
        return P["tc"] if is_class(key) else P["term"] * (not scope.startswith("*") or key == cues.UNSEEN)
    if " " in role or role == cues.FORM:
        return P["form" if role == cues.FORM else "own"] * (not scope.startswith("*"))
    base = (P["hand"] if key[1:2] == "_" else P["cls"]) if is_class(key) else P["word"]
    base *= {cues.NEARBY: P["near"], cues.CLOSE: P["close"], cues.CODEWORD: 2}.get(
        role, P["pair"] if " " in key else P["slot"]
    )
    return base * (1 if scope.startswith("*") else P["cat"])


def written_classes(training: Path) -> Iterator[Membership]:
    """Our own concepts, and the category of each term."""
    for language in LANGUAGES:
        for line in (training / "concepts" / f"{language}.tsv").read_text(encoding="utf-8").splitlines()[1:]:
            concept, words = line.split("\t")
            for word in fold(words).text.split():
                tokens = tokenize(word)
                for spelling in {
                    word.replace("_", " "),
                    tokens[0].lemma if len(tokens) == 1 else word.replace("_", " "),
                }:
                    yield from ((spelling, f"_{concept}"), (spelling, f"_{concept}.{language}"))
    for term in codewords(pack_terms()):
        yield name_of(term), f"_{term.category}.{term.mode}"


def learned_classes(rows: Sequence[Row]) -> Iterator[Membership]:
    for language in LANGUAGES:
        texts = [row.text for row in rows if is_japanese(row.text) == (language == "ja")]
        corpus = read_corpus(map(Message, texts), ())
        vectors = embed(corpus) * (corpus.counts >= _FEWEST_USES)[:, None]
        yield from members(corpus.words, cluster(vectors, _CLUSTER_SIZE), language)
    yield from leanings(rows)


def leanings(rows: Sequence[Row]) -> Iterator[Membership]:
    """Rows with a context term are left out, or each would find its own label in its words' classes."""
    for name, sources, category in (("drugs", {FORUMS}, "drugs"), ("rude", {"ja-board"}, "insult")):
        groups = set[str](), set[str]()
        pairs = set[tuple[str, str]](), set[tuple[str, str]]()
        for row in rows:
            if row.source in sources and not any(
                h.term.category == category and h.term.mode is Mode.CONTEXT for h in row.hits
            ):
                side = category in row.coded or category in row.unsure
                groups[side].add(row.group)
                pairs[side].update((word, row.group) for word in earlier_words(row.text))
        plain, coded = (Counter(word for word, _ in side) for side in pairs)
        words = sorted(word for word, count in (plain + coded).items() if count >= 4)
        rate = len(pairs[1]) / (len(pairs[0]) + len(pairs[1]))
        odds = np.array([(coded[word] + 4 * rate) / (plain[word] + 4 * (1 - rate)) for word in words])
        yield from bands(words, np.log2(odds * (1 - rate) / rate), f"_{name}")


def _sense_samples(rows: Sequence[Row]) -> Iterator[Sample]:
    """Some uses also stand for a term that the dictionary has not met, in its category and in none."""
    chance = random.Random(0)
    for row, hit, weight in _labelled_uses(rows):
        use, scopes = read_use(fold(row.text), hit, row.hits), pack_scopes(hit.term.category)[0]
        coded = hit.term.category in row.coded
        if hit.term.mode is Mode.CONTEXT:
            yield Sample(use.cues(), scopes, coded, weight)
        if row.source == INVENTED:
            yield Sample(use.cues(seen=False), scopes, coded, weight * P["unseen"] / 2)
            yield Sample(use.cues(seen=False), scopes[:1], coded, weight * P["unseen"] / 2)
        elif chance.random() < P["unseen"] * (0.3 if coded else 1):
            yield Sample(use.cues(seen=False), scopes[: chance.choice((1, 2))], coded, weight)


def _labelled_uses(rows: Sequence[Row]) -> Iterator[tuple[Row, Hit, float]]:
    shares = _coded_shares(rows)
    uses = defaultdict[tuple[str, Term, bool], list[tuple[Row, Hit, float]]](list)
    for row in rows:
        for hit in {hit.term: hit for hit in row.hits}.values():
            term, coded = hit.term, hit.term.category in row.coded
            if term.category in row.unsure:
                continue
            if row.source == INVENTED:
                weight = P["inv"] * (
                    term.mode is Mode.CONTEXT or row.offer or (coded and term.category in ABUSE_CATEGORIES)
                )
            elif term.mode is not Mode.CONTEXT:
                weight = 0.0
            elif not coded:
                weight = 1.0
            elif row.source == FORUMS:
                weight = shares[term] * P["forum"] if shares[term] >= 0.5 else 0.0
            else:
                # The label may be owed to another term.
                blamed = {h.term for h in row.hits if h.term.category in ABUSE_CATEGORIES}
                weight = (
                    all(t.mode is Mode.CONTEXT for t in blamed)
                    / len(blamed)
                    * (P["dav"] if row.source == "davidson" else 1)
                )
            if weight:
                uses[row.source, term, coded].append((row, hit, weight))
    for found in uses.values():
        yield from random.Random(0).sample(
            found,
            min(
                len(found),
                int(P["most"]) * (3 if found[0][0].source == FORUMS and found[0][1].term.category == "drugs" else 1),
            ),
        )


def _coded_shares(rows: Sequence[Row]) -> dict[Term, float]:
    """How much of each term's use in drug forums is beyond its use in other forums."""
    forums = [row for row in rows if row.source == FORUMS]
    sizes = Counter(bool(row.coded) for row in forums)
    counts = Counter((term, bool(row.coded)) for row in forums for term in {hit.term for hit in row.hits})
    return {
        term: 1 - (counts[term, False] + 0.5) / sizes[False] / (count / sizes[True])
        for (term, coded), count in counts.items()
        if coded
    }


def _offer_samples(rows: Sequence[Row]) -> Iterator[Sample]:
    chance = random.Random(0)
    for row in rows:
        hits = [hit for hit in row.hits if hit.term.category in TRADE_CATEGORIES and hit.term.category in row.coded]
        if row.source == INVENTED:
            for hit in hits:
                yield Sample(
                    read_use(fold(row.text), hit, row.hits).cues(seen=False),
                    (OFFER,),
                    row.offer,
                    P["inv"] / len(hits) * (1 if row.offer else 2),
                )
        elif hits and chance.random() < 0.2:
            yield Sample(read_use(fold(row.text), hits[0], row.hits).cues(seen=False), (OFFER,), False, 0.3)
