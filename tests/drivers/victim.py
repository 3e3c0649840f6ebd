"""A bot to be killed: `python -m drivers.victim PLATFORM HOST FOLDER`. It prints each step that it has finished."""

import asyncio
import re
import sys
from pathlib import Path

from drivers import DRIVERS
from ingo_bot.bot import Bot
from ingo_bot.delivery import posting
from ingo_bot.settings import Settings


class Victim(Bot):
    async def receive(self, post):
        await super().receive(post)
        print("stored", post.channel, post.id, flush=True)

    async def click(self, caller, action):
        reply = await super().click(caller, action)
        if all(card.tone == "good" for card in reply.cards):
            print(*re.split("[:.]", action)[:2], flush=True)
        return reply


async def run(name, host, folder):
    posting.GATHER_SECONDS = 0.1
    driver = DRIVERS[name](Path(folder))
    driver.point_at(host)
    async with Victim(Settings(data_dir=driver.folder, encoder=False), [driver.new_platform()]) as bot:
        await bot.run()


if __name__ == "__main__":
    asyncio.run(run(*sys.argv[1:]))
