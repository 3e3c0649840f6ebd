import json

import pytest
from typer.testing import CliRunner

from files import commands
from files.exports import discord
from ingo_cli.app import build_app
from ingo_lexicon.errors import IngoError


def ingo(*arguments):
    result = CliRunner().invoke(build_app(arguments[0]), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def write(tmp_path):
    def write(name, *lines):
        (tmp_path / name).write_text("\n".join(lines), encoding="utf-8")
        return tmp_path / name

    return write


def test_check_names_the_neighbours_that_tipped_it():
    output = ingo("check", "野菜 手押し 都内")
    assert output.startswith("FLAGGED")
    assert "【野菜】" in output
    assert "手押し +" in output
    assert ingo("check", "スーパーで野菜を買った").startswith("PASSED")


def test_check_prints_no_control_characters_or_markup():
    assert "\ufffd[2J [bold]" in ingo("check", "\x1b[2J [bold]")


def test_redirected_output_is_utf_8_in_any_locale():
    [verdict] = commands.verdicts(commands.ingo("check", "野菜 手押し 都内", "--json", PYTHONIOENCODING="ascii"))
    assert "野菜" in [evidence["term"] for evidence in verdict["evidence"]]


def test_a_missing_file_is_one_line_and_a_failure(tmp_path):
    done = commands.ingo("check", "hi", "--model", tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "holds no model" in done.stderr


def test_evaluate_compares_two_lexicons(write):
    labelled = write("rows.csv", "text,label", *["zorb here,1"] * 8, "quux here,1", "hello,0")
    first, second = (write(f"{word}.csv", "term,category,mode", f"{word},drugs,always") for word in ("zorb", "quux"))
    options = "evaluate", labelled, "--no-packs", "--lexicon", first, "--against-lexicon", second
    result = json.loads(ingo(*options, "--json"))
    assert [r["caught"] for r in result["results"]] == [8, 1]
    assert result["mcnemar"] == {"only_first_right": 8, "only_second_right": 1, "p_value": pytest.approx(20 / 512)}
    assert "the first is better" in ingo(*options)


def test_evaluate_compares_two_seed_sets_by_polarity_alone(write):
    corpus = write("corpus.txt", *["idiot gronk"] * 8, *["stab bread"] * 8, *["fine day"] * 50)
    labelled = write("rows.csv", "text,label", "gronk,1", "bread,0", "day,0")
    first, second = (write(f"{word}.csv", "term,category,mode", f"{word},insult,seed") for word in ("idiot", "stab"))
    result = json.loads(ingo("evaluate", labelled, "--corpus", corpus, "--seeds", first, "--seeds", second, "--json"))
    assert [(r["caught"], r["false_alarms"]) for r in result["results"]] == [(1, 0), (0, 1)]


def test_counting_polarity_in_a_discord_export_needs_permission(write):
    labelled, corpus = write("rows.csv", "text,label", "hi,0"), write("export.json", json.dumps(discord("hi")))
    options = "evaluate", labelled, "--corpus", corpus, "--seeds", write("seeds.csv", "term,mode", "idiot,seed")
    with pytest.raises(IngoError, match="rule 21"):
        ingo(*options)
    assert ingo(*options, "--config", write("ingo.toml", "discord_training_permission = true"))
    with pytest.raises(IngoError, match="--corpus is for measuring --seeds"):
        ingo(*options[:4])
