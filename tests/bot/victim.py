"""A bot for a test to kill: `python -m bot.victim FOLDER`.

It plays the same conversation from the top at each start, as a platform repeats events, and writes a line to the file
`journal` for each request that it makes and each step that the bot has acknowledged.
"""

import asyncio
import sys
from pathlib import Path

from bot.chat import Chat, Service, buttons, words
from ingo_bot.events import Member

MESSAGES = 40


class Journalled(Service):
    def note(self, *parts):
        with self.journal.open("a") as file:
            file.write(" ".join(parts) + "\n")

    async def requested(self, *parts):
        await asyncio.sleep(0.002)
        self.note(*parts)
        await asyncio.sleep(0.002)

    async def post(self, community, channel, card, key):
        await self.requested("post", key, card.title, card.footer)
        return key

    async def update(self, community, channel, message, card):
        pass

    async def warn(self, community, channel, user, card):
        await self.requested("warn", user)

    async def timeout(self, community, user, duration):
        await self.requested("timeout", user)


async def play(folder):
    service = Journalled()
    service.journal = folder / "journal"
    chat = await Chat(folder, service).start()
    for line in ("setup", "add zorblax drugs", "policy set drugs timeout"):
        await chat.run(line)
    for number in range(MESSAGES):
        await chat.bot.receive(chat.post("zorblax", Member(f"user{number}"), id=f"m{number}"))
        service.note("stored", f"m{number}")
        if "Warn" in buttons(queue := await chat.bot.command(chat.caller(), "queue", {})):
            await chat.bot.click(chat.caller(), buttons(queue)["Warn"])
            service.note("decided", buttons(queue)["Warn"].split(":")[1])
        if "Added" in words(await chat.bot.command(chat.caller(), "add", {"term": f"quuxel{number}"})):
            service.note("added", f"quuxel{number}")
        print(number, flush=True)
    await chat.bot.idle()
    await chat.stop()


if __name__ == "__main__":
    asyncio.run(play(Path(sys.argv[1])))
