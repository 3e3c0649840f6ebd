"""The labelled rows from which the quick model and the encoder both learn."""

import random
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from ingo_filter.models.harm import MAX_PASSAGE
from ingo_learning.packs.sources import examples, model_labels, public_rows
from ingo_lexicon.categories import ABUSE_CATEGORIES, TRADE_CATEGORIES
from ingo_lexicon.errors import IngoError

CATEGORIES = (*ABUSE_CATEGORIES, "scam", "welfare", "grooming", "privacy")  # that a row may have
MODEL_LABELLED = {"ja": ("ja-board", "ja-slack"), "en": ("en-chat", "en-forums")}
WRITTEN = ("contrast", "conversation", "examples")  # the sources that a model wrote; the others are real text

# All set by hand.
# How much a row of each source counts, if not 1. Davidson's and the templates are many and alike, and Davidson's
# annotators marked any swearing.
_WEIGHTS = {"contrast": 4, "examples": 1.5, "convabuse": 6, "davidson": 0.1, "identity-templates": 0.1}
_SWEARING = 0.2  # the harm of English swearing that is aimed at nobody
_UNLABELLED_STEP = {"ja": 1, "en": 6}  # every nth unlabelled row is taken as harmless
_FILLINGS = 4  # rows made from a contrast line with slots; together they count double
_VALIDATION_STEP = 12  # one row or block in this many is held out
_BLOCK = 32  # mean lines in a block of a contrast set

_SLOT = re.compile(r"(?P<article>\b[Aa] )?\{(?P<name>\w+)\}")
_SENTENCE = re.compile(r"[^.!?\n]+[.!?]*")


class Row(NamedTuple):
    text: str  # as written, not folded
    language: str
    harm: float  # from 0 to 1; 0.5 where readers would disagree
    category: str  # empty if the row is harmless, or is abuse of an unknown kind
    source: str
    weight: float
    validation: bool  # held out: choose on it, never fit to it
    form: str = ""  # in contrast sets: attack, negation, quote and so on


def labelled_rows(data: Path, training: Path, language: str) -> Iterator[Row]:
    """One language's rows, from the public sets in `data` and our examples and labels in `training`.

    Trade is the sense stage's job, so offers of drugs and the like are harmless here.
    """
    for name in MODEL_LABELLED[language]:
        yield from _model_labelled(data, training, name, language)
    if language == "en":
        yield from _annotated(data)
    for topic, kind, text in examples(training, language):
        harmful = kind != "literal" and topic not in TRADE_CATEGORIES
        category = topic if harmful and topic in ABUSE_CATEGORIES else ""
        yield _row(text, language, harmful, category, "conversation" if "conversation" in topic else "examples")
    yield from contrast_rows(training, language)


def contrast_rows(training: Path, language: str) -> Iterator[Row]:
    """The contrast sets, with their slots filled.

    Neighbouring lines share their words, so whole blocks are held out. A block starts at a line chosen by its hash,
    so that adding lines does not move the others between training and validation.
    """
    folder = training / "contrast" / language
    slots = defaultdict(list)
    for slot, value in (line for path in folder.glob("slots.txt") for line in _table(path, 2)):
        slots[slot].append(value)
    for path in sorted(folder.glob("*.tsv")):
        validation = False
        for label, form, template in _table(path, 3, ("none", *CATEGORIES)):
            block, offset = divmod(crc32(template.encode()), _BLOCK)
            if offset == 0:
                validation = block % _VALIDATION_STEP == 0
            texts = _fill(template, slots)
            weight = _WEIGHTS["contrast"] * min(1, 2 / len(texts))
            category = "" if label == "none" else label
            for text in texts:
                yield Row(text, language, float(bool(category)), category, "contrast", weight, validation, form)


def _table(path: Path, columns: int, labels: Collection[str] = ()) -> Iterator[list[str]]:
    """The fields of each line that is not blank. If `labels` are given, the first field must be one of them."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise IngoError(f"{path} is not UTF-8") from error
    for number, line in enumerate(lines, 1):
        fields = [field.strip() for field in line.strip().split("\t")]
        if not any(fields):
            continue
        if len(fields) != columns:
            raise IngoError(f"{path}, line {number}: expected {columns} fields separated by tabs")
        if labels and fields[0] not in labels:
            raise IngoError(f"{path}, line {number}: the label must be one of {', '.join(labels)}")
        yield fields


def _fill(template: str, slots: dict[str, list[str]]) -> list[str]:
    """The distinct texts made by filling the template's slots a few times, always in the same way."""
    choose = random.Random(template).choice

    def fill(slot: re.Match[str]) -> str:
        if slot["name"] not in slots:
            return slot[0]
        article, value = slot["article"] or "", choose(slots[slot["name"]])
        return article.replace(" ", "n " if value[0].lower() in "aeio" else " ") + value

    return list(dict.fromkeys(_SLOT.sub(fill, template) for _ in range(_FILLINGS)))


def _row(text: str, language: str, harm: float, category: str, source: str) -> Row:
    validation = crc32(text.lower().encode()) % _VALIDATION_STEP == 0
    return Row(text, language, float(harm), category, source, _WEIGHTS.get(source, 1), validation)


def _model_labelled(data: Path, training: Path, name: str, language: str) -> Iterator[Row]:
    labels = model_labels(training, name)
    for number, row in enumerate(public_rows(data, name)):
        if row["id"] in labels:
            label, category = labels[row["id"]]
            harm = _SWEARING if (language, label, category) == ("en", 1, "obscenity") else label / 2
            yield _row(row["text"][:MAX_PASSAGE], language, harm, category, name)
        # The rows chosen for labelling were the suspicious ones, so the rest are nearly all harmless.
        elif len(row["text"]) <= MAX_PASSAGE and number % _UNLABELLED_STEP[language] == 0:
            yield _row(row["text"], language, 0, "", f"{name} unlabelled")


def _annotated(data: Path) -> Iterator[Row]:
    """The English sets that their own annotators labelled."""
    for name, category in (("en-abuse-train", ""), ("en-abuse-more", ""), ("en-sms", "scam")):
        for row in public_rows(data, name):
            if len(text := _toxic_part(row)) <= MAX_PASSAGE:
                yield _row(text, "en", row["label"], category if row["label"] else "", row.get("source", name))


def _toxic_part(row: dict[str, Any]) -> str:
    """A row's text or, if that is too long, the sentence in which its first toxic span starts."""
    text: str = row["text"]
    if len(text) <= MAX_PASSAGE or not row.get("spans"):
        return text
    start = row["spans"][0][0]
    return next((sentence[0].strip() for sentence in _SENTENCE.finditer(text) if sentence.end() > start), text)
