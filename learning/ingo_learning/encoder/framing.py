"""More contrast rows for the encoder: the same abuse inside words that object to it, report it or stand by it."""

import random
from collections.abc import Iterable, Iterator
from pathlib import Path

from ingo_learning.packs.labelled import Row
from ingo_lexicon.categories import ABUSE_CATEGORIES
from ingo_lexicon.languages import LANGUAGES

# Set by hand.
_WEIGHT = 9  # high, as the sampler takes a repeated frame for an easy row
_ATTACK_SHARE = 0.6  # of the framed rows, those that also get a harmful twin


def framed_rows(rows: Iterable[Row], training: Path, language: str) -> Iterator[Row]:
    """Put each short, plainly abusive contrast row in frames from the language's frames.txt (`form`, tab, frame)."""
    path, rng = training / "contrast" / language / "frames.txt", random.Random(0)
    frames = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
    attacks, mentions = ([frame for frame in frames if (frame[0] == "attack") == wanted] for wanted in (True, False))
    for row in rows:
        if (
            row.form == "attack"
            and row.category in ABUSE_CATEGORIES
            and len(row.text) <= LANGUAGES[language].typical_length
        ):
            text, (form, frame) = row.text.rstrip(".。"), rng.choice(mentions)
            yield row._replace(text=frame.format(text), harm=0.0, category="", form=form, weight=_WEIGHT)
            if rng.random() < _ATTACK_SHARE:
                yield row._replace(text=rng.choice(attacks)[1].format(text), weight=_WEIGHT)
