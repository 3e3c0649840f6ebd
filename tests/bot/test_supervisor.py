"""Each platform fails alone."""

import asyncio

import pytest

from bot.chat import Chat, FullService, Service
from fakes.loopback import until
from ingo_bot import supervisor
from ingo_bot.bot import Bot
from ingo_bot.platform import PlatformError
from ingo_lexicon.errors import IngoError


class Failing(Service):
    async def run(self, bot):
        await self.request("run")


async def test_a_wrong_token_stops_one_platform_and_health_says_which(tmp_path, caplog):
    good, bad = FullService("discord"), Failing("slack", failures={"run": [IngoError("Slack refused the token")]})
    async with Bot(Chat(tmp_path).settings, [good, bad]) as bot:
        running = asyncio.create_task(bot.run())
        await until(lambda: "Slack refused the token" in caplog.text)
        assert (await bot.monitor.faults(), running.done()) == (["no connection to slack"], False)
        good.connected = False
        assert "no connection to discord" in await bot.monitor.faults()
        running.cancel()
    assert bad.calls == ["run"]


async def test_an_outage_or_a_bug_is_tried_again_ever_more_slowly_and_a_refusal_ends_the_run(monkeypatch):
    async def sleep(seconds):
        waits.append(seconds)

    waits = []
    monkeypatch.setattr(supervisor.asyncio, "sleep", sleep)
    errors = [ValueError(), *[PlatformError("503", temporary=True)] * 8, IngoError("wrong token")]
    with pytest.raises(IngoError, match="wrong token"):
        await supervisor.Supervisor([Failing(failures={"run": errors})]).run(None)
    assert waits == [5, 10, 20, 40, 80, 160, 320, 600, 600]
