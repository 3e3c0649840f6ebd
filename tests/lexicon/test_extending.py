"""Follow the recipes in docs/contributing.md on a copy of the package, adding only the files that they show."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ingo_lexicon

PAGE = (Path(__file__).parents[2] / "docs/contributing.md").read_text(encoding="utf-8")
NEW_FILES = dict(re.findall(r"^`lexicon/(ingo_lexicon/\S+)`:\n\n```\w+\n(.*?)^```", PAGE, re.M | re.S))


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    root = tmp_path_factory.mktemp("extended")
    shutil.copytree(Path(ingo_lexicon.__file__).parent, root / "ingo_lexicon")
    for name, content in NEW_FILES.items():
        assert not (root / name).exists()
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(content, encoding="utf-8")
    path = os.pathsep.join([str(root), *sys.path])
    return lambda *arguments: subprocess.check_output(
        [sys.executable, *arguments], cwd=root, env=os.environ | {"PYTHONPATH": path, "INGO_ENCODER": "false"}
    )


def test_a_new_category_flags_with_its_own_severity(python):
    (found,) = json.loads(python("-m", "ingo_cli", "check", "he was banned for an aimbot", "--json"))["evidence"]
    assert (found["term"], found["category"], found["severity"]) == ("aimbot", "cheating", "medium")


def test_a_new_category_reaches_the_bots_commands(python):
    generate = Path(__file__).parents[2] / "docs/generate.py"
    script = f"import json, runpy; print(json.dumps(runpy.run_path({str(generate)!r})['pages']()))"
    assert "cheating" in json.loads(python("-c", script))["commands.md"]


def test_a_new_language_is_detected_and_its_terms_flag(python):
    script = "from ingo_lexicon.languages import language_of; print(language_of('\\ub108 \\ubc14\\ubcf4'))"
    assert python("-c", script).strip() == b"ko"
    (found,) = json.loads(python("-m", "ingo_cli", "check", "너는 멍청이 같아", "--json"))["evidence"]
    assert (found["term"], found["category"]) == ("멍청이", "insult")
    assert not json.loads(python("-m", "ingo_cli", "check", "좋은 아침", "--json"))["flagged"]
