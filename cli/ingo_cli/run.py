"""ingo run"""

import logging
import signal
from contextlib import suppress

from ingo_cli.common import Config, NoEncoder
from ingo_lexicon.errors import IngoError

NO_TOKEN = "No token is set. Set INGO_DISCORD_TOKEN, or INGO_SLACK_BOT_TOKEN and INGO_SLACK_APP_TOKEN: see `ingo init`."


def run(config: Config = None, no_encoder: NoEncoder = False) -> None:
    """Run the bot on every platform that has a token, until Ctrl-C or SIGTERM.

    Tokens come from the environment or ingo.toml. `ingo init` writes that file, and `ingo doctor` checks it.
    """
    import asyncio

    from ingo_bot.bot import Bot
    from ingo_bot.hooks import Plugins
    from ingo_bot.interpreter import tune_for_latency
    from ingo_bot.settings import load_settings

    settings, plugins = load_settings(config, no_encoder=no_encoder), Plugins()
    if not (platforms := plugins.platforms(settings)):
        raise IngoError(NO_TOKEN)
    for package in ("ingo_bot", "ingo_plugins"):  # never the libraries', which can log messages and tokens
        logging.getLogger(package).setLevel(logging.INFO)

    async def serve() -> None:
        stopping, loop = asyncio.Event(), asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stopping.set))
        async with Bot(settings, platforms, plugins=plugins) as bot:
            tune_for_latency()
            running, stopped = asyncio.create_task(bot.run()), asyncio.create_task(stopping.wait())
            stopped.add_done_callback(lambda _: running.cancel())
            with suppress(asyncio.CancelledError):
                await running

    asyncio.run(serve())
