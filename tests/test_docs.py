"""The manual stays true: its references are current, its links lead somewhere, and its examples run."""

import json
import re
import runpy
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from files.exports import SLACK, zipped
from ingo_cli.app import build_app
from ingo_lexicon.formats import parse_lexicon

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def blocks(*languages):
    for page in PAGES:
        for language, code in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S):
            if language in languages:
                yield page.name, code


def test_the_references_are_current():
    for name, text in runpy.run_path(str(ROOT / "docs/generate.py"))["pages"]().items():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == text, "run docs/generate.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize(("page", "code"), [block for block in blocks("python") if "ingo_filter" in block[1]])
def test_library_examples_hold(page, code, encoder):
    assert "assert " in code
    exec(code, {})


@pytest.mark.parametrize(("page", "code"), list(blocks("csv")))
def test_lexicon_examples_load(page, code):
    assert len(parse_lexicon(code.encode(), "example.csv")) == code.count("\n") - 1


def commands_on_files():
    """The shell examples that need no bot, cluster or pipe. The rest are covered by their own tests."""
    for _, code in blocks("sh"):
        for line in code.splitlines():
            words = shlex.split(line.partition(" > ")[0], comments=True) if line.startswith("ingo ") else []
            on_files = words[1:2] in (["check"], ["scan"], ["learn"], ["word"], ["evaluate"]) or "--out" in words
            if on_files and not {"--cluster", "--send"} & set(words):
                yield words[1:]


def test_shell_examples_run(tmp_path, monkeypatch):
    sample = (ROOT / "cli/ingo_cli/samples/en.tsv").read_text(encoding="utf-8").splitlines()
    rows = [dict(zip(("channel", "user", "text"), line.split("\t"), strict=True)) for line in sample if "\t" in line][
        1:
    ]
    posts = [{"type": "message", "ts": f"{1706693400 + n}.0"} | row for n, row in enumerate(rows)]
    table = "text,user,label\n" + "".join(
        f'"{r["text"].replace(chr(34), "")}",{r["user"]},{n % 2}\n' for n, r in enumerate(rows)
    )
    monkeypatch.chdir(tmp_path)
    Path("slack-export.zip").write_bytes(zipped(SLACK | {"general/2024-01-31.json": posts}))
    Path("chat.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    for name in ("chat.csv", "labelled.csv"):
        Path(name).write_text(table, encoding="utf-8")
    for name in ("ours.csv", "theirs.csv"):
        Path(name).write_text("term,category,mode\ncocaine,drugs,always\nweed,drugs,always\n", encoding="utf-8")
    examples = list(commands_on_files())
    assert examples
    for arguments in examples:
        assert CliRunner().invoke(build_app(arguments[0]), arguments, catch_exceptions=False).exit_code == 0, arguments
