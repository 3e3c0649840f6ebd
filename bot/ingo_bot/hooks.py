"""The whole plugin contract. A plugin is a module in the entry-point group `ingo`; the built-ins are too."""

import logging
from collections.abc import Iterable
from functools import cache
from importlib.metadata import entry_points
from typing import TYPE_CHECKING, Any

import pluggy

from ingo_lexicon.errors import IngoError

if TYPE_CHECKING:
    from ingo_bot.platform import Platform
    from ingo_bot.settings import Settings

log = logging.getLogger(__name__)
hookspec = pluggy.HookspecMarker("ingo")
hookimpl = pluggy.HookimplMarker("ingo")


class Hooks:
    @hookspec
    def ingo_platforms(self, settings: "Settings") -> "Iterable[Platform] | None":
        """The chat services that these settings switch on. Raise IngoError for a wrong setting."""

    @hookspec
    def ingo_detectors(self) -> Iterable[Any] | None:
        """Detectors to run beside the filter's own."""

    @hookspec
    def ingo_stages(self) -> Iterable[Any] | None:
        """Stages to run after the detectors. Each takes a batch of readings, and may replace their findings."""

    @hookspec
    def ingo_readers(self) -> Iterable[Any] | None:
        """Readers of message files."""


class Plugins:
    """The installed plugins and any `extra` ones. One that raises is logged, kept in `failures` and left out."""

    def __init__(self, *extra: object, installed: bool = True) -> None:
        self.failures: list[str] = []
        self._manager = pluggy.PluginManager("ingo")
        self._manager.add_hookspecs(Hooks)
        for entry in entry_points(group="ingo") if installed else ():
            try:
                self._manager.register(entry.load(), entry.name)
            except Exception as error:
                self._report(entry.name, error)
        for plugin in extra:
            self._manager.register(plugin)

    def platforms(self, settings: "Settings") -> "list[Platform]":
        # A wrong setting is the operator's to fix: starting without that platform would hide it.
        return self._gather("ingo_platforms", fatal=(IngoError,), settings=settings)

    def detectors(self) -> list[Any]:
        return self._gather("ingo_detectors")

    def stages(self) -> list[Any]:
        return self._gather("ingo_stages")

    def readers(self) -> list[Any]:
        return self._gather("ingo_readers")

    def _gather(self, hook: str, fatal: tuple[type[Exception], ...] = (), **arguments: object) -> list[Any]:
        found: list[Any] = []
        for plugin in getattr(self._manager.hook, hook).get_hookimpls():
            try:
                found += list(plugin.function(*(arguments[name] for name in plugin.argnames)) or ())
            except fatal:
                raise
            except Exception as error:
                self._report(plugin.plugin_name, error)
        return found

    def _report(self, name: str, error: Exception) -> None:
        self.failures.append(f"The plugin {name} failed and is left out: {type(error).__name__}: {error}")
        log.error("%s", self.failures[-1])


@cache
def installed_plugins() -> Plugins:
    """The installed plugins, loaded once so that a broken one is reported once."""
    return Plugins()
