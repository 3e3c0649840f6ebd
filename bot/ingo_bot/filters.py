"""The one place where the bot and the commands build a filter."""

import logging
from collections.abc import Iterable
from pathlib import Path

from ingo_bot.hooks import Plugins, installed_plugins
from ingo_filter import Filter, Model, Term
from ingo_filter.filter import load_encoder
from ingo_lexicon.errors import IngoError

log = logging.getLogger(__name__)


def build_filter(
    terms: Iterable[Term] = (),
    *,
    packs: bool = True,
    encoder: bool | Path = False,
    model: Model | None = None,
    plugins: Plugins | None = None,
) -> Filter:
    """A filter with the detectors and stages of `plugins`, or else of the installed ones."""
    plugins = plugins or installed_plugins()
    detectors, stages = plugins.detectors(), plugins.stages()
    return Filter(terms, packs=packs, encoder=encoder, model=model, detectors=detectors, stages=stages)


def available_encoder(setting: bool | Path) -> bool | Path:
    """Load the encoder and return the setting; if it cannot be had, log one line and return False."""
    if setting:
        try:
            load_encoder(setting)
        except IngoError as error:
            log.warning("going on with the quick model alone: %s", error)
            return False
    return setting
