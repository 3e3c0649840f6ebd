"""The one place where the bot and the commands build a filter."""

from collections.abc import Iterable

from ingo_bot.hooks import Plugins, installed_plugins
from ingo_filter import Filter, Model, Term


def build_filter(
    terms: Iterable[Term] = (), *, packs: bool = True, model: Model | None = None, plugins: Plugins | None = None
) -> Filter:
    """A filter with the detectors and stages of `plugins`, or else of the installed ones."""
    plugins = plugins or installed_plugins()
    return Filter(terms, packs=packs, model=model, detectors=plugins.detectors(), stages=plugins.stages())
