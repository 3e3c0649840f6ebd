from types import SimpleNamespace

from ingo_bot.hooks import Plugins, hookimpl
from ingo_bot.settings import Settings


def test_a_plugin_that_raises_is_reported_and_stops_no_other():
    class Broken:
        @hookimpl
        def ingo_detectors(self):
            raise RuntimeError("no luck")

    class Working:
        @hookimpl
        def ingo_detectors(self):
            return [len]

        @hookimpl
        def ingo_platforms(self, settings):
            yield SimpleNamespace(name=settings.language)

    plugins = Plugins(Broken(), Working(), installed=False)
    assert plugins.detectors() == [len]
    assert plugins.platforms(Settings())[0].name == "en"
    assert plugins.readers() == []
    assert ["no luck" in failure for failure in plugins.failures] == [True]
