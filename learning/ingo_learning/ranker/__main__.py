"""`python -m ingo_learning.ranker DATA`: refit the weights and rewrite the examples that discovery ships with."""

import argparse
import csv
import random
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from ingo_filter.encoder import senses, set_threads
from ingo_filter.encoder.masked import MaskedModel
from ingo_learning.methods.discovery.ranker import WEIGHTS, rank
from ingo_learning.methods.discovery.seeds import STAND_INS
from ingo_learning.packs.sources import examples, public_rows
from ingo_learning.ranker.fitting import Task, fit_ranker, label, prepare, unfitted
from ingo_learning.ranker.planting import PlantedChat, plant
from ingo_learning.ranker.senses import fit_senses
from ingo_learning.workers import cores
from ingo_lexicon.categories import TRADE_CATEGORIES
from ingo_lexicon.languages import LANGUAGES
from ingo_lexicon.message import Message
from ingo_lexicon.packs import pack_matcher
from ingo_lexicon.text.folding import fold

_CHARACTERS, _HIDDEN = 2_000_000, 9  # of each chat; words of each topic
_TOPICS_READ = 3  # the first of each chat, which the encoder reads too
_BUDGET_SHARE = 0.2  # of the encoder's usual budget: more topics are worth more here than more of each
_STAND_INS = 120  # of each category in each language


def planted_chats(data: Path, training: Path) -> Iterator[PlantedChat]:
    """A chat for each public set of topics.toml, from its training rows. Drug forums are kept for testing."""
    for name, topics in tomllib.loads((training / "topics.toml").read_text(encoding="utf-8")).items():
        rows = [row for row in public_rows(data, name) if not row.get("label")]
        rows = rows[-_CHARACTERS * len(rows) // sum(len(row["text"]) for row in rows) :]
        yield plant([Message(r["text"], None, r.get("user"), r.get("channel")) for r in rows], topics, _HIDDEN, seed=0)


def fit_discovery(chats: list[PlantedChat], model: MaskedModel) -> dict[str, Any]:
    """Fit the cheap features' weights, have the encoder read what those rank best, and fit its weights too."""
    cases = []
    for chat in chats:
        search = prepare(chat, model)
        for topic in chat.topics:
            table, background = search.features.table(seeds := search.seeds(topic.name))
            cases.append((search, chat, topic, seeds, background, label(table, search, chat, topic)))
    ranker = fit_ranker([task for *_, task in cases])
    tasks = list[Task]()
    for search, chat, topic, seeds, background, task in cases:
        if topic not in chat.topics[:_TOPICS_READ]:
            continue
        [table] = search.rerank([(seeds, rank(task.table, ranker))], background, unfitted(task.table), _BUDGET_SHARE)
        tasks.append(label(table, search, chat, topic))
    return ranker | fit_ranker(tasks)


def stand_ins(training: Path) -> Iterator[tuple[str, str]]:
    """Yield (category, text) for a sample of our invented offers that have one term, of their own category."""
    for language in LANGUAGES:
        offers = [(topic, text) for topic, kind, text in examples(training, language) if kind == "offer"]
        for category in TRADE_CATEGORIES:
            texts = [text for topic, text in offers if topic == category]
            texts = [t for t in texts if [hit.term.category for hit in pack_matcher().find(fold(t))] == [category]]
            yield from ((category, text) for text in random.Random(0).sample(texts, min(len(texts), _STAND_INS)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public sets that docs/benchmarks.md names")
    parser.add_argument("--training", type=Path, default=Path("learning/training"))
    options = parser.parse_args()
    set_threads(cores())
    with STAND_INS.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([("category", "text"), *stand_ins(options.training)])
    chats, model = list(planted_chats(options.data, options.training)), MaskedModel()
    WEIGHTS.write_bytes(orjson.dumps(fit_discovery(chats, model), option=orjson.OPT_INDENT_2))
    senses.WEIGHTS.write_bytes(orjson.dumps(fit_senses(chats, model)))


if __name__ == "__main__":
    main()
