"""Chooses and varies the rows of each round of training, so that CPU time goes where it teaches most."""

import random
import re
from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import Pipeline, make_pipeline

from ingo_filter.encoder.tokenizer import Tokenizer
from ingo_filter.stages.segment import passage_text
from ingo_learning.packs.labelled import Row

# All set by hand.
_EASY = 0.12  # added to each row's difficulty, which is from 0 to 1, so that easy rows are seen too
_EASY_CHAT = 0.3  # the same for the sources of ordinary chat, on which false alarms cost most
_CHAT = ("conversation", "en-chat", "en-chat unlabelled")
_SHORT = 16  # tokens in the longest innocent sentence that is added to a row
_NEIGHBOURS = 4  # consecutive rows that stay together, so that a batch holds both sides of a contrast
_SENTENCE_SHARE, _FACE_SHARE, _MENTION_SHARE, _PUNCTUATION_SHARE, _MISSPELT_SHARE = 0.08, 0.04, 0.04, 0.3, 0.1

_FACES = ("(^^)", "m(_ _)m", "orz", ":)", ":(", ":D", "xD", "<3", "😂", "😊", "🙏", "👍", "💀", "😭", "🔥", "✨")
_MENTIONS = ("@alex", "@mika_22", "@user", "@たろう", "@kenji", "<@80351110224678912>", "<@U02AB3CDE>", ">>12")
_ENDINGS = {"en": ("", ".", ".", "!", "..."), "ja": ("", "。", "。", "！", "…")}
_LEET = str.maketrans("aeio", "4310")
_WORD = re.compile("[A-Za-z]{4,}")


class Sampler:
    """Draws rows in proportion to their weight and difficulty, and short ones more often."""

    def __init__(self, rows: Sequence[Row], tokenizer: Tokenizer) -> None:
        self._rows = rows
        tokens = [tokenizer.ids(passage_text(row.text)) for row in rows]
        lengths = np.array([len(ids) + 2 for ids in tokens])
        weights = np.array([row.weight for row in rows])
        floors = np.array([_EASY_CHAT if row.source in _CHAT else _EASY for row in rows])
        rates = weights * (floors + _difficulty(rows, tokens)) / np.sqrt(lengths)
        self._rates = rates / (rates @ lengths)
        self._innocent: dict[str, list[str]] = {}
        for row, length in zip(rows, lengths, strict=True):
            if not row.harm and length <= _SHORT:
                self._innocent.setdefault(row.language, []).append(row.text)

    def draw(self, tokens: int, seed: int) -> Iterator[Row]:
        """Augmented rows, in random order, that came to about `tokens` tokens before augmentation."""
        rng = random.Random(seed)
        expected = self._rates * tokens
        counts = (expected + np.random.default_rng(seed).random(len(expected))).astype(int)
        groups: dict[tuple[int, int], list[Row]] = {}
        for at in np.flatnonzero(counts).tolist():
            for copy in range(counts[at]):
                groups.setdefault((at // _NEIGHBOURS, copy), []).append(self._rows[at])
        for group in rng.sample(list(groups.values()), len(groups)):
            for row in group:
                yield row._replace(text=augment(row.text, row.language, self._innocent[row.language], rng))


def augment(text: str, language: str, innocent: Sequence[str], rng: random.Random) -> str:
    """The text with, by chance, changes that must not move its score."""
    if language == "en" and rng.random() < _MISSPELT_SHARE:
        text = _misspell(text, rng)
    if rng.random() < _PUNCTUATION_SHARE and not text.endswith(("?", "？")):
        text = text.rstrip(".。!！ ") + rng.choice(_ENDINGS[language])
    extras = (
        (_SENTENCE_SHARE, innocent),
        (_SENTENCE_SHARE, innocent),
        (_FACE_SHARE, _FACES),
        (_MENTION_SHARE, _MENTIONS),
    )
    for share, additions in extras:
        if rng.random() < share:
            text = " ".join(rng.sample((text, rng.choice(additions)), 2))
    return text


def _misspell(text: str, rng: random.Random) -> str:
    """The text with a typo or a disguise in one word."""
    words = list(_WORD.finditer(text))
    if not words:
        return text
    found = rng.choice(words)
    word, at = found[0], rng.randrange(1, len(found[0]) - 2)
    head, first, second, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
    typos = (second, second + first, first * 2 + second, f"*{second}", f"{first} {second}")
    spellings = (*(head + typo + tail for typo in typos), word.translate(_LEET), " ".join(word))
    return text[: found.start()] + rng.choice(spellings) + text[found.end() :]


def bag_of_tokens() -> Pipeline:
    """A cheap classifier of token id lists, yet to be fitted, with which to find the rows worth the encoder's time."""
    regression = LogisticRegression(C=0.3, solver="liblinear", dual=True, tol=0.1, random_state=0)
    return make_pipeline(CountVectorizer(analyzer=set), regression)


def _difficulty(rows: Sequence[Row], tokens: Sequence[list[int]]) -> np.ndarray:
    """Each row's error under a bag of tokens that has not seen it."""
    harm, folds = np.array([row.harm for row in rows]), KFold(3, shuffle=True, random_state=0)
    predicted = cross_val_predict(bag_of_tokens(), tokens, harm >= 0.5, cv=folds, method="predict_proba")
    errors: np.ndarray = np.abs(predicted[:, 1] - harm)
    return errors
