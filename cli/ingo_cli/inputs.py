"""Options of the commands that read messages from a file."""

from pathlib import Path
from typing import Annotated

import typer

from ingo_plugins.readers import DateOrder

FILE_HELP = "Text, CSV, TSV or JSON Lines (gzipped too), a Slack or Discord export, or - for standard input."

MessageFile = Annotated[Path, typer.Argument(metavar="FILE", help=FILE_HELP, allow_dash=True)]
Dates = Annotated[DateOrder | None, typer.Option("--dates", help="How to read a date such as 01/02/2024.")]
Cluster = Annotated[
    str | None,
    typer.Option("--cluster", metavar="ADDRESS", envvar="INGO_CLUSTER", help="A Dask scheduler, to work there."),
]
