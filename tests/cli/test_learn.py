import json

import pytest
from typer.testing import CliRunner

from ingo_cli.app import build_app
from ingo_filter.models.community import Model
from ingo_lexicon.errors import IngoError
from learning.chats import ENGLISH, chat, known_terms


@pytest.fixture
def ingo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = (json.dumps(message._asdict(), default=str) for message in chat(ENGLISH, {"walnut": 15}))
    (tmp_path / "chat.jsonl").write_text("\n".join(lines))
    rows = (f"{term.text},drugs,always" for term in known_terms(ENGLISH))
    (tmp_path / "ours.csv").write_text("\n".join(["term,category,mode", *rows]))

    def run(*arguments):
        options = [*arguments, "--no-packs", "--lexicon", "ours.csv"]
        result = CliRunner().invoke(build_app(arguments[0]), options, catch_exceptions=False)
        assert result.exit_code == 0
        return result.stdout

    return run


def test_learn_prints_json_and_writes_a_model(ingo):
    first, *rest = map(json.loads, ingo("learn", "chat.jsonl", "--json", "--top", "3", "--out", "model").splitlines())
    assert (first["term"], first["worth_review"], len(rest)) == ("walnut", True, 2)
    assert first["backtest"]["flagged"] == 15
    assert Model.load("model") != Model()


def test_the_backtest_keeps_to_the_latest_messages_wherever_they_are_in_the_file(ingo, tmp_path, monkeypatch):
    monkeypatch.setattr("ingo_cli.learn.MAX_BACKTESTED", 480)
    path = tmp_path / "chat.jsonl"
    path.write_text("\n".join(reversed(path.read_text().splitlines())))
    messages = chat(ENGLISH, {"walnut": 15})
    walnut = json.loads(ingo("learn", "chat.jsonl", "--json", "--top", "1"))
    assert walnut["uses"] == sum("walnut" in m.text for m in messages)
    offers = sum("walnut" in m.text and m.channel == "market" for m in messages[-480:])
    assert walnut["backtest"] == {"flagged": offers, "days": 20}


def test_learn_marks_the_word_in_its_examples(ingo):
    assert ingo("learn", "chat.jsonl").count("【walnut】") == 3


def test_related_words_are_printed_on_request(ingo):
    assert "stock" in ingo("learn", "chat.jsonl", "--show", "related", "--top", "50")


def test_word_ranks_words_and_shows_their_neighbours(ingo):
    profiles = map(json.loads, ingo("word", "unseen", "soup", "--in", "chat.jsonl", "--json").splitlines())
    assert [profile["word"] for profile in profiles] == ["soup", "unseen"]
    assert "Nearest to soup" in ingo("word", "soup", "--in", "chat.jsonl")


def test_frozen_discovery_reads_a_discord_export_and_writes_no_model(ingo, tmp_path):
    rows = [
        {"id": m.id, "type": "Default", "timestamp": m.time.isoformat(), "content": m.text, "author": {"id": m.user}}
        for m in chat(ENGLISH, {"walnut": 15})
    ]
    (tmp_path / "discord.json").write_text(json.dumps({"guild": {"id": "1"}, "channel": {"id": "2"}, "messages": rows}))
    with pytest.raises(IngoError, match="rule 21"):
        ingo("learn", "discord.json")
    assert json.loads(ingo("learn", "discord.json", "--frozen", "--json", "--top", "1"))["term"] == "walnut"
    with pytest.raises(IngoError, match="nothing for --out"):
        ingo("learn", "discord.json", "--frozen", "--out", "model")
    with pytest.raises(IngoError, match="cannot be frozen"):
        ingo("learn", "discord.json", "--frozen", "--method", "hada")
