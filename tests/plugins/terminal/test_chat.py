"""`ingo chat`."""

import pytest
from typer.testing import CliRunner

from ingo_cli.app import build_app


@pytest.fixture
def chat(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def type_lines(*lines):
        environment = {"INGO_DATA_DIR": str(tmp_path / "data")}
        result = CliRunner().invoke(build_app("chat"), ["chat"], "\n".join(lines), environment, catch_exceptions=False)
        return result.output

    return type_lines


def test_chat_as_a_member_and_as_a_moderator(chat, tmp_path):
    first = chat("selling cocaine [red]", "/1", "/as mod", "/3", "/ingo add zorblax", "/ingo lexicon export")
    for words in ("selling 【cocaine】 [red]", "Only moderators", "A message by @ann was deleted", "Added “zorblax”"):
        assert words in first
    second = chat(
        "hello", "/edit zorblax", "/delete", "/delete", "/99", "/as mod", "/ingo lexicon import file:lexicon.csv"
    )
    for words in ("Case #2", "in an edit", "no such message", "No button", "nothing new"):
        assert words in second
    assert not (tmp_path / "data" / "ingo.db").exists()  # that is `ingo run`'s


def test_a_raid_slow_mode_a_ban_and_its_lifting(chat):
    shown = chat(
        *("/as mod", "/ingo-mod ping @mod", "/raid come and get the free prize at my place"),
        *("/ingo-mod ban @new1", "/as new1", "hello", "/as mod", "/ingo-mod unban @new1", "/ingo-mod kick @ann"),
    )
    for words in ("12 messages from 12 accounts", "#mods @mod", "Slow mode]", "cannot post", "was lifted", "Kicked"):
        assert words in shown.replace("\xa0", " ")


def test_a_file_in_many_channels_and_the_context_of_a_case(chat):
    shown = chat(*(line for channel in "abcd" for line in (f"/in {channel}", "/attach win.png")))
    assert "from one account" in shown
    shown = chat("any marmalade?", "/as ben", "selling cocaine", "/as mod", "/8")
    assert "ann: any marmalade?" in shown


def test_chat_tells_of_actions_in_the_communitys_language(chat):
    shown = chat("/as mod", "/ingo setup ja", "/ingo policy set drugs timeout", "/as ann", "selling cocaine")
    for words in ("@ann のメッセージを削除しました", "@ann 宛て", "タイムアウトされました（1"):
        assert words in shown
