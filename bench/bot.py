"""The whole bot through each real client library on loopback, with collection on, and again while it retrains.

    python bench/bot.py [--messages FILE] [--rate 2000] [--seconds 10] [--platform discord|slack]
    python bench/bot.py --soak 600 [--messages FILE] [--rate 500] [--platform discord|slack]

The fake service runs in a process of its own and keeps to its timetable, so a message's latency counts from when it
was due, however far the bot has fallen behind. One message in a hundred carries a listed term.

A soak prints the bot's resident memory each minute. A day passes in that minute, so the bot retrains in every one,
and keeps text for two.
"""

import argparse
import asyncio
import gc
import itertools
import json
import multiprocessing
import sys
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from fakes import discord, slack
from ingo_bot.bot import Bot
from ingo_bot.clock import Clock, system_clock
from ingo_bot.events import Caller, Member, Post
from ingo_bot.settings import Settings
from ingo_cli.tour import sample_chat
from ingo_plugins.discord.standalone import StandaloneDiscord
from ingo_plugins.readers import read_messages
from ingo_plugins.slack.standalone import StandaloneSlack
from platforms.drivers import Discord, Slack

AUTHORS, CHANNELS, HIT_EVERY = 60, ("general", "market", "kitchen", "garden", "games"), 100
PATIENCE = 60  # seconds for a backlog to clear
SOAK_DAY = 60  # seconds


def texts(file: Path | None) -> Iterator[str]:
    """No text comes twice. Without a file, they are pairs of the demo's harmless lines, in both languages."""
    if file:
        lines = [message.text for message in itertools.islice(read_messages(file), 200_000)]
    else:
        chats = [
            [text for channel, _, text in sample_chat(language) if channel not in ("market", "売買")]
            for language in ("en", "ja")
        ]
        pairs = zip(*(itertools.product(chat, repeat=2) for chat in chats), strict=False)
        lines = [" ".join(pair) for both in pairs for pair in both]
    for number, line in enumerate(itertools.cycle(lines)):
        yield f"{line} {number}" + ("" if number % HIT_EVERY else " zorblax")


def resident_megabytes() -> float:
    return float(psutil.Process().memory_info().rss / 1e6)


def frame(service: Any, number: int, text: str) -> tuple[str, str]:
    """A message's id, and its event as it goes over the wire."""
    channel, user = service.channel(CHANNELS[number % len(CHANNELS)]), service.user(f"user{number % AUTHORS}")
    message = service.fake.message(channel, user, text)
    del service.fake.messages[id := message.get("ts") or message["id"]]
    if service.name == "discord":
        return id, json.dumps({"op": 0, "t": "MESSAGE_CREATE", "s": number, "d": message})
    return id, json.dumps(service.fake.envelope("events_api", service.fake.event_body(message)))


def play_service(name: str, file: Path | None, pipe: Connection) -> None:
    async def play() -> None:
        service, supply = {"discord": Discord, "slack": Slack}[name](Path()), enumerate(texts(file))
        await service.fake.start()
        pipe.send((service.fake.host, service.community, service.channel("mods")))
        while order := await asyncio.to_thread(pipe.recv):
            count, rate = order
            batch = list(itertools.islice(supply, count))
            ids, frames = zip(*(frame(service, number, text) for number, text in batch), strict=True)
            socket, start, sent = service.fake.sockets[0], time.monotonic() + 0.3, 0
            gc.freeze()
            pipe.send((ids, [id for id, (number, _) in zip(ids, batch, strict=True) if not number % HIT_EVERY], start))
            while sent < count:
                await asyncio.sleep(0.001)
                due = max(0, min(count, int((time.monotonic() - start) * rate)))
                for data in frames[sent:due]:
                    await socket.send_str(data)
                sent = due

    asyncio.run(play())


class TimedBot(Bot):
    stored: dict[str, float]

    async def receive(self, post: Post) -> None:
        if self._clock is not system_clock:
            post = replace(post, time=self._clock())
        await super().receive(post)  # a case is stored when this returns
        self.stored[post.id] = time.monotonic()


async def phase(bot: TimedBot, pipe: Connection, count: int, rate: float) -> str:
    bot.stored, collected = {}, bot.counts["collected"]
    pipe.send((count, rate))
    ids, hits, start = await asyncio.to_thread(pipe.recv)
    cpu, deadline = time.process_time(), start + count / rate + PATIENCE
    while len(bot.stored) < count and time.monotonic() < deadline:  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    await bot.intake.flush()
    due = {id: start + number / rate for number, id in enumerate(ids)}
    waits = sorted(bot.stored.get(id, float("inf")) - due[id] for id in hits)
    median, p99 = (1000 * waits[int(share * (len(waits) - 1))] for share in (0.5, 0.99))
    held, busy = len(bot.stored) / (max(bot.stored.values()) - start), (time.process_time() - cpu) / count
    figures = (
        f"{held:7,.0f} messages/s, {busy * 1e6:4.0f} µs of CPU each, {bot.counts['collected'] - collected:,} collected"
    )
    return figures + (f"; to a stored case: median {median:.1f} ms, p99 {p99:.1f} ms" if rate < 1e6 else "")


@asynccontextmanager
async def connected(name: str, pipe: Connection, clock: Clock = system_clock) -> AsyncIterator[tuple[TimedBot, Caller]]:
    """A bot that is set up, collecting and warm, and its admin."""
    host, community, alerts = pipe.recv()
    {"discord": discord, "slack": slack}[name].point_at(host)
    platform = (
        StandaloneDiscord(discord.TOKEN)
        if name == "discord"
        else StandaloneSlack(slack.BOT_TOKEN, slack.APP_TOKEN, None)
    )
    with TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder), discord_training_permission=True, retention_days=2)
        async with TimedBot(settings, [platform], clock=clock) as bot:
            gc.freeze()  # as `ingo run` does
            running, admin = asyncio.create_task(bot.run()), Caller(community, alerts, Member("1", admin=True))
            await asyncio.sleep(4)  # to connect
            for command in ("setup", "add zorblax drugs", "collect on"):
                await bot.command_line(admin, command)
            await phase(bot, pipe, 500, 500)
            yield bot, admin
            await bot.trainer.stop()
            await bot.idle()  # the last alerts go out while the service still listens
            running.cancel()
            await asyncio.wait([running])
    pipe.send(None)


async def measure(name: str, pipe: Connection, rate: int, seconds: int) -> None:
    async with connected(name, pipe) as (bot, admin):
        print(f"{name:8}offered {rate:,}/s ", await phase(bot, pipe, rate * seconds, rate), flush=True)
        print(f"{name:8}flat out        ", await phase(bot, pipe, rate * seconds, 1e6), flush=True)
        await bot.command_line(admin, "retrain")
        figures = await phase(bot, pipe, rate * seconds, rate)
        print(f"{name:8}while retraining", figures, "" if bot.trainer.runs else "(the run ended early)", flush=True)


async def soak(name: str, pipe: Connection, rate: int, seconds: int) -> None:
    start = datetime.now(UTC)

    def hurried() -> datetime:
        return start + timedelta(days=(datetime.now(UTC) - start).total_seconds() / SOAK_DAY)

    async with connected(name, pipe, hurried) as (bot, admin):
        for done in range(0, seconds, SOAK_DAY):
            length = min(SOAK_DAY, seconds - done)
            await bot.command_line(admin, "retrain")
            figures = await phase(bot, pipe, rate * length, rate)
            await bot.maintain()
            kept, runs = await bot.store.read(admin.community, lambda r: (r.messages.count(), r.runs.history()))
            models = sum(run.outcome in ("accepted", "retired") for run in runs)
            state = f"{resident_megabytes():4.0f} MB, {kept:,} kept, {models} models from {len(runs)} runs"
            print(f"{name:8}{done + length:4} s: {state};", figures, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--messages", type=Path, help="real chat to send, in any format that `ingo scan` reads")
    parser.add_argument("--rate", type=int, help="messages a second to offer: 2,000, or 500 in a soak")
    parser.add_argument("--seconds", type=int, default=10, help="of each phase")
    parser.add_argument("--soak", type=int, metavar="SECONDS", help="watch memory for this long, on each platform")
    parser.add_argument("--platform", choices=("discord", "slack"), help="by default, both")
    options = parser.parse_args()
    print("Target:", "flat memory" if options.soak else "2,000 messages/s held, and a p99 under 50 ms")
    for name in [options.platform] if options.platform else ["discord", "slack"]:
        ours, theirs = multiprocessing.Pipe()
        service = multiprocessing.get_context("spawn").Process(
            target=play_service, args=(name, options.messages, theirs), daemon=True
        )
        service.start()
        if options.soak:
            asyncio.run(soak(name, ours, options.rate or 500, options.soak))
        else:
            asyncio.run(measure(name, ours, options.rate or 2000, options.seconds))
        service.join(10)


if __name__ == "__main__":
    main()
