"""ingo chat"""

from contextlib import suppress
from typing import Annotated

import typer

from ingo_cli.common import Config, NoEncoder, out


def chat(
    config: Config = None,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start from nothing, and keep nothing.")] = False,
    no_encoder: NoEncoder = False,
) -> None:
    """Talk to the real bot in this terminal, as a member or a moderator. It needs no token.

    The chat's terms and cases are kept between visits, apart from those of `ingo run`.
    """
    import asyncio
    from pathlib import Path
    from tempfile import TemporaryDirectory

    from ingo_bot.settings import load_settings
    from ingo_plugins.terminal.chat import converse

    settings = load_settings(config, no_encoder=no_encoder)
    with TemporaryDirectory() as scratch, suppress(KeyboardInterrupt):
        asyncio.run(converse(settings, Path(scratch) if fresh else settings.data_dir / "chat", out))
