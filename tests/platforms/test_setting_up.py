"""`ingo init`, `doctor`, `run` and `/ingo status`."""

import asyncio
import json
import os
import signal
import stat
import sys
from pathlib import Path

import pytest
from discord import Permissions
from typer.testing import CliRunner

from fakes import discord as d
from fakes import slack as s
from fakes.loopback import until
from ingo_bot.settings import Settings, load_settings
from ingo_cli.app import build_app
from ingo_lexicon.errors import IngoError
from ingo_plugins.discord.invite import NEEDED, PERMISSIONS
from ingo_plugins.slack.manifest import SCOPES

TOKENS = {
    "discord": {"INGO_DISCORD_TOKEN": d.TOKEN},
    "slack": {"INGO_SLACK_BOT_TOKEN": s.BOT_TOKEN, "INGO_SLACK_APP_TOKEN": s.APP_TOKEN},
}
# The real command line in a process of its own, with each client library sent to its fake.
ON_FAKES = """
import sys
from fakes import discord, slack
from ingo_cli.app import main
discord.point_at(sys.argv.pop(1))
slack.point_at(sys.argv.pop(1))
main()
"""


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch, loopback_only):
    monkeypatch.setenv("INGO_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)


async def ingo(*arguments, **environment):
    """In a thread, since the fakes answer on this loop."""
    return await asyncio.to_thread(CliRunner().invoke, build_app(arguments[0]), arguments, env=environment)


async def start_ingo_run(discord, slack, **environment):
    command = [sys.executable, "-W", "ignore:'audioop'", "-c", ON_FAKES, discord.fake.host, slack.fake.host, "run"]
    environment = os.environ | environment | {"PYTHONPATH": str(Path(__file__).parents[1])}
    return await asyncio.create_subprocess_exec(*command, env=environment, stderr=asyncio.subprocess.PIPE)


async def test_init_writes_settings_a_manifest_and_an_invite_link(tmp_path):
    result = await ingo("init", "--language", "ja", INGO_DISCORD_TOKEN=d.TOKEN)
    assert (
        f"client_id={d.APP}&scope=bot&permissions={Permissions(**dict.fromkeys(NEEDED, True)).value}\n" in result.output
    )
    assert "第 21 項" in result.output
    assert json.loads((tmp_path / "slack-manifest.json").read_bytes())["oauth_config"]["scopes"]["bot"] == list(SCOPES)
    config = tmp_path / "ingo.toml"
    assert (load_settings().language, load_settings().discord_training_permission) == ("ja", False)
    assert all(f"{name} = " in config.read_text() for name in Settings.model_fields)
    assert d.TOKEN not in config.read_text() + result.output
    assert stat.S_IMODE(config.stat().st_mode) == 0o600

    config.write_text("retention_days = 7\n")
    assert "left as it is" in (await ingo("init")).output
    assert config.read_text() == "retention_days = 7\n"


def test_the_permission_bits_are_discord_pys():
    assert all(Permissions(**{name: True}).value == permission.bit for name, permission in PERMISSIONS.items())


@pytest.mark.parametrize("platform", TOKENS)
async def test_doctor_finds_nothing_wrong_with_a_good_setup(unstarted, platform):
    async with unstarted(platform):
        result = await ingo("doctor", **TOKENS[platform])
    assert result.exit_code == 0
    assert f"✓ {platform.title()}" in result.output
    assert ("rule 21" in result.output) == (platform == "discord")


async def test_doctor_names_each_fault_on_discord(unstarted):
    async with unstarted("discord") as chat:
        assert "Reset Token" in (await ingo("doctor", INGO_DISCORD_TOKEN="wrong")).output
        chat.fake.flags = 0
        chat.fake.permissions &= ~PERMISSIONS["embed_links"].bit
        result = await ingo("doctor", **TOKENS["discord"])
        assert result.exit_code == 1
        for words in ("Message Content Intent", "In Garden, ingo lacks Embed Links", "client_id=900", "CANNOT READ"):
            assert words in result.output
        chat.fake.servers.clear()
        assert "どのサーバーにもいません" in (await ingo("doctor", **TOKENS["discord"], INGO_LANGUAGE="ja")).output
        assert chat.fake.frames == []  # so it is safe beside a running bot


async def test_doctor_names_each_fault_on_slack(unstarted):
    async with unstarted("slack") as chat:
        chat.fake.scopes -= {"channels:history", "files:read"}
        chat.fake.installer = chat.user("ann")
        chat.fake.channels.clear()
        wrong = {"INGO_SLACK_APP_TOKEN": "xapp-wrong", "INGO_SLACK_USER_TOKEN": s.USER_TOKEN}
        result = await ingo("doctor", **TOKENS["slack"] | wrong)
    assert result.exit_code == 1
    for words in ("channels:history", "files:read", "APP_TOKEN (invalid_auth)", "an admin", "/invite", "CANNOT READ"):
        assert words in result.output


async def test_doctor_names_missing_tokens_and_a_missing_key(unstarted):
    async with unstarted("terminal") as chat:
        await chat.start()
        (chat.folder / "ingo.key").unlink()
        result = await ingo("doctor")
    assert result.exit_code == 1
    assert "No token is set" in result.output
    assert "encryption key" in result.output


async def test_status_is_quiet_when_all_is_well_and_loud_when_blind(chat):
    assert "Needs attention" not in await chat.command("status")
    if chat.name == "discord":
        for channel in chat.fake.channels.values():
            channel["permission_overwrites"] = [{"id": d.APP, "type": 1, "allow": "0", "deny": str(d.VIEW)}]
        await chat.restart()
        expected = ["cannot read #general", "cannot post in #mods", "Everyone can read the alerts"]
    else:
        chat.fake.channels.clear()
        expected = ["in no channel to read", "not in the alerts channel"]
    status = await chat.command("status")
    assert [words for words in ["CANNOT READ MESSAGES", *expected] if words not in status] == []


async def test_a_japanese_moderator_sets_up_in_japanese(unstarted):
    for platform in TOKENS:
        async with unstarted(platform) as chat:
            if platform == "discord":
                chat.locale = "ja"
            else:
                chat.fake.users[chat.user("mod")]["locale"] = "ja-JP"
            await chat.start()
            setup = await chat.command("setup", where="general")
            assert "全員が読めます" in setup or "公開または共有" in setup
            await chat.say("ann", "大麻あります", "games")
            assert "⟦大麻⟧あります" in (card := chat.fake.posted(chat.channel("general"))[0])
            assert "警告" in card.buttons


async def test_discords_commands_are_described_in_japanese_too(discord):
    def described(node):
        return [node, *(each for option in node.get("options", []) for each in described(option))]

    assert all(
        not node["description_localizations"]["ja"].isascii() for node in described(discord.fake.commands["ingo"])
    )
    choices = [choice for node in described(discord.fake.commands["ingo"]) for choice in node.get("choices", [])]
    assert {"name": "drugs", "value": "drugs", "name_localizations": {"ja": "薬物"}} in choices
    assert discord.fake.commands["Report to moderators"]["name_localizations"] == {"ja": "モデレーターに報告"}


async def test_run_serves_both_platforms_and_stops_cleanly_on_sigterm(unstarted):
    async with unstarted("discord") as discord, unstarted("slack") as slack:
        process = await start_ingo_run(discord, slack, **TOKENS["discord"], **TOKENS["slack"])
        try:
            await until(lambda: process.returncode or (len(discord.fake.commands) == 2 and slack.fake.sockets))
            for chat in (discord, slack):
                await chat.send_command("setup", "mod", "mods", {})
                await chat.send("ann", "selling cocaine")
            await until(lambda: discord.alerts and slack.alerts)
        finally:
            if process.returncode is None:
                process.send_signal(signal.SIGTERM)
            log = (await process.communicate())[1].decode()
    assert process.returncode == 0
    assert [line.split()[2] for line in log.splitlines()] == ["INFO", "INFO"], log
    assert "cocaine" not in log


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"INGO_DISCORD_TOKEN": "wrong"}, "Discord refused INGO_DISCORD_TOKEN"),
        ({"INGO_SLACK_APP_TOKEN": "xapp-wrong"}, "Slack refused INGO_SLACK_APP_TOKEN"),
    ],
)
async def test_run_gives_one_line_for_a_wrong_token(unstarted, wrong, cause):
    async with unstarted("discord") as discord, unstarted("slack") as slack:
        process = await start_ingo_run(discord, slack, **TOKENS[cause.split()[0].lower()] | wrong)
        log = (await process.communicate())[1].decode()
    [line] = [line for line in log.splitlines() if " INFO " not in line]
    assert (process.returncode, line.startswith(f"ingo: {cause}")) == (1, True)


@pytest.mark.parametrize(
    ("environment", "cause"),
    [
        ({}, "No token is set"),
        ({"INGO_SLACK_BOT_TOKEN": s.BOT_TOKEN}, "INGO_SLACK_APP_TOKEN is not set"),
        ({"INGO_SLACK_BOT_TOKEN": s.APP_TOKEN, "INGO_SLACK_APP_TOKEN": s.BOT_TOKEN}, "It starts with xoxb-"),
        ({"INGO_RETENTION_DAYS": "soon"}, "INGO_RETENTION_DAYS"),
    ],
)
async def test_run_names_a_missing_token_or_a_wrong_setting(environment, cause):
    error = (await ingo("run", **environment)).exception
    assert isinstance(error, IngoError)
    assert cause in str(error)


@pytest.mark.parametrize(
    ("fault", "cause"), [({"flags": 0}, "intent"), ({"close_code": 4014}, "intent"), ({"close_code": 4004}, "TOKEN")]
)
async def test_discords_refusal_to_connect_ends_the_run(unstarted, fault, cause):
    async with unstarted("discord") as chat:
        vars(chat.fake).update(fault)
        with pytest.raises(IngoError, match=cause):
            await chat.start()
        assert len(chat.fake.frames) <= 2  # no loop of logins, which would cost the token
