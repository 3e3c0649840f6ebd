"""`ingo doctor`, `ingo run` and `/ingo status`."""

import asyncio
import os
import signal
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from drivers.discord import COMMAND_COUNT
from fakes import discord as d
from fakes import slack as s
from fakes.loopback import until
from ingo_bot.settings import Settings
from ingo_cli.app import build_app
from ingo_lexicon.errors import IngoError
from ingo_plugins.discord.permissions import PERMISSIONS
from ingo_plugins.slack import ingo_platforms

pytestmark = pytest.mark.usefixtures("own_folder")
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


async def ingo(*arguments, **environment):
    """In a thread, since the fakes answer on this loop."""
    return await asyncio.to_thread(CliRunner().invoke, build_app(arguments[0]), arguments, env=environment)


async def start_ingo_run(discord, slack, **environment):
    command = [sys.executable, "-W", "ignore:'audioop'", "-c", ON_FAKES, discord.fake.host, slack.fake.host, "run"]
    environment = (
        os.environ | environment | {"PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[2]), *sys.path])}
    )
    return await asyncio.create_subprocess_exec(*command, env=environment, stderr=asyncio.subprocess.PIPE)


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
        chat.fake.permissions &= ~PERMISSIONS["embed_links"]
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
            channel["permission_overwrites"] = [d.overwrite(d.APP, False)]
        await chat.restart()
        expected = ["cannot see 5 channels", "cannot see the alerts channel"]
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
            assert "全員" in setup
            await chat.command("setup")
            await chat.say("ann", "大麻あります", "games")
            assert "⟦大麻⟧あります" in (card := chat.alert)
            assert "警告" in card.buttons


async def test_run_serves_both_platforms_and_stops_cleanly_on_sigterm(unstarted):
    async with unstarted("discord") as discord, unstarted("slack") as slack:
        process = await start_ingo_run(discord, slack, **TOKENS["discord"], **TOKENS["slack"])
        try:
            await until(
                lambda: process.returncode or (len(discord.fake.commands) == COMMAND_COUNT and slack.fake.sockets)
            )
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
        ({"INGO_RETENTION_DAYS": "soon"}, "INGO_RETENTION_DAYS"),
    ],
)
async def test_run_names_a_missing_token_or_a_wrong_setting(environment, cause):
    error = (await ingo("run", **environment)).exception
    assert isinstance(error, IngoError)
    assert cause in str(error)


@pytest.mark.parametrize(
    ("tokens", "cause"),
    [
        ((s.BOT_TOKEN, ""), "INGO_SLACK_APP_TOKEN is not set"),
        ((s.APP_TOKEN, s.BOT_TOKEN), "not that kind of token"),
        (("xoxb-トークン", s.APP_TOKEN), "It starts with xoxb-"),
        (("xoxb-wrong", s.APP_TOKEN), "invalid_auth"),
    ],
)
async def test_a_bad_slack_token_is_named_and_leaves_discord_running(unstarted, caplog, tokens, cause):
    async with unstarted("discord") as discord, unstarted("slack") as slack:
        discord.errors_expected = slack.errors_expected = True
        discord.beside = ingo_platforms(Settings(slack_bot_token=tokens[0], slack_app_token=tokens[1]))
        await discord.start()
        await until(lambda: cause in caplog.text)
        await discord.command("setup")
        await discord.say("ann", "selling cocaine")
        assert "⟦cocaine⟧" in discord.alert
