"""ingo backup"""

from pathlib import Path
from typing import Annotated

import typer

from ingo_cli.common import Config, err


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to write, which must not exist yet.")],
    config: Config = None,
) -> None:
    """Copy the bot's database to one file. It is safe while the bot runs.

    Example: ingo backup monday.db
    """
    import ingo_bot.backup
    from ingo_bot.settings import load_settings
    from ingo_bot.store.keys import key_path

    settings = load_settings(config)
    ingo_bot.backup.backup(settings, file)
    key = "INGO_KEY" if settings.key else key_path(settings)
    err.print(
        f"Wrote {file}. It cannot be restored without the key, so keep a copy of {key} elsewhere.", soft_wrap=True
    )
