import json
import stat

from discord import Permissions
from typer.testing import CliRunner

from fakes import discord as d
from ingo_bot.settings import Settings, load_settings
from ingo_cli.app import build_app
from ingo_plugins.discord.permissions import OPTIONAL, REQUIRED
from ingo_plugins.slack.manifest import SCOPES


def init(*arguments, **environment):
    return CliRunner().invoke(build_app("init"), ["init", *arguments], env=environment)


def test_init_writes_settings_a_manifest_and_an_invite_link(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = init("--language", "ja", INGO_DISCORD_TOKEN=d.TOKEN)
    assert (
        f"client_id={d.APP}&scope=bot&permissions={Permissions(**dict.fromkeys(REQUIRED | OPTIONAL, True)).value}\n"
        in result.output
    )
    assert "第 21 項" in result.output
    assert json.loads((tmp_path / "slack-manifest.json").read_bytes())["oauth_config"]["scopes"]["bot"] == list(SCOPES)
    config = tmp_path / "ingo.toml"
    assert (load_settings().language, load_settings().discord_training_permission) == ("ja", False)
    assert all(f"{name} = " in config.read_text() for name in Settings.model_fields)
    assert d.TOKEN not in config.read_text() + result.output
    assert stat.S_IMODE(config.stat().st_mode) == 0o600

    config.write_text("retention_days = 7\n")
    assert "left as it is" in init().output
    assert config.read_text() == "retention_days = 7\n"
