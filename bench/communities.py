"""The memory of many communities in one process, and the time of every bot command on a small and a large store."""

import asyncio
import time
from contextlib import asynccontextmanager
from functools import partial
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.bot import AUTHORS, CHANNELS, resident_megabytes, texts
from bench.common import all_rows, data_file, table_row
from ingo_bot.bot import Bot
from ingo_bot.clock import system_clock
from ingo_bot.commands import COMMANDS
from ingo_bot.events import Caller, Post
from ingo_bot.interpreter import tune_for_latency
from ingo_bot.platform import Ability, AutoModRule
from ingo_bot.settings import Settings
from ingo_cli.tour import sample_chat
from ingo_learning.workers import open_executor
from ingo_lexicon.packs import pack_terms
from ingo_plugins.readers import read_messages
from ingo_plugins.terminal.platform import ALERTS, COMMUNITY, TerminalPlatform, member, resolve

COMMUNITIES, MESSAGES_EACH = 1000, 100
STORES, BATCH, CASE_EVERY, IMPORTED = (1000, 1_000_000), 1000, 100, 10_000
NEIGHBOUR, NEIGHBOURS_RATE = "terminal:neighbour", 50
# In an order in which each has something to do.
LINES = (
    *("help", "setup", "status", "queue", "stats", "check selling weed, dm me", "lexicon clues weed", "word basil"),
    *("suggestions", "reject バジル", "approve basil", "add quuxel drugs", "edit quuxel insult", "remove quuxel"),
    *("automod import", "lexicon import file:terms.txt", "list", "lexicon export", "log", "revert 3", "automod sync"),
    *("policy show", "policy set drugs action:alert", "policy reset drugs", "policy exempt user:user7"),
    *("policy moderators user:user8", "policy timeout 10", "policy strikes warn", "pause on", "pause off"),
    *("rollback", "appeal", "retrain", "forget-me", "collect off"),
)
_ids = count()


class WithAutoMod(TerminalPlatform):
    def abilities(self, community):
        return frozenset(Ability)

    async def automod_rules(self, community):
        return [AutoModRule("theirs", ("free nitro",), (), False)]

    async def set_automod_rules(self, community, rules): ...


@asynccontextmanager
async def empty_bot():
    with TemporaryDirectory() as folder:
        async with Bot(Settings(data_dir=Path(folder)), [WithAutoMod()]) as bot:
            tune_for_latency()  # as `ingo run` does
            yield bot


def post(community, text, author=None):
    number = next(_ids)
    author = member(author or f"user{number % (AUTHORS + 1)}")
    return Post(community, CHANNELS[number % len(CHANNELS)], str(number), author, text, system_clock())


def learn_model(data):
    from ingo_learning.run import learn  # in a worker, so that the bot's memory stays the bot's

    return learn(read_messages(data_file(data, "en-forums")), pack_terms()).model.to_bytes()


def accept(model, records):
    records.runs.finish(records.runs.start("file"), "accepted", {}, model)


def memory(data):
    """Each community has its own terms, and its own copy of the largest model that our data gives: en-forums'."""
    ids = [f"terminal:{number}" for number in range(COMMUNITIES)]
    forums = (row["text"] for row in all_rows(data, "en-forums"))
    supply = (text for pair in zip(forums, texts(data), strict=False) for text in pair)

    async def chat(bot, ids, what):
        """In turn, so that no community is ever quiet."""
        for _ in range(MESSAGES_EACH):
            posts = [post(id, text) for id, text in zip(ids, supply, strict=False)]
            await asyncio.gather(*map(bot.receive, posts))
        print(f"{resident_megabytes():.0f} MB: {what}", flush=True)

    async def grow(model):
        async with empty_bot() as bot:
            await chat(bot, [COMMUNITY], "one community")
            for number, id in enumerate(ids):
                terms = "\n".join(f"{stem}{number}" for stem in ("zorblax", "quuxel", "wibble", "ゾルブ", "クゼル"))
                await bot.command(Caller(id, ALERTS, member("mod")), "lexicon import", {"text": terms})
            await chat(bot, ids, f"{COMMUNITIES:,} communities with five terms each")
            for id in ids:
                await bot.store.write(id, partial(accept, model))
                await bot.communities.loaded[id].load_model()
            await chat(bot, ids, f"and a model each, of {len(model) / 1000:,.0f} kB as stored")
            assert all(
                len(community.overlay.own) == 5 and community.overlay.model
                for community in map(bot.communities.loaded.get, ids)
            )

    print(f"Target: {COMMUNITIES:,} communities in under 1 GB")
    with open_executor(processes=1) as worker:
        model = worker.submit(learn_model, data).result()
    asyncio.run(grow(model))


async def fill(bot, admin, supply, size):
    """Retrain on the demo's chat, for a model and two suggestions. Then store `size` messages."""
    for line in ("setup", "collect on", "add zorblax drugs"):
        await bot.command_line(admin, line)
    await bot.command_line(Caller(NEIGHBOUR, ALERTS, admin.member), "add zorblax drugs")
    for channel, user, text in sample_chat("en") + sample_chat("ja"):
        await bot.receive(bot.platforms[0].write(user, channel, text))
    await bot.command_line(admin, "retrain")
    await bot.idle()
    for _ in range(0, size, BATCH):
        posts = [post(COMMUNITY, text) for text in islice(supply, BATCH)]
        await bot.store.write(COMMUNITY, lambda records, posts=posts: records.messages.add(posts))
        await asyncio.gather(*map(bot.receive, posts[::CASE_EVERY]))
    await bot.command_line(admin, "policy set drugs action:delete")
    await bot.receive(post(COMMUNITY, "zorblax", "user0"))  # for an action to appeal
    await bot.idle()


async def timed(bot, name, work):
    """Meanwhile another community has cases, to a timetable."""

    async def finish():
        return await work, time.monotonic()

    async def flag(due):
        await bot.receive(post(NEIGHBOUR, "zorblax"))
        return time.monotonic() - due

    start, task, cases = time.monotonic(), asyncio.create_task(finish()), []
    while not (cases and task.done()):
        cases.append(asyncio.create_task(flag(start + len(cases) / NEIGHBOURS_RATE)))
        await asyncio.sleep(start + len(cases) / NEIGHBOURS_RATE - time.monotonic())
    (result, end), waits = task.result(), await asyncio.gather(*cases, flag(start + len(cases) / NEIGHBOURS_RATE))
    table_row(name, f"{1000 * (end - start):,.0f}", f"{1000 * max(waits):,.0f}")
    return result


async def time_commands(data, size):
    def given(kind, word):
        return terms.encode() if kind == "file" else resolve(kind, word)

    terms = "\n".join(f"wibble{number}x" for number in range(IMPORTED))
    admin, author = (Caller(COMMUNITY, ALERTS, member(name)) for name in ("mod", "user0"))
    async with empty_bot() as bot:
        await fill(bot, admin, texts(data), size)
        print(f"\n{size:,} stored messages and {bot.counts['cases']:,} cases; the import has {IMPORTED:,} terms")
        table_row("Command", "ms to the answer", "ms that another community's case waited, at most")
        for line in LINES:
            caller = author if line in ("appeal", "forget-me") else admin
            reply = await timed(bot, line, bot.command_line(caller, line, given))
            assert not any(card.tone == "danger" and not card.title for card in reply.cards), reply.cards[0].text
            await bot.services.trainer.stop()  # bench.bot measures the bot while it retrains
        await timed(bot, "(its erasure, in the background)", bot.idle())


def commands(data):
    assert all(any(line.startswith(name) for line in LINES) for name in COMMANDS), "a command is not timed"
    for size in STORES:
        asyncio.run(time_commands(data, size))


PARTS = (memory, commands)
