"""The plugins that commands on files use."""

from functools import cache

from ingo_bot.hooks import Plugins


@cache
def installed_plugins() -> Plugins:
    """Loaded once, so that a broken one is reported once."""
    return Plugins()
