"""The flood detector: incidents in real chat replayed with its own times, planted floods, and speed.

The detector's constants were chosen with `floods.tuning`, which uses the training rows and other seeds.
"""

import asyncio
import random
import re
import string
import time
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.common import all_rows, table_row
from bot.chat import Chat, FullService
from ingo_bot.events import Member, Post
from ingo_bot.floods.detector import FloodDetector

CHATS = {"ja-slack": "ja", "en-chat": "en"}
TRIALS, BEFORE, PLANTED = 100, 60, 20  # floods of each kind; real messages before each; messages in each
MENTION = re.compile(r"(?<!\w)@[\w-]+")
# Model-written. Each message takes one of the wordings between braces.
TEXTS = {
    "en": (
        "{free|FREE|get free} nitro for {everyone|all members|you}, {claim|grab|get} it before it {ends|runs out} LINK",
        "{hey|hi|yo} I am giving away my {skins|inventory|items} because I {quit|am leaving}, {dm|message} me first",
        "this server {is dead|is trash|belongs to us} now and the {mods|admins} can do nothing {about it|to stop us}",
        "{earn|make} {500|900|2000} dollars a {day|week} from home, {ask me how|no experience needed} LINK",
        "{who wants to|come and|please} {test|try} my new game, it {only takes|takes just} five minutes LINK",
        "you have {all been|been|just been} raided by the {purple|mighty purple} pigeon {army|squad|gang}",
    ),
    "ja": (
        "{今だけ|期間限定で|本日限り}ギフト券を{無料配布|プレゼント}しています、{受け取りは|詳しくは}こちら LINK",
        "この{サーバー|鯖}は{我々|俺たち}が{乗っ取った|占領した}、管理人は{今すぐ|さっさと}出てこい",
        "{スマホだけで|在宅で}{毎日|一日}{三万円|五万円}稼げる方法を{教えます|公開中}、{気になる人|興味ある方}は連絡ください",
        "{引退するので|もうやめるので}アイテムを{全部|すべて}{配ります|あげます}、{先着順です|早い者勝ちです} LINK",
        "{紫鳩団|むらさき鳩団}が{参上|ただいま参上}、みんなで{荒らしに|遊びに}来ました{よろしく|覚悟しろ}",
    ),
}


def replayed(data, name, split):
    rows = (row for row in all_rows(data, name) if split in (row["split"], "all"))
    return [
        Post(
            name,
            row["channel"],
            row["id"],
            Member(row["user"]),
            row["text"],
            datetime.fromisoformat(row["time"]),
            mentions=len(set(MENTION.findall(row["text"]))),
        )
        for row in rows
    ]


def incidents(posts):
    """The first message of each incident."""
    found = {}
    for hits in filter(None, map(FloodDetector().observe, posts)):
        found.setdefault(hits[0].incident, hits[0])
    return list(found.values())


def junk(chance):
    return "".join(chance.choices(string.ascii_lowercase + string.digits, k=chance.randint(4, 8)))


def reworded(template, chance):
    """With other words, a link of its own, and some of what spammers add to get past a check for exact copies."""
    text = re.sub(r"{(.*?)}", lambda choice: chance.choice(choice[1].split("|")), template)
    text = text.replace("LINK", f"https://gifts.example/{junk(chance)}")
    changes = (
        lambda: f"{text} {junk(chance)}",
        lambda: f"@{junk(chance)} {text}",
        lambda: text + chance.choice("🎁🔥💰!") * chance.randint(1, 3),
        lambda: text.upper(),
        lambda: text[: (at := chance.randrange(len(text)))] + "\u200b" + text[at:],
        lambda: text[: (at := chance.randrange(len(text)))] + text[at + 1 :],
    )
    for change in chance.sample(changes, 2):
        text = change()
    return text


def one_account(kind, template, others, chance):
    """The seconds between its messages, and a function from a message's number to its fields."""
    return {
        "across channels": ((1, 20), lambda n: {"text": reworded(template, chance), "channel": f"other{n}"}),
        "pictures across channels": ((1, 20), lambda n: {"attachments": ("81234:png",), "channel": f"other{n}"}),
        "repeats": ((1, 15), lambda n: {"text": reworded(template, chance)}),
        "burst of unrelated text": ((0.2, 1), lambda n: {"text": chance.choice(others).text}),
        "mentions": ((2, 15), lambda n: {"text": junk(chance), "mentions": chance.randint(4, 20)}),
        "walls": ((2, 30), lambda n: {"text": chance.choice(("🤡", f"{junk(chance)}\n")) * chance.randint(40, 200)}),
        "invites": ((5, 60), lambda n: {"text": f"{junk(chance)} discord.gg/example-{junk(chance)}"}),
    }[kind]


ONE_ACCOUNT = (
    *("across channels", "pictures across channels", "repeats", "burst of unrelated text"),
    *("mentions", "walls", "invites"),
)
# The days since each account was made and since it joined.
MANY_ACCOUNTS = {
    "new accounts": (1, 0.001),
    "old accounts that just joined": (900, 0.001),
    "accounts without dates": None,
    "long-standing members": (900, 200),
}


def account(id, days, now):
    return Member(id, created=now - timedelta(days[0]), joined=now - timedelta(days[1])) if days else Member(id)


def messages_until_caught(kind, posts, language, chance):
    """Plant one flood amid real messages. Returns how many of its messages it took, or None."""
    at, template = chance.randrange(BEFORE, len(posts) - BEFORE), chance.choice(TEXTS[language])
    now, planted = posts[at].time, []
    if kind in MANY_ACCOUNTS:
        gaps, fields = (0.2, 10), lambda n: {"text": reworded(template, chance)}
    else:
        gaps, fields = one_account(kind, template, posts, chance)
    for n in range(PLANTED):
        now += timedelta(seconds=chance.uniform(*gaps))
        author = account(f"raider{n}", MANY_ACCOUNTS[kind], now) if kind in MANY_ACCOUNTS else None
        post = replace(posts[at], id=f"planted{n}", text="", time=now, mentions=0, attachments=())
        planted.append(replace(post, author=author or account("stolen", (900, 200), now), **fields(n)))
    detector, sent = FloodDetector(), 0
    if kind in ONE_ACCOUNT and chance.random() < 0.5:  # the account is a regular's
        detector.observe(replace(posts[at], author=planted[0].author, time=posts[at - BEFORE].time - timedelta(1)))
    for post in sorted([*posts[at - BEFORE : at + BEFORE], *planted], key=lambda post: post.time):
        sent += post.id.startswith("planted")
        if any(hit.post.id.startswith("planted") for hit in detector.observe(post)):
            return sent
    return None


def report_replay(posts, name, split):
    start, found = time.process_time(), incidents(posts)
    microseconds = (time.process_time() - start) / len(posts) * 1e6
    signs = ", ".join(f"{sign} {count}" for sign, count in Counter(hit.signs[0] for hit in found).most_common())
    rate = f"{len(found) / len(posts) * 10_000:.2f}"
    table_row(name, split, len(posts), len(found), rate, signs or "-", f"{microseconds:.0f}")


def report_planted(chats, seed):
    table_row("Flood", "Within", *chats)
    for kind in (*ONE_ACCOUNT, *MANY_ACCOUNTS):
        limit, chance, shares = 10 if kind in MANY_ACCOUNTS else 5, random.Random(seed), []
        for name, posts in chats.items():
            taken = [messages_until_caught(kind, posts, CHATS[name], chance) for _ in range(TRIALS)]
            shares.append(f"{sum(count is not None and count <= limit for count in taken) / TRIALS:.0%}")
        table_row(kind, limit, *shares)


def report(data, splits, seed):
    chats = {name: replayed(data, name, split) for name, split in zip(CHATS, splits, strict=True)}
    table_row("Chat", "Rows", "Messages", "Incidents", "Per 10,000", "First signs", "CPU µs a message")
    for (name, posts), split in zip(chats.items(), splits, strict=True):
        report_replay(posts, name, split)
    report_planted(chats, seed)


def tuning(data):
    report(data, ("train", "train"), seed=0)


def held_out(data):
    report(data, ("all", "test"), seed=1)


async def raid_and_ban(accounts):
    """CPU milliseconds for each account: to store and show a raid, and then to ban them all."""
    with TemporaryDirectory() as folder:
        chat = await Chat(Path(folder), FullService()).start()
        await chat.run("setup")
        start, chance = time.process_time(), random.Random(0)
        for n in range(accounts):
            author = account(f"raider{n}", MANY_ACCOUNTS["new accounts"], chat.clock())
            await chat.bot.receive(chat.post(reworded(TEXTS["en"][2], chance), author))
        await chat.bot.idle()
        shown = time.process_time()
        while card := next(
            (card for card in chat.cards if card.title.startswith("Raid") and card.tone == "danger"), None
        ):
            await chat.click(await chat.click(card, "Ban all"), "Yes, ban")
        spent = (shown - start, time.process_time() - shown)
        await chat.stop()
    return len(chat.cards), len(chat.service.actions), *(f"{seconds / accounts * 1000:.1f}" for seconds in spent)


def large_raids(data):
    table_row("Accounts", "Cards", "Bans", "CPU ms an account to show", "To ban")
    for accounts in (50, 1000):
        table_row(accounts, *asyncio.run(raid_and_ban(accounts)))


PARTS = [tuning, held_out, large_raids]
