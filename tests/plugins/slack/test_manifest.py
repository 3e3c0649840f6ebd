import pytest

from fakes import slack_limits
from ingo_bot.commands import SIGNATURES
from ingo_lexicon.catalogue import LOCALES
from ingo_plugins.slack.manifest import manifest


@pytest.mark.parametrize("language", LOCALES)
def test_the_manifest_has_both_commands_and_keeps_to_the_limits(language):
    slack_limits.check_manifest(made := manifest(SIGNATURES, language))
    assert [command["command"] for command in made["features"]["slash_commands"]] == ["/ingo", "/ingo-mod"]
