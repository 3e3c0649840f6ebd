"""`ingo serve` on loopback: its rate with batches beside the library's, and the latency of single requests."""

import asyncio
import time
from statistics import median, quantiles

import aiohttp
import orjson
import psutil

from bench.common import ROUNDS, shuffled_texts
from ingo_filter import Filter
from plugins.http.serving import Server

BATCH = 500
RATE, SECONDS = 200, 15
ROUTES = {
    "/v1/check": lambda texts: {"messages": texts},
    "/v1/moderations": lambda texts: {"input": texts},
}


def setups(data):
    """Yield (title, texts, whether the encoder is on, running server) for each language and each filter."""
    texts = {name: shuffled_texts(data, name) for name in ("en-chat", "ja-chat")}
    for encoder in (False, True):
        with Server(*["--no-encoder"] * (not encoder)) as server:
            for name in texts:
                yield f"{name}, {'with the' if encoder else 'no'} encoder", texts[name], encoder, server


def cpu_seconds(process):
    return sum(process.cpu_times()[:2])


def batches(data):
    """Messages a second, by the clock and by CPU time. The contestants take turns, each on fresh messages."""
    for title, texts, encoder, server in setups(data):
        filter, served, size = (
            Filter(encoder=encoder),
            psutil.Process(server.process.pid),
            BATCH * (2 if encoder else 4),
        )

        def library(batch, filter=filter):
            filter.check_many((text, (), None) for text in batch)

        def route(path, server=server):
            def post(batch):
                assert server.send(path, ROUTES[path](batch))[0] == 200

            return post

        contestants = {"library": (library, psutil.Process())} | {path: (route(path), served) for path in ROUTES}
        rates, start = {name: [] for name in contestants}, 0
        for _ in range(ROUNDS + 1):
            for name, (work, process) in contestants.items():
                clock, cpu = time.perf_counter(), cpu_seconds(process)
                for first in range(start, start := start + size, BATCH):
                    work(texts[first : first + BATCH])
                rates[name].append((size / (time.perf_counter() - clock), size / (cpu_seconds(process) - cpu)))
        medians = {name: [median(each) for each in zip(*rounds[1:], strict=True)] for name, rounds in rates.items()}
        (clock, cpu), ours = medians.pop("library"), medians.items()
        shares = "; ".join(f"{name} {a / clock:.2f}x ({b / cpu:.2f}x by CPU)" for name, (a, b) in ours)
        print(f"{title}: library {clock:,.0f}/s ({cpu:,.0f} by CPU); {shares}", flush=True)


def latency(data):
    """Single requests at a fixed rate. Each is timed from when it was due, so a stall counts for all it delays."""
    for title, texts, _, server in setups(data):
        served = psutil.Process(server.process.pid)
        cpu = cpu_seconds(served)
        delays = asyncio.run(paced(f"{server.url}/v1/moderations", texts[: RATE * SECONDS]))
        percentiles, each = quantiles(delays, n=100), 1000 * (cpu_seconds(served) - cpu) / len(delays)
        print(f"{title}, {RATE}/s: p50 {percentiles[49]:.1f} ms, p99 {percentiles[98]:.1f} ms, CPU {each:.2f} ms each")


async def paced(url, texts):
    async def send(text, due):
        async with session.post(url, data=orjson.dumps({"input": text}), raise_for_status=True) as response:
            await response.read()
        return 1000 * (time.perf_counter() - due)

    async with aiohttp.ClientSession() as session:
        start, tasks = time.perf_counter(), []
        for number, text in enumerate(texts):
            await asyncio.sleep((due := start + number / RATE) - time.perf_counter())
            tasks.append(asyncio.create_task(send(text, due)))
        return await asyncio.gather(*tasks)


PARTS = [batches, latency]
