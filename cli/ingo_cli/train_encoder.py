"""ingo train-encoder"""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from ingo_cli.common import err, out, progress_bars
from ingo_lexicon.errors import IngoError


def train_encoder(
    data: Annotated[
        Path, typer.Argument(metavar="DATA", help="The folder of public data sets.", exists=True, file_okay=False)
    ],
    folder: Annotated[
        Path, typer.Option("--out", metavar="DIR", help="Where the adapter and the training state go.", file_okay=False)
    ] = Path("encoder"),
    training: Annotated[
        Path, typer.Option(metavar="DIR", help="The examples and labels.", exists=True, file_okay=False)
    ] = Path("learning/training"),
    rounds: Annotated[int, typer.Option(min=1, metavar="N", help="Rounds in all, of a few minutes each.")] = 28,
    base: Annotated[
        Path | None, typer.Option(metavar="DIR", help="XLM-R's files, instead of downloading them.", file_okay=False)
    ] = None,
) -> None:
    """Train the encoder's adapter, from a checkout. Run it again to resume. See docs/encoder.md."""
    if not find_spec("torch"):
        raise IngoError("training needs PyTorch; in the checkout, run: pip install '.[train]'")

    from rich.table import Table

    from ingo_learning.encoder.framing import framed_rows
    from ingo_learning.encoder.train import train_adapter
    from ingo_learning.packs.labelled import MODEL_LABELLED, labelled_rows

    rows = []
    for language in MODEL_LABELLED:
        labelled = list(labelled_rows(data, training, language))
        rows += [*labelled, *framed_rows(labelled, training, language)]
    with progress_bars() as progress:
        results = train_adapter(rows, folder, rounds, progress, base)
    table = Table("Language", "Validation rows", "Label", "Rows", "Flagged", box=None)
    for result in results:
        label = "harmful" if result.harmful else "harmless"
        table.add_row(result.language, result.group, label, str(result.rows), f"{result.flagged:.1%}")
    out.print(table)
    err.print(f"Wrote the adapter in {folder}")
