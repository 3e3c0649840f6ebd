"""A hundred kills at random points, half through each real client library. The tests do the same with six."""

import asyncio
import logging
from pathlib import Path
from tempfile import TemporaryDirectory

import bench.common  # noqa: F401  finds the tests' fakes
from drivers import DRIVERS
from drivers.killing import kill_at_random

KILLS = 50


async def survive(name):
    logging.getLogger("aiohttp.server").setLevel(logging.CRITICAL)  # the fake loses its client at every kill
    with TemporaryDirectory() as folder:
        chat = DRIVERS[name](Path(folder))
        await chat.fake.start()
        try:
            tally = await kill_at_random(chat, KILLS)
        finally:
            await chat.stop()
            await chat.fake.close()
    assert not chat.fake.violations, chat.fake.violations
    counts = ", ".join(f"{count} {what}" for what, count in tally.items())
    print(f"{KILLS} kills: nothing lost, and nothing done or shown twice, of {counts}")


def discord(_):
    asyncio.run(survive("discord"))


def slack(_):
    asyncio.run(survive("slack"))


PARTS = (discord, slack)
