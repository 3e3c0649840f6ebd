"""Count the English vocabulary, by which the matcher tells glued and split terms from real words."""

import re
from collections import Counter
from pathlib import Path

from ingo_learning.packs.sources import public_rows
from ingo_lexicon.text.vocabulary import FILE

_WORD = re.compile(r"(?<![\w'/.])[a-z]+(?![\w/])")  # not a part of a link or a contraction
_MIN_PARAGRAPHS = 3  # set by hand; most rarer strings are typing errors


def build_vocabulary(data: Path, training: Path, out: Path) -> None:
    """Write the words of the forums' train rows, commonest first."""
    counts = Counter(word for row in public_rows(data, "en-forums") for word in set(_WORD.findall(row["text"].lower())))
    words = sorted((word for word, count in counts.items() if count >= _MIN_PARAGRAPHS), key=lambda w: (-counts[w], w))
    (out / "en" / FILE.name).write_text("\n".join(words) + "\n", encoding="utf-8")
