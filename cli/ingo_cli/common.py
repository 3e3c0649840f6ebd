"""Options and output that several commands share."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from ingo_lexicon.terms import Mode, Term

Lexicon = Annotated[Path | None, typer.Option("--lexicon", metavar="FILE", help="Your own terms: term,category,mode.")]
NoPacks = Annotated[bool, typer.Option("--no-packs", help="Leave out the built-in terms and harm models.")]
ModelFolder = Annotated[Path | None, typer.Option("--model", metavar="DIR", help="A model from `ingo learn --out`.")]
NoEncoder = Annotated[bool, typer.Option("--no-encoder", help="Use the quick model alone.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
Config = Annotated[Path | None, typer.Option("--config", metavar="FILE", help="Settings; ingo.toml by default.")]

# With markup and emoji codes off, members' text stays text.
out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The same length, on one line, and with nothing that a terminal would obey."""
    return _CONTROL.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


def marked(text: str, spans: Iterable[tuple[int, int]]) -> Text:
    """A member's text with the spans in 【brackets】, which survive a pipe, and in colour."""
    line, result, done = printable(text), Text(), 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if end > done:
            result.append(line[done:start]).append(f"【{line[max(start, done) : end]}】", "bold red")
            done = end
    return result.append(line[done:])


def spares_encoder(terms: Iterable[Term], no_packs: bool) -> bool:
    """Whether a filter has no work for the encoder: without the packs, it judges only `context` terms."""
    return no_packs and all(term.mode is not Mode.CONTEXT for term in terms)


def choose_encoder(no_encoder: bool, config: Path | None = None) -> bool | Path:
    """The `encoder` argument for a filter: as the settings say, unless it is switched off or cannot be had."""
    if no_encoder:
        return False
    from ingo_bot.filters import available_encoder
    from ingo_bot.settings import load_settings

    return available_encoder(load_settings(config).encoder)


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int], None]]:
    """Yield a function of (stage, done, total) that draws one bar a stage on a terminal. A total of 0 is unknown."""
    from rich.progress import Progress, TaskID

    tasks: dict[str, TaskID] = {}
    with Progress(console=err, transient=True, redirect_stdout=False, disable=not err.is_terminal) as bars:

        def report(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = bars.add_task(stage, total=None)
            bars.update(tasks[stage], completed=done, total=total or None)

        yield report
