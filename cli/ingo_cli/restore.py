"""ingo restore"""

from pathlib import Path
from typing import Annotated

import typer

from ingo_cli.common import Config, err


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file from `ingo backup`.")],
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the database that is there.")] = False,
    config: Config = None,
) -> None:
    """Put a backup in place. It needs the backup's key, and changes nothing while a bot runs on the data folder.

    Example: ingo restore monday.db --replace
    """
    import ingo_bot.backup
    from ingo_bot.settings import load_settings

    settings = load_settings(config)
    ended = ingo_bot.backup.restore(settings, file, replace=replace)
    err.print(f"Restored {file} into {settings.data_dir}", soft_wrap=True)
    if ended:
        err.print(
            f"Collection is off in {', '.join(ended)}, so that nothing erased since the backup comes back. "
            "An admin can turn it on with /ingo collect on.",
            soft_wrap=True,
        )
