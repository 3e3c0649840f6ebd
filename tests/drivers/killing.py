"""Kill a busy bot again and again, and hold its store and the service's records against what it had finished."""

import asyncio
import random
import re
import sys
from collections import Counter
from pathlib import Path

from fakes.loopback import until
from ingo_bot.domain.handle import Handle
from ingo_bot.domain.proposal import Proposal
from ingo_bot.store.database import open_records, transaction
from ingo_bot.store.outbox import CARDS
from ingo_learning.results import Suggestion
from ingo_lexicon.terms import Mode

LONGEST_LIFE = 0.6  # seconds from connecting
LATENCY = 0.02  # so that most kills fall between a request's effect and its answer
BUTTONS = ("Confirm", "Confirm all", "Approve")


def cases_on(cards):
    """How many cases these cards show. Here, each message of an incident is a case."""
    incidents = (re.search(r"(\d+) (?:alerts in|messages? from)", card.text) for card in cards)
    return sum(int(found[1]) if found else "Case #" in card for card, found in zip(cards, incidents, strict=True))


async def kill_at_random(chat, kills):
    """`chat` is a driver whose fake is up. Each message brings a deletion, a warning, and on Discord a timeout."""
    chance, finished = random.Random(0), []
    await chat.start()
    await chat.command("setup")
    await chat.command("add", term="zorblax", category="drugs")
    await chat.command("policy set", category="drugs", action="timeout" if chat.name == "discord" else "delete")
    await chat.command("policy set", category="spam", action="off")  # a raid's later cases would reopen a decided card
    await chat.command("policy strikes", ladder="warn")
    settings = chat.bot.settings
    await chat.stop()
    chat.fake.latency = LATENCY
    for life in range(kills):
        with open_records(settings, chat.community) as records, transaction(records.db):
            _suggest(records, f"quuxel{life}")
        finished += await _live(chat, chance, life)
        with open_records(settings, chat.community) as records:
            assert not (lost := [step for step in finished if not _is_kept(records, *step)]), f"lost: {lost}"
    chat.fake.latency = 0
    await chat.start()
    with open_records(settings, chat.community) as records:
        assert records.outbox.count() == 0, "something was never sent"
        cases = [records.cases.get(id) for id in records.column("select id from cases")]
    suggestions = [card for card in chat.alerts if "quuxel" in card]
    assert (cases_on(chat.alerts), len(suggestions)) == (len(cases), kills), "a card is missing, or is shown twice"
    steps = Counter(kind for kind, *_ in finished)
    tally = Counter(cases=len(cases), decisions=steps["case"] + steps["batch"], approvals=steps["suggestion"])
    for case in cases:
        assert case.message not in chat.fake.messages, f"{case.message} was not deleted"
        taken = {"warn": len(chat.inbox(case.content.name))}
        if chat.name == "discord":
            taken["timeout"] = chat.fake.timeouts_set[case.author]
        for name, times in taken.items():
            outcome = case.actions[name].state, times
            assert outcome in (("done", 1), ("unknown", 1), ("unknown", 0)), f"{name} of case {case.id}: {outcome}"
            tally["actions" if times else "actions cut off before they were sent, and marked so"] += 1
    return tally


async def _live(chat, chance, life):
    """Start the bot, keep it busy, and kill it. Returns the steps that it had finished."""
    chat.forget_connection()
    command = sys.executable, "-m", "drivers.victim", chat.name, chat.fake.host, chat.folder
    bot = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE, cwd=Path(__file__).parents[1])
    try:
        await until(lambda: chat.fake.sockets)
        await chat.delivered()
        busy = asyncio.create_task(_keep_busy(chat, chance.random(), life))
        first = b"" if life % 2 else await bot.stdout.readline()  # the others may die while they catch up
        await asyncio.sleep(chance.uniform(0, LONGEST_LIFE))
        assert not busy.done() or busy.result()
        busy.cancel()
    finally:
        bot.kill()
        printed, _ = await bot.communicate()
    chat.forget_connection()
    return [line.split() for line in (first + printed).decode().split("\n")[:-1]]


async def _keep_busy(chat, seed, life):
    """Members post, in every fourth life as a raid, and a moderator clicks on the newest cards."""
    chance, members = random.Random(seed), (f"member{life}x{number}" for number in range(10**6))
    for _ in range(12 if life % 4 == 1 else 0):
        await chat.send(next(members), "zorblax")
    while True:
        await chat.send(next(members), "zorblax")
        buttons = [card.buttons[label] for card in chat.alerts[-10:] for label in BUTTONS if label in card.buttons]
        if buttons:
            await chat.send_click(chance.choice(buttons), "mod", chat.channel("mods"))
        await asyncio.sleep(chance.uniform(0, 0.25))


def _suggest(records, word):
    records.suggestions.save(
        proposal := Proposal(suggestion=Suggestion(word, "drugs", Mode.ALWAYS, 1, True)), fresh=True
    )
    records.outbox.add(CARDS, "suggestion", proposal.id)


def _is_kept(records, kind, *ids):
    if kind == "stored":
        return records.cases.about(*ids)
    id = Handle.parse(ids[0]).id
    if kind == "suggestion":
        proposal = records.suggestions.get(id)
        return proposal.status == "approved" and proposal.suggestion.term in records.terms.all()
    cases = records.cases.in_batch(id) if kind == "batch" else [records.cases.get(id)]
    return all(case.status == "confirmed" for case in cases)
