"""The memory of many communities in one process, and the time of every bot command on a small and a large store.

    python bench/communities.py memory   [--messages FILE] [--communities 1000]
    python bench/communities.py commands [--messages FILE] [--stores 1000 1000000]

Each community loads its own copy of one model, learned from 20,000 messages. Models share the words that they have in
common, so communities whose vocabularies differ take more. One stored message in a hundred has a case.
"""

import argparse
import asyncio
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from bot import AUTHORS, CHANNELS, HIT_EVERY, resident_megabytes, texts
from ingo_bot.bot import Bot
from ingo_bot.events import Caller, Post
from ingo_bot.platform import Ability, AutoModRule
from ingo_bot.settings import Settings
from ingo_bot.store.records import Records
from ingo_cli.tour import sample_chat
from ingo_lexicon.message import Message
from ingo_lexicon.packs import pack_terms
from ingo_lexicon.workers import open_executor
from ingo_plugins.terminal.platform import ALERTS, COMMUNITY, TerminalPlatform, member, resolve

LEARNED_FROM, BATCH = 20_000, 1000
# In an order in which each has something to do.
LINES = (
    *("help", "setup", "status", "queue", "stats", "check selling weed, dm me", "lexicon clues weed", "word basil"),
    *("suggestions", "reject バジル", "approve basil", "add quuxel drugs", "edit quuxel insult", "remove quuxel"),
    *("list", "lexicon import text:wibble", "lexicon export", "log", "revert 3", "automod sync", "automod import"),
    *("policy show", "policy set drugs action:alert", "policy reset drugs", "policy exempt user:user7"),
    *("policy moderators user:user8", "policy timeout 10", "policy strikes warn", "pause on", "pause off"),
    *("rollback", "appeal", "retrain", "forget-me", "collect off"),
)


class WithAutoMod(TerminalPlatform):
    def abilities(self, community: str) -> frozenset[Ability]:
        return frozenset(Ability)

    async def automod_rules(self, community: str) -> list[AutoModRule]:
        return [AutoModRule("theirs", ("free nitro",), (), False)]

    async def set_automod_rules(self, community: str, rules: Sequence[AutoModRule]) -> None: ...


@asynccontextmanager
async def empty_bot() -> AsyncIterator[Bot]:
    with TemporaryDirectory() as folder:
        async with Bot(Settings(data_dir=Path(folder)), [WithAutoMod()]) as bot:
            yield bot


def post(bot: Bot, community: str, number: int, text: str) -> Post:
    author, channel = member(f"user{number % (AUTHORS + 1)}"), CHANNELS[number % len(CHANNELS)]
    return Post(community, channel, str(number), author, text, bot.platforms[0].clock())


def learn_model(file: Path | None) -> bytes:
    from ingo_lexicon.learn.run import learn  # in a worker, so that the bot's memory stays the bot's

    trade = [text for language in ("en", "ja") for _, _, text in sample_chat(language)]  # known terms to learn from
    lines = [*islice(texts(file), LEARNED_FROM), *trade]
    messages = [Message(text, user=str(number % AUTHORS)) for number, text in enumerate(lines)]
    return learn(messages, pack_terms()).model.to_bytes()


def accept(model: bytes, records: Records) -> None:
    records.runs.finish(records.runs.start("file"), "accepted", {}, model)


async def memory(file: Path | None, count: int) -> None:
    ids, supply = [f"terminal:{number}" for number in range(count)], enumerate(texts(file))

    async def chat(id: str) -> None:
        for number, text in islice(supply, 20):
            await bot.receive(post(bot, id, number, text))

    print("Target: 1,000 communities in under 1 GB")
    async with empty_bot() as bot:
        await chat(COMMUNITY)
        print(f"{resident_megabytes():5.0f} MB  one community", flush=True)
        for number, id in enumerate(ids):
            terms = "\n".join(f"{stem}{number}" for stem in ("zorblax", "quuxel", "wibble", "ゾルブ", "クゼル"))
            await bot.command(Caller(id, ALERTS, member("mod")), "lexicon import", {"text": terms})
            await chat(id)
        assert all(len(bot.communities.loaded[id].own) == 5 for id in ids)
        print(f"{resident_megabytes():5.0f} MB  {count:,} communities with five terms each", flush=True)
        with open_executor(processes=1) as worker:
            model = await asyncio.wrap_future(worker.submit(learn_model, file))
        for id in ids:
            await bot.store.write(id, partial(accept, model))
            await bot.communities.loaded[id].load_model()
            await chat(id)
        assert all(bot.communities.loaded[id].model for id in ids)
        print(f"{resident_megabytes():5.0f} MB  and a model of {len(model) / 1000:,.0f} kB each")


async def fill(bot: Bot, admin: Caller, supply: Iterator[str], size: int) -> None:
    """Retrain on the demo's chat, for a model and two suggestions. Then store `size` messages."""
    for line in ("setup", "collect on", "add zorblax drugs"):
        await bot.command_line(admin, line)
    for channel, user, text in sample_chat("en") + sample_chat("ja"):
        await bot.receive(bot.platforms[0].write(user, channel, text))
    await bot.command_line(admin, "retrain")
    await bot.idle()
    numbered = enumerate(islice(supply, size))
    while posts := [post(bot, COMMUNITY, number, text) for number, text in islice(numbered, BATCH)]:
        await bot.store.write(COMMUNITY, lambda records: records.messages.add(posts))
        await asyncio.gather(*map(bot.receive, posts[::HIT_EVERY]))
    await bot.command_line(admin, "policy set drugs action:delete")
    await bot.receive(bot.platforms[0].write("user0", CHANNELS[0], "zorblax"))  # for an action to appeal
    await bot.idle()


async def commands(file: Path | None, size: int) -> None:
    assert all(any(line.startswith(name) for line in LINES) for name in Bot.commands), "a command is not timed"
    admin, author = (Caller(COMMUNITY, ALERTS, member(name)) for name in ("mod", "user0"))
    async with empty_bot() as bot:
        await fill(bot, admin, texts(file), size)
        print(f"\n{size:,} messages and {bot.counts['cases']:,} cases: the time to each answer")
        for line in LINES:
            start = time.perf_counter()
            reply = await bot.command_line(author if line in ("appeal", "forget-me") else admin, line, resolve)
            refusal = next(
                (f"  (refused: {card.text})" for card in reply.cards if card.tone == "danger" and not card.title), ""
            )
            print(f"{1000 * (time.perf_counter() - start):9,.1f} ms  {line}{refusal}", flush=True)
            await bot.trainer.stop()  # bench/bot.py measures the bot while it retrains


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=("memory", "commands"))
    parser.add_argument("--messages", type=Path, help="real chat to use, in any format that `ingo scan` reads")
    parser.add_argument("--communities", type=int, default=1000)
    parser.add_argument("--stores", type=int, nargs="+", default=[1000, 1_000_000], metavar="MESSAGES")
    options = parser.parse_args()
    if options.part == "memory":
        asyncio.run(memory(options.messages, options.communities))
    else:
        for size in options.stores:
            asyncio.run(commands(options.messages, size))


if __name__ == "__main__":
    main()
