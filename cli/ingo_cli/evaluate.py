"""ingo evaluate"""

import json
from collections.abc import Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Annotated

import typer

from ingo_cli.common import AsJson, Config, Lexicon, ModelFolder, NoEncoder, NoPacks, choose_encoder, out, progress_bars
from ingo_cli.inputs import load_lexicon, open_messages, with_read_options
from ingo_filter import Message
from ingo_learning.results import Progress
from ingo_learning.workers import collect_less, open_executor
from ingo_lexicon.errors import IngoError
from ingo_plugins.readers import ReadOptions
from ingo_plugins.scanning import FilterSpec, scan_in_batches


@with_read_options
def evaluate(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Messages with a `label`: 1 for harmful, 0 for not.", allow_dash=True)
    ],
    lexicon: Lexicon = None,
    no_packs: NoPacks = False,
    no_encoder: NoEncoder = False,
    model: ModelFolder = None,
    against_lexicon: Annotated[Path | None, typer.Option(metavar="FILE", help="Compare with this lexicon.")] = None,
    against_model: Annotated[Path | None, typer.Option(metavar="DIR", help="Compare with this model.")] = None,
    seeds: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="Measure polarity alone, with this lexicon's words as seeds. Give two to compare them."
        ),
    ] = None,
    corpus: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The messages that polarity is counted in; FILE by default.")
    ] = None,
    as_json: AsJson = False,
    config: Config = None,
    *,
    reading: ReadOptions,
) -> None:
    """Give precision, recall and F1 on a labelled file, and compare two lexicons, models or seed sets.

    Intervals are 95%. A comparison uses McNemar's exact test. Polarity alone has no threshold, so it flags as many
    messages as are labelled harmful.

    Example: ingo evaluate labelled.csv --model old --against-model new
    """
    from ingo_learning.evaluation import flag_highest, mcnemar, measure
    from ingo_learning.methods.polarity import polarities

    if seeds and (len(seeds) > 2 or any([lexicon, model, against_lexicon, against_model])):
        raise IngoError("--seeds takes one or two files, and goes with no lexicon or model")
    if corpus and not seeds:
        raise IngoError("--corpus is for measuring --seeds")
    collect_less()
    with open_messages(file, reading) as opened:
        rows = [(record.message, bool(record.label)) for record in opened.records(labelled=True)]
    if not rows:
        raise IngoError(f"{file} has no messages")
    messages, labels = [message for message, _ in rows], [label for _, label in rows]
    with progress_bars() as progress:
        if seeds:
            counted = messages
            if corpus:
                from ingo_bot.settings import load_settings

                with open_messages(corpus, reading._replace(columns={}, sheet="")) as opened:  # those describe FILE
                    opened.check_may_learn(load_settings(config).discord_training_permission)
                    counted = list(opened.messages())
            runs = [flag_highest(polarities(messages, counted, load_lexicon(path)), sum(labels)) for path in seeds]
        else:
            choices = [(lexicon, model)]
            if against_lexicon or against_model:
                choices.append((against_lexicon or lexicon, against_model or model))
            encoder = choose_encoder(no_encoder, config)
            specs = [
                FilterSpec.of(load_lexicon(terms), folder, packs=not no_packs, encoder=encoder)
                for terms, folder in choices
            ]
            with open_executor() as executor:
                runs = [_flags(messages, spec, executor, progress) for spec in specs]

    qualities = [measure(labels, flags) for flags in runs]
    comparison = mcnemar(labels, *runs) if len(runs) == 2 else None
    if as_json:
        results = [quality._asdict() for quality in qualities]
        print(json.dumps({"messages": len(rows), "results": results, "mcnemar": comparison and comparison._asdict()}))
        return
    out.print(f"{len(rows):,} messages, {sum(labels):,} of them harmful")
    for name, quality in zip(("First", "Second") if comparison else ("Result",), qualities, strict=True):
        out.print(
            f"\n{name}: {quality.caught:,} caught, {quality.missed:,} missed, {quality.false_alarms:,} false alarms"
        )
        out.print(f"  precision {quality.precision}\n  recall    {quality.recall}\n  F1        {quality.f1}")
    if comparison:
        first, second, p_value = comparison
        finding = (
            f"the {'first' if first > second else 'second'} is better" if p_value < 0.05 else "no clear difference"
        )
        out.print(
            f"\nOnly the first is right on {first:,}, only the second on {second:,}.\np = {p_value:.3g}: {finding}."
        )


def _flags(messages: Sequence[Message], spec: FilterSpec, executor: Executor, progress: Progress) -> list[bool]:
    flags: list[bool] = []
    for batch, _, flagged in scan_in_batches(messages, spec, executor):
        flags += (place in flagged for place in range(len(batch)))
        progress("Judging", len(flags), len(messages))
    return flags
