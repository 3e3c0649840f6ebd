"""Fit each language's quick harm model, its polarity table and its prefilter."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from scipy import sparse

from ingo_filter.encoder import load_classifier
from ingo_filter.models.harm import ABUSE, DOUBT, HARMS, MIN_LOG_ODDS, HarmModel, Head, term_features
from ingo_filter.models.ngrams import ngrams
from ingo_filter.models.polarity import PolarityTable, worst_phrase
from ingo_learning.corpus.arrays import Flags, Floats
from ingo_learning.harm.features import as_passage, indicators, scales
from ingo_learning.methods.polarity import Counts, seeds_in
from ingo_learning.packs.distilled import DISTILLED, distilled_rows
from ingo_learning.packs.labelled import WRITTEN, Row, labelled_rows
from ingo_learning.packs.prefilter import fit_prefilter
from ingo_learning.packs.sources import MENTIONS
from ingo_learning.regression import fit_logistic
from ingo_lexicon.categories import ABUSE_CATEGORIES
from ingo_lexicon.languages import LANGUAGES
from ingo_lexicon.packs import language_terms
from ingo_lexicon.text.folding import fold

# Chosen on the validation rows.
_PRIOR_SCALE = 0.27  # the standard deviation of an n-gram's weight, which sets the regularisation
_TERM_SCALE, _BIAS_SCALE = 2.0, 10.0  # the same for the kinds of term and the bias, relative to that
_ABUSIVE_SHARE = {"en": 0.17, "ja": 0.11}  # the abuse head is fitted as if this share of the rows were positive
_RARE_SHARE = {"en": 0.02, "ja": 0.007}  # the same for each other harm
_DOUBT_SHARE, _KIND_SHARE = 0.3, 0.2  # and for doubt, and each kind of abuse
# Changes to the rows' weights. These sets are large and unlike chat, and n-grams cannot tell a mention from a use.
_SOURCE_WEIGHTS = {"toxic-spans": 0.35, "edos": 0.35, "davidson": 0.35, "identity-templates": 0.35, "contrast": 0.7}
_MENTION_WEIGHT = 0.2
# Set by hand, for size and speed.
_NGRAMS = {ABUSE: 25_000, DOUBT: 15_000, **dict.fromkeys(ABUSE_CATEGORIES, 1_000)}  # kept for a head
_OTHER_NGRAMS = 5_000
_DOUBTED_SHARE = {"en": 0.045, "ja": 0.09}  # of the rows below, which the encoder then reads
# The rows that stand for ordinary chat. The only real Japanese chat is a programmers', so written talk is added,
# which is harder than real talk.
_ORDINARY = {"en": ("en-chat unlabelled",), "ja": ("ja-slack", "ja-slack unlabelled", "conversation")}
_UNREPRESENTATIVE = (*WRITTEN, DISTILLED, "davidson", "identity-templates")  # no basis for counting polarity


class Design:
    """Labelled rows as a sparse matrix: n-grams, then kinds of term, then a constant."""

    def __init__(self, rows: Sequence[Row], language: str) -> None:
        self.rows, self.language = rows, language
        self.passages = [as_passage(row.text) for row in rows]
        texts = [passage.text for passage in self.passages]
        found, self.ngram_names = indicators(texts, partial(ngrams, language=language), least=2)
        terms, self.term_names = indicators(self.passages, lambda passage: ["", *term_features(passage.terms)])
        self.matrix = sparse.hstack([scales(texts, language) @ found, terms], format="csr", dtype=np.float32)
        self.weight = np.array([_weight(row) for row in rows])
        self.harm, self.category, self.source, self.held_out = (
            np.array([getattr(row, name) for row in rows]) for name in ("harm", "category", "source", "validation")
        )

    def fit(self, head: str, labels: Floats, chosen: Flags, share: float) -> Head:
        """Fit a head to the chosen training rows, weighted as if `share` of them were positive."""
        chosen = chosen & ~self.held_out
        matrix, labels, weight = self.matrix[chosen], labels[chosen], self.weight[chosen]
        positive, negative = weight * labels, weight * (1 - labels)
        if not (positive.any() and negative.any()):
            return Head()
        positive *= share * weight.sum() / positive.sum()
        negative *= (1 - share) * weight.sum() / negative.sum()
        weights = self._fit_sparse(matrix, positive, negative, _NGRAMS.get(head, _OTHER_NGRAMS)).round(3).tolist()
        terms = dict(zip(self.term_names, weights[len(self.ngram_names) :], strict=True))
        return Head(terms.pop(""), {name: w for name, w in zip(self.ngram_names, weights, strict=False) if w}, terms)

    def _fit_sparse(self, matrix: Any, positive: Floats, negative: Floats, keep: int) -> Floats:
        """Regularise an n-gram less the more one-sided it is; then refit on the `keep` most useful ones."""
        count, total = len(self.ngram_names), positive + negative
        in_positive, in_negative = (matrix.T @ positive)[:count], (matrix.T @ negative)[:count]
        ratio = (in_positive + 0.3) / (in_negative * positive.sum() / negative.sum() + 0.3)
        others = [_TERM_SCALE if name else _BIAS_SCALE for name in self.term_names]
        scale = _PRIOR_SCALE * np.concatenate([np.abs(np.log(ratio)) ** 0.5, others])
        for _ in range(2):
            columns, weights = np.flatnonzero(scale), np.zeros(len(scale))
            design = matrix[:, columns] @ sparse.diags_array(scale[columns])
            weights[columns] = fit_logistic(design, positive / total, total) * scale[columns]
            use = np.abs(weights[:count]) * (in_positive + in_negative) ** 0.25
            scale[:count] *= use >= np.sort(use)[-min(keep, count)]
        return weights


def build_harm(data: Path, training: Path, out: Path) -> None:
    """Write harm.json and prefilter.json for each language that has training rows."""
    for language in LANGUAGES:
        if (training / "examples" / language).is_dir():
            rows = list(labelled_rows(data, training, language))
            rows += distilled_rows(data, language, load_classifier(), {row.text for row in rows})
            design = Design(list(_thinned(rows)), language)
            model = fit_harm(design)
            prefilter = fit_prefilter(model, [passage.text for passage in design.passages])
            for name, fitted in (("harm.json", asdict(model)), ("prefilter.json", prefilter)):
                (out / language / name).write_bytes(orjson.dumps(fitted, option=orjson.OPT_SORT_KEYS))


def fit_harm(design: Design) -> HarmModel:
    """Fit every head on the training rows, and calibrate on the validation rows."""
    harm, category = design.harm, design.category
    abusive = ~np.isin(category, HARMS)
    heads = {
        ABUSE: design.fit(
            ABUSE, harm * abusive, abusive | (category == "welfare"), _ABUSIVE_SHARE.get(design.language, 0.15)
        )
    }
    # Real rows are nearly all easy negatives for the rarer harms, so a third of them will do.
    thinned = np.isin(design.source, ("contrast", "en-sms", DISTILLED)) | (np.arange(len(harm)) % 3 == 0)
    for name in HARMS[1:]:
        heads[name] = design.fit(name, harm * (category == name), thinned, _RARE_SHARE.get(design.language, 0.01))
    for name in ABUSE_CATEGORIES:
        heads[name] = design.fit(
            name, 1.0 * (category == name), np.isin(category, ABUSE_CATEGORIES) & (harm > 0.5), _KIND_SHARE
        )
    # Only the encoder can tell most of the contrast sets' innocent rows from their harmful twins.
    twins = (design.source == "contrast") & (harm == 0)
    heads[DOUBT] = design.fit(DOUBT, harm, ~twins, _DOUBT_SHARE)
    return _calibrated(HarmModel(design.language, heads), design)


def _calibrated(model: HarmModel, design: Design) -> HarmModel:
    """Set the doubt head's threshold and the weight of polarity from the validation rows."""
    held_out = [(row, passage) for row, passage in zip(design.rows, design.passages, strict=True) if row.validation]
    scored = [(row, model.log_odds(passage.text, passage.terms)) for row, passage in held_out]
    heads, sources = dict(model.heads), _ORDINARY.get(model.language, WRITTEN)
    if ordinary := [scores[DOUBT] for row, scores in scored if row.source in sources and not row.harm]:
        heads[DOUBT] = _lowered(heads[DOUBT], np.quantile(ordinary, 1 - _DOUBTED_SHARE.get(model.language, 0.05)))
    close = [
        (row, s[ABUSE]) for row, s in scored if abs(s[ABUSE]) < -MIN_LOG_ODDS and row.source not in _UNREPRESENTATIVE
    ]
    if not close:
        return HarmModel(model.language, heads)
    table = _polarity([row for row in design.rows if not row.validation], model.language)
    excess = np.array([worst_phrase(fold(row.text).tokens, table).excess for row, _ in close])
    labels, offsets = np.array([(row.harm, log_odds) for row, log_odds in close]).T
    features = np.column_stack([excess, np.full(len(close), _BIAS_SCALE)])
    weight = round(max(float(fit_logistic(features, labels, np.ones(len(close)), offsets)[0]), 0), 3)
    heads[ABUSE] = _lowered(heads[ABUSE], weight * excess.mean())  # so that polarity does not add flags overall
    return HarmModel(model.language, heads, weight, table if weight else {})


def _lowered(head: Head, log_odds: float) -> Head:
    return replace(head, bias=round(head.bias - float(log_odds), 3))


def _weight(row: Row) -> float:
    mention = not row.harm and row.form in MENTIONS
    return row.weight * _SOURCE_WEIGHTS.get(row.source, 1) * (_MENTION_WEIGHT if mention else 1)


def _thinned(rows: Iterable[Row]) -> Iterator[Row]:
    """Keep one in four of the rows that count for little, at four times the weight, to save time."""
    for number, row in enumerate(rows):
        if row.weight >= 0.25:
            yield row
        elif number % 4 == 0:
            yield row._replace(weight=4 * row.weight)


def _polarity(rows: Sequence[Row], language: str) -> PolarityTable:
    texts = (fold(row.text) for row in rows if row.source not in _UNREPRESENTATIVE)
    return Counts(texts, seeds_in(language_terms(language))).table()
