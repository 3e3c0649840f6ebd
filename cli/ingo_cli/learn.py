"""ingo learn"""

import heapq
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import orjson
import typer
from rich.text import Text

from ingo_cli.common import (
    AsJson,
    Config,
    Lexicon,
    NoEncoder,
    NoPacks,
    choose_encoder,
    err,
    marked,
    out,
    printable,
    progress_bars,
)
from ingo_cli.inputs import Cluster, MessageFile, load_lexicon, open_messages, with_read_options
from ingo_filter import Filter
from ingo_learning.results import Suggestion
from ingo_learning.workers import cores, open_executor
from ingo_lexicon.errors import IngoError
from ingo_lexicon.message import Message
from ingo_lexicon.terms import Term
from ingo_plugins.readers import ReadOptions

if TYPE_CHECKING:
    from ingo_bot.backtest import Backtest

MAX_BACKTESTED = 200_000


class Method(StrEnum):
    DEFAULT = "default"
    HADA = "hada"
    NOUNS = "nouns"


class Show(StrEnum):
    CODEWORDS = "codewords"
    RELATED = "related"
    SEEDS = "seeds"


class _Latest:
    """Keeps the newest of the messages that pass. An export may be ordered by channel, so times decide, if any."""

    def __init__(self) -> None:
        self._heap: list[tuple[float, int, Message]] = []

    def watch(self, messages: Iterable[Message]) -> Iterator[Message]:
        for place, message in enumerate(messages):
            keep = heapq.heappush if place < MAX_BACKTESTED else heapq.heappushpop
            keep(self._heap, (message.time.timestamp() if message.time else 0, place, message))
            yield message

    def in_order(self) -> list[Message]:
        return [message for _, _, message in sorted(self._heap, key=lambda kept: kept[1])]


@with_read_options
def learn(
    file: MessageFile,
    lexicon: Lexicon = None,
    no_packs: NoPacks = False,
    top: Annotated[int, typer.Option(metavar="N", min=1, help="How many words to list.")] = 20,
    show: Annotated[
        Show, typer.Option(help="List codewords, the words that go with them, or proposed polarity seeds.")
    ] = Show.CODEWORDS,
    method: Annotated[Method, typer.Option(help="Ours, that of Hada and others, or their baseline.")] = Method.DEFAULT,
    frozen: Annotated[
        bool, typer.Option("--frozen", help="Fit nothing to the messages. Discord exports need no permission then.")
    ] = False,
    no_encoder: NoEncoder = False,
    folder: Annotated[
        Path | None, typer.Option("--out", metavar="DIR", file_okay=False, help="Write a model for `scan --model`.")
    ] = None,
    send: Annotated[
        str | None, typer.Option(metavar="COMMUNITY", help="Put the suggestions and model in this community's queue.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="The same input and seed give the same list.")] = 0,
    as_json: AsJson = False,
    cluster: Cluster = None,
    config: Config = None,
    *,
    reading: ReadOptions,
) -> None:
    """Find new codewords in a file of messages, starting from the known ones.

    Example: ingo learn slack-export.zip --lexicon ours.csv --out model
    """
    from ingo_bot.backtest import backtest
    from ingo_bot.settings import load_settings
    from ingo_bot.store.database import open_records
    from ingo_filter.encoder import set_threads
    from ingo_learning import run

    if frozen and folder:
        raise IngoError("--frozen fits no model, so there is nothing for --out to write")
    settings, own = load_settings(config), load_lexicon(lexicon)
    terms = Filter(own, packs=not no_packs).terms
    if folder:
        folder.mkdir(parents=True, exist_ok=True)  # fail before the long work, not after it
    if send:
        with open_records(settings, send) as records:
            send = records.community
    latest, encoder = _Latest(), choose_encoder(no_encoder or method != Method.DEFAULT, config)
    set_threads(cores())
    workers = open_executor(cluster or settings.cluster)
    with open_messages(file, reading) as opened, progress_bars() as progress:
        if not frozen:
            opened.check_may_learn(settings.discord_training_permission)
        learned = run.learn(
            latest.watch(opened.messages()),
            terms,
            top=top,
            method=method,
            frozen=frozen,
            encoder=encoder,
            seed=seed,
            progress=progress,
            workers=workers,
        )
    messages = latest.in_order()
    if learned.missing:
        err.print(f"Nothing to suggest: {learned.missing}.", soft_wrap=True)
    if folder:
        learned.model.save(folder)
    found = {Show.CODEWORDS: learned.suggestions, Show.RELATED: learned.related, Show.SEEDS: learned.seeds}[show]
    candidates = [Term(s.term, s.category, s.mode) for s in found if s.worth_review]
    tried = backtest(messages, candidates, own, learned.model, packs=not no_packs)
    (_print_json if as_json else _print_text)(found, {term.text: result for term, result in tried.items()})
    if send:
        from ingo_bot.services.learning.send import send_learned

        sent = send_learned(settings, send, learned, messages, frozen=frozen)
        outcome = "" if frozen else f" Model {sent.version}: {sent.outcome}."
        err.print(f"Sent {sent.suggestions} suggestions to {sent.community}.{outcome}")


def _print_json(found: Sequence[Suggestion], tried: dict[str, "Backtest"]) -> None:
    for suggestion in found:
        result = tried.get(suggestion.term)
        record = asdict(suggestion) | {"backtest": result and {"flagged": result.flagged, "days": result.days}}
        sys.stdout.buffer.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))


def _print_text(found: Sequence[Suggestion], tried: dict[str, "Backtest"]) -> None:
    from ingo_bot.views.parts import examples

    for rank, s in enumerate(found, 1):
        facts = [s.category, f"like {s.stands_for}" if s.stands_for else "", f"score {s.score:.1f}", f"{s.uses} uses"]
        facts += [f"{s.users} people" if s.users else ""]
        name = Text(printable(s.term), "bold" if s.worth_review else "")
        out.print(f"{rank:>3}", name, printable(f" {', '.join(filter(None, facts))}"), soft_wrap=True)
        if result := tried.get(s.term):
            flagged = f"{result.flagged:,} of {result.messages:,} messages"
            out.print(f"    Worth review. As `{s.mode}`, it would have flagged {flagged}.")
            for quote in examples(s.examples):
                out.print("     ", marked(quote.text, quote.marks), soft_wrap=True)
    err.print(f"{sum(s.worth_review for s in found)} of {len(found)} are worth review.")
