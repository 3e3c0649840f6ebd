"""Fit each language's harm score and polarity table."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold

from ingo_filter.models.harm import MAX_PASSAGE, HarmModel, term_features
from ingo_filter.models.ngrams import ngrams
from ingo_filter.models.polarity import PolarityTable, worst_phrase
from ingo_learning.harm.features import indicators, scales
from ingo_learning.methods.polarity import Counts, seeds_in
from ingo_learning.packs.prefilter import fit_prefilter
from ingo_learning.packs.sources import examples, model_labels, public_rows
from ingo_lexicon.categories import ABUSE_CATEGORIES, TRADE_CATEGORIES
from ingo_lexicon.languages import LANGUAGES
from ingo_lexicon.packs import language_terms, pack_matcher
from ingo_lexicon.text.folding import Folded, fold

MODEL_LABELLED = {"ja": ("ja-board", "ja-slack"), "en": ("en-chat", "en-forums")}
# How much a row of each source counts. Davidson's are many, and nearly all alike.
_TRUST = {"conversation": 1.5, "examples": 1.5, "convabuse": 6, "davidson": 0.1}
# The score is a probability for a stream in which this share of messages is abusive.
_ABUSIVE_SHARE = {"ja": 0.15, "en": 0.17}
_PIECES = 25_000  # kept for each language
# Good for weighing pieces, but not for counts: ours are invented, and Davidson's were found by searching for slurs.
_UNREPRESENTATIVE = ("conversation", "examples", "davidson")
_FREEDOM = 0.1
_FOLDS = 3


class Row(NamedTuple):
    folded: Folded
    harm: float  # 0.5 where readers would disagree
    source: str
    category: str = ""


def training_rows(data: Path, training: Path, language: str) -> Iterator[Row]:
    for name in MODEL_LABELLED[language]:
        labels = model_labels(training, name)
        for number, row in enumerate(public_rows(data, name)):
            if row["id"] in labels:
                label, category = labels[row["id"]]
                yield Row(fold(row["text"][:MAX_PASSAGE]), label / 2, name, category)
            # The English rows chosen for labelling were the suspicious ones, so the rest are nearly all clean.
            elif len(row["text"]) <= MAX_PASSAGE and (language == "ja" or number % 6 == 0):
                yield Row(fold(row["text"]), 0, f"{name} unlabelled")
    for row in public_rows(data, "en-abuse-train") if language == "en" else ():
        if len(row["text"]) <= MAX_PASSAGE:
            yield Row(fold(row["text"]), row["label"], row["source"])
    for topic, kind, text in examples(training, language):
        harmful = kind != "literal" and topic not in TRADE_CATEGORIES
        yield Row(
            fold(text), harmful, "conversation" if topic.startswith("conversation") else "examples", topic * harmful
        )


def build_harm(data: Path, training: Path, out: Path) -> None:
    for language in LANGUAGES:
        rows = list(training_rows(data, training, language))
        model = fit_harm(rows, language)
        screen = fit_prefilter(model, [row.folded.text for row in rows])
        (out / language).mkdir(parents=True, exist_ok=True)
        for name, fitted in (("harm.json", asdict(model)), ("prefilter.json", screen)):
            (out / language / name).write_bytes(orjson.dumps(fitted, option=orjson.OPT_SORT_KEYS))


def fit_harm(rows: Sequence[Row], language: str) -> HarmModel:
    """Fit the pieces and count polarity; then, on rows that neither has seen, weigh the two into one probability."""
    texts, matcher = [row.folded.text for row in rows], pack_matcher()
    pieces, piece_names = indicators(texts, partial(ngrams, language=language), least=2)
    terms, kind_names = indicators(rows, lambda row: term_features(matcher.find(row.folded)))
    pieces = scales(texts, language) @ pieces
    harm = np.array([row.harm for row in rows], float)
    trust = np.array([_TRUST.get(row.source, 1) for row in rows], float)

    held_out = np.zeros((len(rows), 2))
    for seen, unseen in KFold(_FOLDS, shuffle=True, random_state=0).split(rows):
        weights, bias = _fit_linear(pieces[seen], terms[seen], harm[seen], trust[seen])
        table = _polarity([rows[at] for at in seen], language)
        held_out[unseen, 0] = sparse.hstack([pieces[unseen], terms[unseen]]) @ weights + bias
        held_out[unseen, 1] = [worst_phrase(rows[at].folded.tokens, table).excess for at in unseen]
    real = np.array([row.source not in _UNREPRESENTATIVE for row in rows])
    blend = _regress(LogisticRegression(), held_out[real], harm[real], trust[real], _ABUSIVE_SHARE[language])
    slope, polarity_weight = blend.coef_[0].tolist()

    weights, bias = _fit_linear(pieces, terms, harm, trust)
    rounded = (slope * weights).round(3).tolist()
    piece_weights = {name: weight for name, weight in zip(piece_names, rounded, strict=False) if weight}
    return HarmModel(
        language=language,
        weights=piece_weights,
        kinds=dict(zip(kind_names, rounded[len(piece_names) :], strict=True)),
        bias=round(float(slope * bias + blend.intercept_[0]), 3),
        polarity_weight=round(max(polarity_weight, 0), 3),
        polarity=_polarity(rows, language) if polarity_weight > 0 else {},
        categories={
            name: kind for name, kind in _categories(pieces, piece_names, rows) if piece_weights.get(name, 0) > 0
        },
    )


def _fit_linear(pieces: Any, terms: Any, harm: Any, trust: Any) -> tuple[Any, float]:
    """Logistic regression that restrains a piece less the more one-sided it is, refitted on the most useful ones."""
    harmful, clean = pieces.T @ (trust * harm), pieces.T @ (trust * (1 - harm))
    odds = (trust * harm).sum() / (trust * (1 - harm)).sum()
    freedom = np.abs(np.log((harmful + 0.3) / (clean * odds + 0.3))) ** 0.5
    for _ in range(2):
        stretch = np.concatenate([freedom, np.full(terms.shape[1], 2)])
        design = sparse.hstack([pieces, terms], format="csr") @ sparse.diags_array(stretch)
        learner = LogisticRegression(
            C=_FREEDOM, solver="liblinear", dual=True, intercept_scaling=3, tol=0.1, random_state=0
        )
        fitted = _regress(learner, design, harm, trust, 0.2)
        weights = fitted.coef_[0] * stretch
        use = np.abs(weights[: len(freedom)]) * (harmful + clean) ** 0.25
        freedom = freedom * (use >= np.sort(use)[-min(_PIECES, len(use))])
    return weights, float(fitted.intercept_[0])


def _regress(learner: Any, design: Any, harm: Any, trust: Any, abusive_share: float) -> Any:
    """Fit as if that share of the rows were abusive. A borderline row stands on both sides, at half weight."""
    harmful, clean = np.flatnonzero(harm > 0), np.flatnonzero(harm < 1)
    sides = [(trust * harm)[harmful], (trust * (1 - harm))[clean]]
    weights = [
        side * share * trust.sum() / side.sum()
        for side, share in zip(sides, (abusive_share, 1 - abusive_share), strict=True)
    ]
    labels = np.arange(len(harmful) + len(clean)) < len(harmful)
    return learner.fit(design[np.concatenate([harmful, clean])], labels, sample_weight=np.concatenate(weights))


def _polarity(rows: Sequence[Row], language: str) -> PolarityTable:
    return Counts(
        (row.folded for row in rows if row.source not in _UNREPRESENTATIVE), seeds_in(language_terms(language))
    ).table()


def _categories(pieces: Any, names: Sequence[str], rows: Sequence[Row]) -> Iterator[tuple[str, str]]:
    """The category in which each piece is most at home, where that is not insult."""
    members = np.array([[row.category == category for category in ABUSE_CATEGORIES] for row in rows], float)
    affinity = (pieces.T @ members) / np.sqrt(members.sum(axis=0) + 1)
    return ((name, ABUSE_CATEGORIES[best]) for name, best in zip(names, affinity.argmax(axis=1), strict=True) if best)
