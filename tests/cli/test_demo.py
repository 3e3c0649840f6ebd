import re

import pytest
from typer.testing import CliRunner

from ingo_cli.app import build_app
from ingo_cli.tour import sample_chat, script
from ingo_filter import Filter


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_demo_tells_its_whole_story(language):
    words = script(language)
    word = words["word"]
    assert not any(word in term.text for term in Filter().terms)
    assert not {words[probe][2] for probe in ("unlisted", "coded", "literal")} & {m[2] for m in sample_chat(language)}

    result = CliRunner().invoke(build_app("demo"), ["demo", "--language", language], catch_exceptions=False)

    assert re.findall(r"^ {4}([⚑✓…]) ", result.output, re.MULTILINE) == ["⚑", "✓", "…", "⚑", "✓"]
    assert result.output.count(f"【{word}】") >= 2  # in the suggestion's evidence, and in the last case
