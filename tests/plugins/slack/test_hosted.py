import asyncio
import runpy

import pytest
from slack_bolt.async_app import AsyncApp

from drivers.hosted import EXAMPLES, converse
from fakes import slack as s
from fakes.loopback import until
from ingo_bot.bot import Bot
from ingo_lexicon.errors import IngoError
from ingo_plugins.slack import moderate


async def test_a_bolt_app_keeps_its_commands_and_listeners(unstarted, monkeypatch):
    monkeypatch.setenv("SLACK_BOT_TOKEN", s.BOT_TOKEN)
    monkeypatch.setenv("SLACK_APP_TOKEN", s.APP_TOKEN)
    bots, run = [], Bot.run
    monkeypatch.setattr(Bot, "run", lambda bot: bots.append(bot) or run(bot))
    example = runpy.run_path(str(EXAMPLES / "bolt_app.py"))

    @example["app"].command("/roll")
    async def roll(ack, respond):
        await ack()
        await respond("four")

    async with unstarted("slack") as chat:
        example["app"].client.base_url = chat.fake.base_url
        running = asyncio.create_task(example["main"]())
        await until(lambda: chat.fake.sockets)
        [chat.bot] = bots
        await converse(chat)
        answers = await chat.type_command("", command="/roll")
        assert (await until(lambda: answers))[0]["text"] == "four"
        running.cancel()
        await asyncio.wait([running])


async def test_a_bolt_app_hears_at_once_why_ingo_cannot_start(unstarted):
    async with unstarted("slack") as chat:
        app = AsyncApp(token="xoxb-wrong", signing_secret="none")
        app.client.base_url = chat.fake.base_url
        with pytest.raises(IngoError, match="invalid_auth"):
            async with moderate(app):
                pass
