"""The whole bot through each real client library on loopback, with collection on, on ja-chat.

The fake service runs in a process of its own and keeps to its timetable, so a message's latency counts from when it
was due, however far the bot has fallen behind. One message in fifty carries a listed term.
"""

import asyncio
import gc
import itertools
import json
import multiprocessing
import time
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from bench.common import all_rows
from drivers import DRIVERS
from fakes.loopback import until
from ingo_bot.bot import Bot
from ingo_bot.clock import system_clock
from ingo_bot.events import Caller, Member
from ingo_bot.interpreter import tune_for_latency
from ingo_bot.settings import Settings
from ingo_cli.tour import sample_chat

# So many authors that none of them floods.
AUTHORS, CHANNELS, HIT_EVERY = 10_000, ("general", "market", "kitchen", "garden", "games"), 50
RATE, SECONDS = 2000, 30  # 1,200 cases, of which twelve lie beyond the p99
RETRAINED_ON = 10_000  # so that runs also end, and their models go into service, while the bot is timed
FLAT_OUT, BURST = 1e6, 20_000
PATIENCE = 60  # seconds for a backlog to clear
SOAK_RATE, SOAK_DAYS, SOAK_DAY = 500, 10, 60


def texts(data):
    """No text comes twice. The demo's chat goes first, for known codewords to learn from."""
    lines = [text for language in ("en", "ja") for _, _, text in sample_chat(language)]
    lines += [row["text"] for row in itertools.islice(all_rows(data, "ja-chat"), 200_000)]
    for number, line in enumerate(itertools.cycle(lines)):
        yield f"{line} {number}" + ("" if number % HIT_EVERY else " zorblax")


def resident_megabytes():
    return psutil.Process().memory_info().rss / 1e6


def frame(service, number, text):
    """A message's id, and its event as it goes over the wire."""
    channel, user = service.channel(CHANNELS[number % len(CHANNELS)]), service.user(f"user{number % AUTHORS}")
    message = service.fake.message(channel, user, text)
    del service.fake.messages[id := message.get("ts") or message["id"]]
    if service.name == "discord":
        return id, json.dumps({"op": 0, "t": "MESSAGE_CREATE", "s": number, "d": message})
    return id, json.dumps(service.fake.envelope("events_api", service.fake.event_body(message)))


def play_service(name, data, pipe):
    async def play():
        service, supply = DRIVERS[name](Path()), enumerate(texts(data))
        await service.fake.start()
        pipe.send((service.fake.host, service.channel("mods")))
        while order := await asyncio.to_thread(pipe.recv):
            count, rate = order
            batch = list(itertools.islice(supply, count))
            ids, frames = zip(*(frame(service, number, text) for number, text in batch), strict=True)
            gc.freeze()
            gc.disable()  # the service's pauses are not the bot's
            socket, start, sent = service.fake.sockets[0], time.monotonic() + 0.3, 0
            pipe.send(({id: at for at, id in enumerate(ids) if not batch[at][0] % HIT_EVERY}, start))
            while sent < count:
                await asyncio.sleep(0.001)
                due = max(0, min(count, int((time.monotonic() - start) * rate)))
                for event in frames[sent:due]:
                    await socket.send_str(event)
                sent = due

    asyncio.run(play())


class TimedBot(Bot):
    async def receive(self, post):
        if self._clock is not system_clock:
            post = replace(post, time=self._clock())
        await super().receive(post)  # a case is stored when this returns
        self.done[post.id] = time.monotonic()

    async def phase(self, count, rate):
        """Have the service send this many messages, and give the figures."""
        self.done, before = {}, self.counts.copy()
        self.pipe.send((count, rate))
        hits, start = await asyncio.to_thread(self.pipe.recv)
        cpu, deadline = time.process_time(), start + count / rate + PATIENCE
        while len(self.done) < count and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        await self.services.intake.flush()
        counted, busy = self.counts - before, (time.process_time() - cpu) / count
        assert len(self.done) == count and counted["cases"] >= len(hits), f"some went unchecked: {counted}"
        held, shed = count / (max(self.done.values()) - start), count - counted["collected"]
        figures = f"{held:,.0f} messages/s, {busy * 1e6:.0f} µs of CPU each, {shed:,} not collected"
        if rate == FLAT_OUT:
            return figures
        waits = sorted(1000 * (self.done[id] - start - at / rate) for id, at in hits.items())
        median, p99 = (waits[int(share * len(waits))] for share in (0.5, 0.99))
        return f"{figures}; {len(waits):,} cases: median {median:.0f} ms, p99 {p99:.0f} ms, longest {waits[-1]:.0f} ms"

    async def models(self):
        runs = await self.store.read(self.admin.community, lambda records: records.runs.history())
        return f"{sum(run.outcome in ('accepted', 'retired') for run in runs)} new models from {len(runs)} runs"


@asynccontextmanager
async def connected(name, data, clock=system_clock, **chosen):
    """A bot that is set up, collecting and warm."""
    pipe, theirs = multiprocessing.Pipe()
    multiprocessing.get_context("spawn").Process(target=play_service, args=(name, data, theirs), daemon=True).start()
    host, alerts = pipe.recv()
    driver = DRIVERS[name](Path())
    driver.point_at(host)
    with TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder), discord_training_permission=True, **chosen)
        async with TimedBot(settings, [platform := driver.new_platform()], clock=clock) as bot:
            tune_for_latency()  # as `ingo run` does
            bot.pipe, bot.admin = pipe, Caller(driver.community, alerts, Member("1", admin=True))
            running = asyncio.create_task(bot.run())
            await until(platform.is_connected)
            for command in ("setup", "add zorblax drugs", "collect on"):
                await bot.command_line(bot.admin, command)
            await bot.phase(1000, 500)
            yield bot
            await bot.services.trainer.stop()
            await bot.idle()  # the last alerts go out while the service still listens
            running.cancel()
            await asyncio.wait([running])
    pipe.send(None)


async def measure(name, data):
    async def retrain_without_a_break():
        while True:
            await asyncio.wait([bot.services.trainer.start(bot.communities.loaded[bot.admin.community], "schedule")])

    print(f"Target: {RATE:,} messages/s held, and a p99 under 50 ms from event to stored case")
    async with connected(name, data, retrain_messages=RETRAINED_ON) as bot:
        print("Held:", await bot.phase(RATE * SECONDS, RATE), flush=True)
        retraining = asyncio.create_task(retrain_without_a_break())
        print("While retraining:", await bot.phase(RATE * SECONDS * 3 // 2, RATE), f"({await bot.models()})")
        retraining.cancel()
        await bot.services.trainer.stop()
        print("Flat out:", await bot.phase(BURST, FLAT_OUT), flush=True)


def discord(data):
    asyncio.run(measure("discord", data))


def slack(data):
    asyncio.run(measure("slack", data))


def soak(data):
    """On Slack. A day passes each minute, so the bot retrains in every one, and keeps text for two."""
    start = datetime.now(UTC)

    def hurried():
        return start + timedelta(days=(datetime.now(UTC) - start).total_seconds() / SOAK_DAY)

    async def watch():
        async with connected("slack", data, hurried, retention_days=2) as bot:
            for minute in range(1, SOAK_DAYS + 1):
                await bot.command_line(bot.admin, "retrain")
                figures = await bot.phase(SOAK_RATE * SOAK_DAY, SOAK_RATE)
                await bot.services.privacy.expire()
                print(f"Minute {minute}: {resident_megabytes():.0f} MB; {await bot.models()}; {figures}", flush=True)

    print("Target: flat memory")
    asyncio.run(watch())


PARTS = (discord, slack, soak)
