"""ingo demo"""

import os
from typing import Annotated

import typer

from ingo_bot.events import Language
from ingo_cli.common import NoEncoder, choose_encoder


def demo(
    language: Annotated[
        Language | None, typer.Option(help="Of the sample and the cards. By default, your system's.")
    ] = None,
    no_encoder: NoEncoder = False,
) -> None:
    """Watch ingo find a new codeword in an invented chat, in under a minute. It needs no token, and keeps nothing."""
    import asyncio

    from ingo_cli.tour import Tour

    system = os.environ.get("LC_ALL") or os.environ.get("LANG", "")
    asyncio.run(
        Tour(language or ("ja" if system.startswith("ja") else "en"), encoder=choose_encoder(no_encoder)).give()
    )
