import aiohttp
import pytest

from ingo_lexicon.errors import IngoError


async def test_health_and_metrics_are_off_by_default_and_on_loopback_when_on(open_chat, expect_errors):
    assert (await open_chat()).bot.http_port is None
    chat = await open_chat(http_port=0)
    await chat.say("zorblax")
    async with aiohttp.ClientSession(f"http://{chat.settings.http_host}:{chat.bot.http_port}") as session:
        assert (await session.get("/health")).status == 200
        assert "# TYPE ingo_cases_total counter\ningo_cases_total 1.0\n" in await (await session.get("/metrics")).text()
        with chat.database() as other:
            other.execute("begin immediate")
            await chat.say("zorblax again")
            assert (await session.get("/health")).status == 503
        await chat.bot.idle()
        assert (await session.get("/health")).status == 200
    with pytest.raises(IngoError, match="Cannot listen"):
        await open_chat(http_port=chat.bot.http_port)
