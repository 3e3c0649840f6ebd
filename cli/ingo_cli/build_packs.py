"""ingo build-packs"""

from pathlib import Path
from typing import Annotated

import typer

from ingo_cli.common import err, progress_bars


def build_packs(
    data: Annotated[
        Path, typer.Argument(metavar="DATA", help="The folder of public data sets.", exists=True, file_okay=False)
    ],
    training: Annotated[
        Path, typer.Option(metavar="DIR", help="The examples and labels.", exists=True, file_okay=False)
    ] = Path("learning/training"),
) -> None:
    """Rebuild the packs' learned weights in place, from a checkout. docs/detection.md lists the data sets."""
    from ingo_learning.packs.harm import build_harm
    from ingo_learning.packs.senses import build_senses
    from ingo_learning.packs.vocabulary import build_vocabulary
    from ingo_lexicon.packs import FOLDER

    with progress_bars() as progress:
        for stage, build in (("Vocabulary", build_vocabulary), ("Senses", build_senses), ("Harm", build_harm)):
            progress(stage, 0, 0)
            build(data, training, FOLDER)
            progress(stage, 1, 1)
    err.print(f"Wrote the weights in {FOLDER}")
