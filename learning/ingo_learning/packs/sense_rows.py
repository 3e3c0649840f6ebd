"""The messages that the packs' peripheral-word dictionary learns from, and what each says of its terms."""

from collections.abc import Iterator
from pathlib import Path

from ingo_learning.packs.labelled import contrast_rows
from ingo_learning.packs.sources import MENTIONS, examples, model_labels, public_rows
from ingo_lexicon.categories import ABUSE_CATEGORIES, CATEGORIES, TRADE_CATEGORIES
from ingo_lexicon.languages import LANGUAGES
from ingo_lexicon.matching.entries import Hit
from ingo_lexicon.packs import pack_matcher
from ingo_lexicon.text.folding import fold

INVENTED, CONTRAST, FORUMS, TWEETS = "invented", "contrast", "en-forums", "davidson"
ABUSIVE = frozenset(ABUSE_CATEGORIES)
_TOXIC = 2


class Row:
    """`coded` holds the categories whose terms are coded here, and `unsure` those of which the label says nothing."""

    def __init__(
        self,
        source: str,
        text: str,
        coded: frozenset[str] = frozenset(),
        unsure: frozenset[str] = frozenset(),
        offer: bool = False,
        group: str | None = None,
    ) -> None:
        self.source, self.text, self.coded, self.unsure, self.offer = source, text, coded, unsure, offer
        self.group = group or text  # rows of one group are held out together
        self.hits: list[Hit] = pack_matcher().find(fold(text))


def read_rows(data: Path, training: Path) -> list[Row]:
    return [*invented_rows(training), *contrasts(training), *public(data, training)]


def invented_rows(training: Path) -> Iterator[Row]:
    for language in LANGUAGES:
        for topic, label, text in examples(training, language):
            if label == "literal":
                yield Row(INVENTED, text)
            elif topic in CATEGORIES:
                related = ABUSIVE if topic in ABUSIVE else frozenset(CATEGORIES)
                yield Row(INVENTED, text, frozenset([topic]), related - {topic}, label == "offer")


def contrasts(training: Path) -> Iterator[Row]:
    """The contrast sets' training rows. A quoted or negated insult keeps its sense, so it says nothing of it."""
    for language in LANGUAGES:
        for row in (row for row in contrast_rows(training, language) if not row.validation):
            if row.category in ABUSIVE:
                yield Row(CONTRAST, row.text, frozenset([row.category]), frozenset(CATEGORIES) - {row.category})
            elif row.category == "welfare" or not (row.category or row.form in MENTIONS):
                yield Row(CONTRAST, row.text, unsure=frozenset(TRADE_CATEGORIES if row.category else ()))


def public(data: Path, training: Path) -> Iterator[Row]:
    for row in public_rows(data, FORUMS):
        coded, unsure = (frozenset(["drugs"]), ABUSIVE) if row["label"] else (frozenset(), frozenset())
        yield Row(FORUMS, row["text"], coded, unsure, group=row["channel"])
    for row in public_rows(data, "en-abuse-train"):
        # Tweets speak of drugs as often as not.
        unsure = frozenset(["drugs", "solicitation"] if row["source"] == TWEETS else [])
        coded = frozenset(["insult", "hate", "obscenity"] if row["label"] else [])
        yield Row(row["source"], row["text"], coded, unsure | (ABUSIVE - coded if coded else frozenset()))
    for row in public_rows(data, "en-chat"):
        yield Row("en-chat", row["text"])
    for name in ("ja-board", "ja-slack"):
        labels = model_labels(training, name)
        for row in public_rows(data, name):
            label, category = labels.get(row["id"], (0, ""))
            coded = frozenset([category, "insult"] if label == _TOXIC else [])
            yield Row(name, row["text"], coded, ABUSIVE - coded if label else frozenset())
