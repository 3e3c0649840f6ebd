"""Distil the encoder into the quick model: it labels the unlabelled chat that the quick model finds hard."""

from collections.abc import Collection, Iterator
from pathlib import Path

from ingo_filter import Filter
from ingo_filter.models.harm import MAX_PASSAGE
from ingo_filter.stages.rescore import Encoder
from ingo_filter.stages.segment import passage_text
from ingo_learning.packs.labelled import Row
from ingo_learning.packs.sources import public_rows

DISTILLED = "distilled"
_UNLABELLED = {"en": ("en-chat",)}  # every permitted Japanese row has a label already
_SURE = 0.8  # below this a row counts as harmless, as nearly all of such chat is; set by hand


def distilled_rows(data: Path, language: str, teacher: Encoder, known: Collection[str]) -> Iterator[Row]:
    """Rows for the messages that the present packs would pass to the encoder, other than the `known` texts."""
    check = Filter().marking_doubts().check
    pool = {row["text"]: None for name in _UNLABELLED.get(language, ()) for row in public_rows(data, name)}
    texts = [text for text in pool if len(text) <= MAX_PASSAGE and text not in known and check(text).needs_encoder]
    for text, scores in zip(texts, teacher.predict(list(map(passage_text, texts))).tolist(), strict=True):
        harm, category = max(zip(scores, teacher.categories, strict=True))
        sure = harm >= _SURE
        yield Row(text, language, harm * sure, category * sure, DISTILLED, 1, False)
