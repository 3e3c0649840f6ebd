import os
import runpy
import tomllib
from pathlib import Path

import pytest

from files.commands import ingo, verdicts

EXAMPLES = Path(__file__).parents[2] / "examples"
INVITE = "join discord.gg/invented"
FAULTY = """
from ingo_bot.hooks import hookimpl
from ingo_plugins.readers import Reader

@hookimpl
def ingo_detectors():
    return [lambda reading: 1 / 0]

@hookimpl
def ingo_readers():
    return [Reader("faulty", lambda source: 1 / 0, list)]
"""


@pytest.fixture
def installed(tmp_path):
    """The example plugin as pip would leave it, beside one that raises and one that cannot be imported."""
    points = tomllib.loads((EXAMPLES / "plugin/pyproject.toml").read_text())["project"]["entry-points"]["ingo"]
    points = {"faulty": "faulty", "missing": "no_such_module"} | points
    (tmp_path / "faulty.py").write_text(FAULTY)
    (record := tmp_path / "example-1.dist-info").mkdir()
    (record / "METADATA").write_text("Name: example\nVersion: 1\n")
    (record / "entry_points.txt").write_text("[ingo]\n" + "".join(f"{k} = {v}\n" for k, v in points.items()))
    return {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(EXAMPLES / "plugin")]), "cwd": tmp_path}


def test_the_filter_alone(capsys):
    runpy.run_path(str(EXAMPLES / "filter_alone.py"))
    assert capsys.readouterr().out == "scam free nitro as FREE N1TRO\nClick for **********\nFalse\n['ann']\n"


def test_a_reader_and_a_detector_in_scan(installed, tmp_path):
    (tmp_path / "lobby.irc").write_text(f"-- log opened\n2024-01-31 09:30 <ann> {INVITE}\n")
    done = ingo("scan", "lobby.irc", "--json", **installed)
    (verdict,) = verdicts(done)
    assert (verdict["id"], [(e["signal"], e["start"]) for e in verdict["evidence"]]) == ("2", [("invite", 5)])
    for report in ("plugin missing failed", "reader faulty failed", "failed with ZeroDivisionError"):
        assert done.stderr.count(report) == 1


def test_a_detector_in_worker_processes(installed):
    done = ingo("scan", "-", "--no-packs", stdin=f"hello\n{INVITE}\n".encode() * 20_000, **installed)
    assert "20,000 of 40,000 messages flagged" in done.stdout


def test_a_platform_and_a_detector_in_the_bot(installed, tmp_path):
    piped = f"ann: good morning\nbob: {INVITE}\n".encode()
    done = ingo("run", stdin=piped, PIPE_CHAT=1, INGO_DATA_DIR=tmp_path / "data", **installed)
    assert done.returncode == 0, done.stderr
    assert INVITE in done.stdout
    assert "good morning" not in done.stdout
